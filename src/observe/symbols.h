#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Names the code at an address. With libbacktrace that uses the debug information and all symbols.
// Without it, only the symbols that a library exports are known.
namespace foothill::observe {

// The loaded segment that holds an address.
struct Segment {
  bool Contains(uintptr_t address) const { return address >= begin && address < end; }

  uintptr_t begin = 0;
  uintptr_t end = 0;
  uintptr_t bias = 0;
  const char* path = "?";
};

Segment SegmentAt(uintptr_t address);

// The code of one function at an address.
struct Function {
  const char* symbol = "";  // mangled, if it is C++ and the debug information has that
  const char* file = "";
  int line = 0;
  Segment segment;
  uintptr_t address = 0;
};

// Innermost first: more than one if some were inlined. Only one thread at a time may call it.
std::vector<Function> FunctionsAt(uintptr_t address);

// Such as "Run(int) at main.cc:7".
std::string Describe(const Function& function);

}  // namespace foothill::observe
