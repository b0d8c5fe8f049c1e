#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "observe/access.h"
#include "observe/shadow.h"
#include "observe/sites.h"
#include "runtime/allocations.h"

namespace foothill::observe {

// The memory of a handle from aclrtMallocPhysical.
struct PhysicalBlock {
  Shadow written;                   // by offset
  std::vector<uintptr_t> mappings;  // where it is mapped now
};

// An Allocation, as it is remembered beyond its end.
struct Block {
  using Kind = Allocation::Kind;
  static constexpr int kNoDevice = -1;

  Footprint Range() const { return {begin, bytes}; }
  // Whether the memory is the program's own.
  bool IsLoan() const { return kind == Kind::kRegistered || kind == Kind::kBorrowed; }
  // Whether its addresses may be anything by now.
  bool IsGone() const { return freed != nullptr && kind != Kind::kMapped && memory.expired(); }

  Kind kind;
  uint64_t number;  // its name in reports, which unlike an address is the same on every run
  int device;
  uintptr_t begin;
  size_t requested;
  size_t bytes;
  const Site* made;
  const Site* freed;  // null while it lives
  std::weak_ptr<std::byte> memory;
  Shadow written;                           // kept for a device's allocations
  std::shared_ptr<PhysicalBlock> physical;  // of a mapping
};

// Where an access falls.
struct Placement {
  enum class Fault { kNone, kOutside, kUnmapped, kFreed, kUnknown };

  Fault fault = Fault::kUnknown;
  bool wild = true;              // whether it leaves live memory, padding included
  std::shared_ptr<Block> block;  // a reservation, unless a mapping in it has ended
  int device = Block::kNoDevice;
};

// The program's memory, live and recently freed.
class AllocationTable {
 public:
  void Add(const Allocation& allocation, const Site* site);
  // Null if the block is unknown. A freed allocation is withheld for a while, so that a stale
  // pointer does not lead to a newer one; older ones move to `released`.
  std::shared_ptr<Block> Remove(const Allocation& allocation, const Site* site,
                                std::vector<Memory>& released);
  void Release(std::vector<Memory>& released) { Withhold(0, released); }
  void ForgetPhysical(const void* handle) { physical_.erase(handle); }

  // The number of the latest block.
  uint64_t count() const { return count_; }

  Placement Place(const Access& access) const;
  std::shared_ptr<Block> FindLoan(const Footprint& footprint) const;
  std::shared_ptr<Block> FindFreed(uintptr_t begin) const;
  // The block, live or freed, that has the address, or else ends or starts close to it.
  std::shared_ptr<Block> FindNear(uintptr_t address) const;

  // Calls visit(shadow, part, shift) for the parts of a use of device memory. A part has the
  // addresses of its shadow, and `shift` turns an offset in the shadow into one in the use's block.
  template <class Visit>
  void ForEachShadow(const Use& use, const Visit& visit) const {
    if (use.block->kind == Block::Kind::kDevice) visit(use.block->written, use.access.footprint, 0);
    ForEachMappedPart(use, [&](const Block& mapping, const Footprint& part) {
      visit(mapping.physical->written, part.MovedBy(-mapping.begin),
            mapping.begin - use.block->begin);
    });
  }
  std::vector<Footprint> MirrorsOf(const Use& use) const;

  // Allocations and reservations.
  std::vector<std::shared_ptr<Block>> Live() const;

 private:
  using Blocks = std::map<uintptr_t, std::shared_ptr<Block>>;

  Blocks& ListOf(Block::Kind kind) { return kind == Block::Kind::kMapped ? mappings_ : blocks_; }
  template <class Visit>
  void ForEachMappedPart(const Use& use, const Visit& visit) const {
    if (use.block->kind != Block::Kind::kReserved) return;
    const Footprint& footprint = use.access.footprint;
    auto entry = mappings_.upper_bound(footprint.begin());
    if (entry != mappings_.begin()) --entry;
    for (; entry != mappings_.end() && entry->first < footprint.end(); ++entry) {
      const Block& mapping = *entry->second;
      footprint.ForEachPartIn(mapping.begin, mapping.bytes,
                              [&](const Footprint& part) { visit(mapping, part); });
    }
  }
  Placement PlaceInReservation(const Footprint& footprint, std::shared_ptr<Block> range) const;
  void Withhold(size_t most, std::vector<Memory>& released);

  uint64_t count_ = 0;
  Blocks blocks_;
  Blocks mappings_;
  std::multimap<uintptr_t, std::shared_ptr<Block>> loans_;
  std::map<const void*, std::shared_ptr<PhysicalBlock>> physical_;  // by handle

  std::deque<std::shared_ptr<Block>> freed_;        // oldest first
  std::deque<std::pair<Memory, size_t>> withheld_;  // likewise, with their sizes
  size_t withheld_bytes_ = 0;
};

}  // namespace foothill::observe
