#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "base/address_range.h"
#include "plan/backend.h"
#include "runtime/converted_weights.h"
#include "runtime/spin_lock.h"

namespace foothill {

class Device;

struct Allocation {
  enum class Kind {
    kDevice,      // aclrtMalloc
    kHost,        // aclrtMallocHost
    kReserved,    // aclrtReserveMemAddress
    kMapped,      // aclrtMapMem
    kRegistered,  // aclrtHostRegister
    kBorrowed,    // foothillRegisterBuffer
  };

  Kind kind = Kind::kDevice;
  Memory memory;
  size_t bytes = 0;
  size_t requested = 0;            // `bytes` before rounding and padding
  Device* device = nullptr;        // null unless it is a device's memory
  const void* physical = nullptr;  // the handle that was mapped
  size_t slack = 0;                // bytes behind it that are no other block's

  AddressRange range() const { return AddressRange::Of(memory.get(), bytes); }

  // From an address within it to its end.
  size_t BytesFrom(const void* address) const {
    return memory.get() + bytes - static_cast<const std::byte*>(address);
  }
};

// Memory that names an address and owns nothing.
inline Memory Unowned(void* address) { return {Memory(), static_cast<std::byte*>(address)}; }

// Blocks that do not overlap.
class Allocations {
 public:
  struct Bounds {
    Allocation::Kind kind;
    AddressRange range;
    size_t slack;
  };

  // False if it would overlap another.
  bool Add(Allocation allocation);

  // A block that has one of the `bytes` bytes from `address` on.
  std::optional<Allocation> Find(const void* address, size_t bytes = 1) const;
  // Faster, since it does not share the block's ownership.
  std::optional<Bounds> FindBounds(uintptr_t address, size_t bytes = 1) const;

  // Where the mappings that lie side by side from `range.begin` on end, or `range.end` if they
  // reach that far.
  uintptr_t EndOfMappings(const AddressRange& range) const;

  std::vector<Allocation> All() const;

  // False if no block starts there.
  bool Remove(const void* start);

 private:
  const Allocation* FindLocked(uintptr_t address, size_t bytes) const;

  mutable SpinLock mutex_;
  std::map<uintptr_t, Allocation> by_start_;
};

// The starts of blocks that aclFinalize has released, and that the program may still free.
class ReleasedBlocks {
 public:
  void Add(const Memory& start);
  // False if there is none.
  bool Remove(const void* start);

 private:
  std::mutex mutex_;
  std::map<const void*, Memory> starts_;
};

// The addresses that the runtime knows.
struct AddressSpace {
  Allocations blocks;      // allocated or mapped, and not freed or unmapped
  Allocations registered;  // may lie within a block of host memory
  Allocations reserved;
  Allocations occupied;  // the mappings, and those that stalled work keeps after their unmapping
  ReleasedBlocks released_blocks;
  ReleasedBlocks released_mappings;
  ConvertedWeights converted_weights;
};

}  // namespace foothill
