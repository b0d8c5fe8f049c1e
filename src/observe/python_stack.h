#pragma once

#include <cstdint>
#include <string>

// The Python interpreter that the process may hold. Foothill is not linked with it.
namespace foothill::observe {

// An address in the interpreter's code, or 0 if the process has none.
uintptr_t PythonInterpreterAddress();

// An indented line for each of this thread's Python frames, innermost first, without those of
// PyTorch, our own module and the test runners. A thread of PyTorch's autograd engine gets the
// frames of the call of `backward`. Null if there is none. The text lasts for good.
//
// It takes the GIL, so the caller must hold no lock that a thread with the GIL may wait for.
const std::string* PythonStack();

}  // namespace foothill::observe
