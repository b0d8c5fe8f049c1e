#include "runtime/allocations.h"

#include <iterator>
#include <utility>

namespace foothill {

void Allocations::Add(Allocation allocation) {
  const auto start = reinterpret_cast<uintptr_t>(allocation.memory.get());
  const std::lock_guard lock(mutex_);
  by_start_.emplace(start, std::move(allocation));
}

std::optional<Allocation> Allocations::Find(const void* address) const {
  const auto number = reinterpret_cast<uintptr_t>(address);
  const std::lock_guard lock(mutex_);
  const auto after = by_start_.upper_bound(number);
  if (after == by_start_.begin()) return {};
  const auto& [start, allocation] = *std::prev(after);
  if (number - start >= allocation.bytes) return {};
  return allocation;
}

bool Allocations::Remove(const void* start) {
  const std::lock_guard lock(mutex_);
  return by_start_.erase(reinterpret_cast<uintptr_t>(start)) > 0;
}

}  // namespace foothill
