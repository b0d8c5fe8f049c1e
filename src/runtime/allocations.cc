#include "runtime/allocations.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace foothill {

bool Allocations::Add(Allocation allocation) {
  const uintptr_t start = allocation.range().begin;
  const std::lock_guard lock(mutex_);
  if (FindLocked(start, allocation.bytes) != nullptr) return false;
  by_start_.emplace(start, std::move(allocation));
  return true;
}

std::optional<Allocation> Allocations::Find(const void* address, size_t bytes) const {
  const std::lock_guard lock(mutex_);
  const Allocation* found = FindLocked(reinterpret_cast<uintptr_t>(address), bytes);
  return found != nullptr ? std::optional(*found) : std::nullopt;
}

std::optional<Allocations::Bounds> Allocations::FindBounds(uintptr_t address, size_t bytes) const {
  const std::lock_guard lock(mutex_);
  const Allocation* found = FindLocked(address, bytes);
  if (found == nullptr) return {};
  return Bounds{found->kind, found->range(), found->slack};
}

uintptr_t Allocations::EndOfMappings(const AddressRange& range) const {
  const std::lock_guard lock(mutex_);
  uintptr_t end = range.begin;
  while (end < range.end) {
    const Allocation* next = FindLocked(end, 1);
    if (next == nullptr || next->kind != Allocation::Kind::kMapped) break;
    end = next->range().end;
  }
  return std::min(end, range.end);
}

std::vector<Allocation> Allocations::All() const {
  std::vector<Allocation> all;
  const std::lock_guard lock(mutex_);
  all.reserve(by_start_.size());
  for (const auto& [start, allocation] : by_start_) all.push_back(allocation);
  return all;
}

// The block is released after the lock.
bool Allocations::Remove(const void* start) {
  std::unique_lock lock(mutex_);
  const auto removed = by_start_.extract(reinterpret_cast<uintptr_t>(start));
  lock.unlock();
  return !removed.empty();
}

const Allocation* Allocations::FindLocked(uintptr_t address, size_t bytes) const {
  const auto after = by_start_.upper_bound(address + bytes - 1);
  if (after == by_start_.begin()) return nullptr;
  const auto& [start, allocation] = *std::prev(after);
  return start + allocation.bytes > address ? &allocation : nullptr;
}

void ReleasedBlocks::Add(const Memory& start) {
  const std::lock_guard lock(mutex_);
  starts_.emplace(start.get(), start);
}

bool ReleasedBlocks::Remove(const void* start) {
  const std::lock_guard lock(mutex_);
  return starts_.erase(start) == 1;
}

}  // namespace foothill
