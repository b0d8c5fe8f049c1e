#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "base/view.h"

namespace foothill {

// The addresses [begin, end).
struct AddressRange {
  static AddressRange Of(const void* address, size_t bytes) {
    const auto first = reinterpret_cast<uintptr_t>(address);
    return {first, first + bytes};
  }
  // An offset or a stride may lead around an end of the address space. Then `end` < `begin`.
  static AddressRange Of(const void* slot_address, const Extent& extent) {
    const auto base = reinterpret_cast<uintptr_t>(slot_address);
    return {base + extent.begin, base + extent.end};
  }
  static AddressRange Of(const void* slot_address, const View& view) {
    return Of(slot_address, view.Bytes());
  }

  size_t size() const { return end - begin; }
  bool Contains(const AddressRange& other) const {
    return begin <= other.begin && other.begin <= other.end && other.end <= end;
  }
  bool Overlaps(const AddressRange& other) const {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): it takes the 0 of the comparison for a pointer
  auto operator<=>(const AddressRange&) const = default;

  uintptr_t begin = 0;
  uintptr_t end = 0;
};

}  // namespace foothill
