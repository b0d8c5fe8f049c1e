#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace foothill::observe {

// A function of the C interface, and the stack that it was called from. Each exists once, for good.
struct Site {
  static constexpr int kMostFrames = 10;

  bool operator==(const Site&) const = default;

  std::string Name() const { return std::string(stem) + suffix; }

  // An indented line for each frame, down to main.
  const std::string& Stack() const;

  const char* stem = "";
  const char* suffix = "";
  std::array<uintptr_t, kMostFrames> frames{};  // the program's, innermost first, then zeros
};

// Of the call that this thread is in.
const Site* CurrentSite();

}  // namespace foothill::observe
