#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "runtime/observer.h"

namespace foothill::observe {

// A function of the C interface, and the stack that it was called from. Each exists once, for good.
struct Site {
  static constexpr int kMostFrames = 8;

  bool operator==(const Site&) const = default;

  std::string Name() const { return std::string(stem) + suffix; }

  // An indented line for each frame, down to main. Python's frames replace the interpreter's.
  const std::string& Stack() const;

  const char* stem = "";
  const char* suffix = "";
  std::array<uintptr_t, kMostFrames> frames{};  // the program's, innermost first, then zeros
  const std::string* python_stack = nullptr;
};

// Gives the call its Python frames, which become part of its site. It has the limits of
// PythonStack.
void CapturePythonStack(CallScope& call);

// Of the call that this thread is in. Walking the stack is most of the checker's cost, so it is
// done once for a call, to the depth that is first asked for.
const Site* CurrentSite(int depth = Site::kMostFrames);

}  // namespace foothill::observe
