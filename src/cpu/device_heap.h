#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>

#include "base/address_range.h"

namespace foothill::cpu {

inline constexpr size_t kHugePage = size_t{2} << 20;

// The process's limit on its address space, as `ulimit -v` sets it, or SIZE_MAX.
size_t AddressSpaceLimit();

// The address ranges that blocks and reservations come from. A range stays with the device heap
// when its block is freed, so a stale pointer never leads to the program's other data, and is
// recognised.
//
// Ranges are mapped as they are needed, and are cut into slots of a few sizes for each power of
// two. A small slot is part of a chunk that is always accessible. A large one is a mapping of its
// own, which has no memory while it is free. Free large slots go back to the system only when
// addresses are scarce.
class DeviceHeap {
 public:
  struct Slot {
    std::byte* address;
    size_t size;
    size_t cached = 0;  // the bytes of a free small slot that still take memory
  };
  using Handle = std::list<Slot>::iterator;

  // The process's one device heap, which is never destroyed.
  static DeviceHeap& Get();

  // Finds a slot for `bytes` with `spare` accessible bytes behind them. From a huge page up, it
  // starts on one. False, with errno set, if the system refuses.
  bool Allocate(size_t bytes, size_t spare, Handle* slot);
  // The same for addresses with no memory behind them.
  bool Reserve(size_t bytes, Handle* slot);
  // `bytes` is how much of the slot the program was given.
  void Free(Handle slot, size_t bytes) noexcept;

  bool Owns(const AddressRange& range) const;

 private:
  bool Take(size_t size, Handle* slot);

  // These need the lock.
  std::byte* Map(size_t size);
  std::byte* Carve(size_t size);
  // Gives the free large slots back to the system. False if there were none.
  bool Trim();

  mutable std::mutex mutex_;
  std::map<uintptr_t, uintptr_t> ranges_;   // the end of each mapping, by its start
  std::map<size_t, std::list<Slot>> free_;  // by size, and in each list the oldest first
  std::list<Slot> used_;
  std::byte* chunk_rest_ = nullptr;  // what has not been cut from the newest chunk
  size_t chunk_rest_bytes_ = 0;
  size_t cached_bytes_ = 0;
  size_t free_large_bytes_ = 0;
};

}  // namespace foothill::cpu
