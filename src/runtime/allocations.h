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
  // False if it would overlap another.
  bool Add(Allocation allocation);

  // A block that has one of the `bytes` bytes from `address` on.
  std::optional<Allocation> Find(const void* address, size_t bytes = 1) const;

  // False if no block starts there.
  bool Remove(const void* start);

 private:
  const Allocation* FindLocked(const void* address, size_t bytes) const;

  mutable std::mutex mutex_;
  std::map<uintptr_t, Allocation> by_start_;
};

// The addresses that the runtime knows.
struct AddressSpace {
  Allocations blocks;      // allocated or mapped, and not freed or unmapped
  Allocations registered;  // may lie within a block of host memory
  Allocations reserved;
  Allocations occupied;  // the mappings, and those that stalled work keeps after their unmapping
};

}  // namespace foothill
