#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory_resource>
#include <mutex>
#include <set>
#include <utility>

#include "base/address_range.h"

namespace foothill::cpu {

inline constexpr size_t kHugePage = size_t{2} << 20;

// The address ranges that blocks and reservations come from. They are mapped as they are needed,
// and stay here after a free. So a stale pointer never leads to the program's other data, and is
// recognised. Each block lies at the start of a slot, which also holds its slack and its guard.
//
// The slot of a block below a huge page is cut by best fit from a chunk that is always accessible.
// A larger one is a mapping of its own, which has no memory while it is free. Free ranges go back
// to the system only when addresses are scarce.
class DeviceHeap {
 public:
  // Unless it is `accessible`, its blocks are addresses alone. It must never be destroyed.
  explicit DeviceHeap(bool accessible) : accessible_(accessible) {}

  // The CPU back end's heap.
  static DeviceHeap& Get();

  // `bytes` with `slack` accessible bytes behind them. From a huge page up, they start on one.
  // Null, with errno set, if the system refuses.
  std::byte* Allocate(size_t bytes, size_t slack);
  // The same for addresses with no memory behind them.
  std::byte* Reserve(size_t bytes);
  void Free(const std::byte* start) noexcept;

  // From the one call to the other, no other block starts where this live one does.
  void Pin(const std::byte* start);
  void Unpin(const std::byte* start) noexcept;

  bool Owns(const AddressRange& range) const;

  // The bytes of large blocks that the system has yet to find memory for, as nothing has used them.
  size_t UntouchedBytes();

 private:
  struct Slot {
    AddressRange range;
    size_t bytes;  // of the block; 0 for a reservation
    bool large;
    bool live = true;
    bool pinned = false;
    size_t touched = 0;  // so many bytes from its start are known to have memory
  };
  using Slots = std::pmr::map<uintptr_t, Slot>;

  // All of these need the lock. Those that give an address give 0 if the system refuses.
  std::byte* AddSlot(size_t bytes, size_t size, bool large);
  uintptr_t TakeLarge(size_t size);
  uintptr_t TakeSmall(size_t size);
  uintptr_t Map(size_t size);
  void Unmap(const AddressRange& range);
  void Recycle(const Slot& slot) noexcept;
  void EndRest();
  void AddGap(AddressRange gap);
  void RemoveGap(const AddressRange& gap);
  void Purge();
  bool Trim();

  const bool accessible_;
  mutable std::mutex mutex_;
  std::pmr::unsynchronized_pool_resource nodes_;
  std::pmr::map<uintptr_t, uintptr_t> mappings_{&nodes_};  // the end of each, by its start
  Slots slots_{&nodes_};                                   // live or pinned, by start
  size_t free_bytes_ = 0;                                  // that Trim might give back

  std::pmr::map<size_t, std::pmr::deque<uintptr_t>> free_large_{&nodes_};  // by size, oldest first
  std::pmr::deque<AddressRange> tombstones_{&nodes_};  // what Trim has left of large slots

  std::pmr::deque<Slot> resting_{&nodes_};  // small slots that were freed last, oldest first
  size_t resting_bytes_ = 0;
  std::pmr::map<uintptr_t, uintptr_t> gaps_{&nodes_};  // the free parts of chunks, as above
  std::pmr::set<std::pair<size_t, uintptr_t>> gaps_by_size_{&nodes_};
  size_t dirty_bytes_ = 0;  // about how much memory the gaps hold
};

}  // namespace foothill::cpu
