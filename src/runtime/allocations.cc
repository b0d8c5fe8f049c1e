#include "runtime/allocations.h"

#include <iterator>
#include <utility>

namespace foothill {

bool Allocations::Add(Allocation allocation) {
  const std::byte* start = allocation.memory.get();
  const std::lock_guard lock(mutex_);
  if (FindLocked(start, allocation.bytes) != nullptr) return false;
  by_start_.emplace(reinterpret_cast<uintptr_t>(start), std::move(allocation));
  return true;
}

std::optional<Allocation> Allocations::Find(const void* address, size_t bytes) const {
  const std::lock_guard lock(mutex_);
  const Allocation* found = FindLocked(address, bytes);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

// The block is released after the lock.
bool Allocations::Remove(const void* start) {
  std::unique_lock lock(mutex_);
  const auto removed = by_start_.extract(reinterpret_cast<uintptr_t>(start));
  lock.unlock();
  return !removed.empty();
}

const Allocation* Allocations::FindLocked(const void* address, size_t bytes) const {
  const auto first = reinterpret_cast<uintptr_t>(address);
  const auto after = by_start_.upper_bound(first + bytes - 1);
  if (after == by_start_.begin()) return nullptr;
  const auto& [start, allocation] = *std::prev(after);
  return start + allocation.bytes > first ? &allocation : nullptr;
}

}  // namespace foothill
