#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace foothill::observe {

// An indented line for each of the program's own frames, down to its test or main, and then
// Python's lines, if there are any. Only one thread at a time may call it.
std::string DescribeStack(std::span<const uintptr_t> frames, const std::string* python_stack);

}  // namespace foothill::observe
