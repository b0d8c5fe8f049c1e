#pragma once

#include <memory>

#include "plan/backend.h"

namespace foothill::strict {

struct Protection {
  bool hides_device_memory = false;
  bool guards_pinned_memory = false;
};

// A back end like `inner`, but for the addresses that the program gets: see aliases.h.
std::unique_ptr<Backend> Protect(std::unique_ptr<Backend> inner, Protection protection);

}  // namespace foothill::strict
