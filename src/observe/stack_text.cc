#include "observe/stack_text.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "observe/symbols.h"
#include "observe/torch_npu.h"

namespace foothill::observe {
namespace {

bool HasAny(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != text.npos; });
}

// Whether the code only passes a Python program's calls on.
bool IsPythonGlue(const Segment& segment) {
  return HasAny(segment.path, {"/libtorch", "/libc10", "/foothill/_core.", "/libffi", "/_ctypes.",
                               "/libgomp", "/numpy/"});
}

// Whether the function is the system's, the compiler's or a test framework's.
bool IsPlumbing(const Function& function) {
  if (HasAny(function.segment.path,
             {"/libc.so", "/libm.so", "/libpthread", "/ld-linux", "/libstdc++", "/libc++",
              "/libasan", "/libtsan", "/libgtest", "/libgmock"}) ||
      HasAny(function.file, {"/usr/include/", "/include/c++/"})) {
    return true;
  }
  // The outermost namespace of a mangled name follows these letters.
  std::string_view name = function.symbol;
  if (!name.starts_with("_Z")) return name.starts_with("__interceptor_");
  name.remove_prefix(std::min(name.find_first_not_of("_ZNK"), name.size()));
  const std::initializer_list<std::string_view> namespaces = {"St",     "9__gnu_cxx", "7testing",
                                                              "5Catch", "7doctest",   "5boost"};
  return std::ranges::any_of(namespaces, [&](auto its) { return name.starts_with(its); });
}

bool EndsStack(const Function& function) {
  const std::string_view name = function.symbol;
  return name == "main" || name == "TestBody" || name.starts_with("__libc_start") ||
         (name.starts_with("_ZN") && HasAny(name, {"8TestBodyEv"}));
}

}  // namespace

std::string DescribeStack(std::span<const uintptr_t> frames, const std::string* python_stack) {
  std::string own;
  std::string innermost;  // for a stack with nothing of the program's own
  std::string previous;
  bool ended = false;
  for (const uintptr_t address : frames) {
    if (ended) break;
    if ((python_stack != nullptr || torch_npu_is_loaded) && IsPythonGlue(SegmentAt(address))) {
      continue;
    }
    for (const Function& function : FunctionsAt(address)) {
      const std::string line = "      " + Describe(function) + '\n';
      if (innermost.empty()) innermost = line;
      if (!IsPlumbing(function) && line != previous) own += previous = line;
      ended = EndsStack(function);
      if (ended) break;
    }
  }
  if (python_stack != nullptr) return own + *python_stack;
  if (!own.empty()) return own;
  return torch_npu_is_loaded ? "      PyTorch\n" : innermost;
}

}  // namespace foothill::observe
