#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "base/address_range.h"
#include "base/footprint.h"

namespace foothill::strict {

// Protects pages of the program's pinned memory from the host, while copies use them.
class PageGuards {
 public:
  // The process's guards, which are never destroyed. A forked child has none.
  static PageGuards& Get();

  // Memory that may be guarded, while the result is owned. If it `owns_last_page`, the rest of that
  // page holds nothing.
  std::shared_ptr<void> AddRegion(const AddressRange& bytes, bool owns_last_page);
  bool OverlapsRegion(const AddressRange& range) const;

  // The pages of a region on which all of the region's bytes are in the footprint.
  std::vector<AddressRange> PagesOf(const Footprint& footprint) const;

  // Each of these holds while its result is owned. They may overlap, and a lift overrides guards.
  // Pages beyond a limit on the number of separate ranges are not guarded.
  using Hold = std::shared_ptr<void>;
  Hold Guard(std::vector<AddressRange> pages, bool allows_reads);
  Hold Lift(std::vector<AddressRange> ranges);

  bool GuardsAny() const;
  // For good.
  void LiftAll();

  // How often pages have become more accessible. If that has changed since a fault, the access may
  // succeed now.
  uint64_t releases() const;

 private:
  struct Counts {
    bool operator==(const Counts&) const = default;
    int Protection() const;

    int64_t against_all = 0;
    int64_t against_writes = 0;
    int64_t lifts = 0;
  };
  struct Region {
    uintptr_t end;
    bool owns_last_page;
  };
  using Pieces = std::map<uintptr_t, Counts>;

  PageGuards();
  Hold Add(std::vector<AddressRange> pages, int64_t Counts::*count);

  // These need the lock.
  void Change(const AddressRange& pages, int64_t Counts::*count, int64_t step);
  Pieces::iterator SplitAt(uintptr_t address);
  void LiftAllLocked();

  mutable std::mutex mutex_;
  std::map<uintptr_t, Region> regions_;  // by their first address
  Pieces pieces_ = {{0, {}}};            // each reaches from its address to the next one's
  uint64_t releases_ = 0;
  bool ended_ = false;
};

}  // namespace foothill::strict
