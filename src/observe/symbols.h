#pragma once

#include <cstdint>
#include <string>

// Names the code at an address. With libbacktrace that uses the debug information and all symbols.
// Without it, only the symbols that a library exports are known.
namespace foothill::observe {

// The loaded segment that holds an address.
struct Segment {
  uintptr_t begin = 0;
  uintptr_t end = 0;
  uintptr_t bias = 0;
  const char* path = "?";
};

Segment SegmentAt(uintptr_t address);

// Appends an indented line for each function at the address: more than one if some were inlined.
// Returns false once it has come to main. Only one thread at a time may call it.
bool DescribeFrame(uintptr_t address, std::string& text);

}  // namespace foothill::observe
