#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

#include "plan/backend.h"

namespace foothill {

class Device;

struct Allocation {
  Memory memory;
  size_t bytes = 0;
  Device* device = nullptr;  // null for host memory
};

// The blocks that the program has allocated and not freed.
class Allocations {
 public:
  void Add(Allocation allocation);

  // The block that `address` points into.
  std::optional<Allocation> Find(const void* address) const;

  // False if no block starts there.
  bool Remove(const void* start);

 private:
  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> by_start_;
};

}  // namespace foothill
