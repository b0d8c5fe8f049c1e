#pragma once

namespace foothill::emulator {

// If FOOTHILL_KERNEL_LOG names a file, it gets a line for each kernel that the process launches:
// its address within the library, as nm prints it. One call at a time.
void LogKernel(const void* kernel);

}  // namespace foothill::emulator
