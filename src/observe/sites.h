#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "runtime/observer.h"

namespace foothill::observe {

// A function of the C interface, and the stack that it was called from. Each exists once, for good.
struct Site {
  using Frames = std::vector<uintptr_t>;

  bool operator==(const Site&) const = default;

  std::string Name() const { return std::string(stem) + suffix; }

  // An indented line for each of the program's own frames, down to its test or main. Python's
  // frames replace the interpreter's.
  const std::string& Stack() const;

  const char* stem = "";
  const char* suffix = "";
  const Frames* frames = nullptr;  // innermost first
  const std::string* python_stack = nullptr;
};

// Of the call that this thread is in.
const Site* CurrentSite();

// Of the host's own load or store.
const Site* SiteOfAccess(Site::Frames frames, const std::string* python_stack);

}  // namespace foothill::observe
