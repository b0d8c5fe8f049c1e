#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/view.h"

namespace foothill {

// A set of bytes: a run of adjacent ones, repeated along some axes. Addresses wrap around, since a
// faulty program may give any.
class Footprint {
 public:
  Footprint() = default;
  // `bytes` and `rows` are at least 1.
  Footprint(uintptr_t begin, uint64_t bytes) : begin_(begin), span_(bytes), run_(bytes) {}
  static Footprint OfRows(uintptr_t begin, uint64_t bytes, uint64_t rows, uint64_t pitch);
  // Of a view with elements, whose slot has the address `base`.
  static Footprint OfView(uintptr_t base, const View& view);

  uintptr_t begin() const { return begin_; }
  uintptr_t end() const { return begin_ + span_; }
  uint64_t span() const { return span_; }
  bool dense() const { return rank_ == 0; }

  bool Within(uintptr_t start, uint64_t bytes) const {
    return begin_ - start <= bytes && span_ <= bytes - (begin_ - start);
  }

  // Whether a byte is in both. That is exact, unless it takes millions of steps; the answer is then
  // no. Neither may wrap around.
  bool Overlaps(const Footprint& other) const { return FindOverlap(other).value_or(false); }
  // The same, but the answer is then yes.
  bool MayOverlap(const Footprint& other) const { return FindOverlap(other).value_or(true); }

  // Calls visit(address, bytes) for each run, until it returns false.
  template <class Visit>
  bool ForEachRun(const Visit& visit) const {
    return Walk(begin_, rank_, visit);
  }

  // Calls visit(part) for footprints that together have those of its bytes that are in the range.
  // It may not wrap around.
  template <class Visit>
  void ForEachPartIn(uintptr_t start, uint64_t bytes, const Visit& visit) const {
    if (Within(start, bytes)) return visit(*this);
    const uintptr_t first = std::max(begin_, start);
    const uintptr_t last = std::min(end(), start + bytes);
    if (first >= last) return;
    if (dense()) return visit(Footprint(first, last - first));
    const auto [stride, count] = axes_[rank_ - 1];
    const uint64_t slice = span_ - (count - 1) * stride;
    uint64_t index = first - begin_ < slice ? 0 : (first - begin_ - slice) / stride + 1;
    while (index < count && begin_ + index * stride < last) {
      const uintptr_t at = begin_ + index * stride;
      const uint64_t whole =
          at >= first && at + slice <= last ? (last - at - slice) / stride + 1 : 1;
      Slices(index, whole).ForEachPartIn(start, bytes, visit);
      index += whole;
    }
  }

  Footprint MovedBy(uintptr_t distance) const {
    Footprint moved = *this;
    moved.begin_ += distance;
    return moved;
  }

  // Modulo `period`, all its bytes lie within this many from its first.
  uint64_t WidthModulo(uint64_t period) const;
  // The stride modulo which it is narrowest, as a column is modulo the length of a row. That is 0
  // if it fills over a quarter of each.
  uint64_t Period() const;

  size_t Hash() const { return (begin_ * 31 + span_) * 31 + run_; }

  // NOLINTNEXTLINE(modernize-use-nullptr): it misreads the comparison with 0.
  auto operator<=>(const Footprint&) const = default;

 private:
  struct Axis {
    uint64_t stride = 0;
    uint64_t count = 0;

    auto operator<=>(const Axis&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  // Nothing if the search gave up.
  std::optional<bool> FindOverlap(const Footprint& other) const;

  // Axes come in ascending order of stride.
  void Repeat(Axis axis);
  // A part of the outermost axis.
  Footprint Slices(uint64_t first, uint64_t count) const;

  template <class Visit>
  bool Walk(uintptr_t address, int rank, const Visit& visit) const {
    if (rank == 0) return visit(address, run_);
    const Axis& axis = axes_[rank - 1];
    for (uint64_t i = 0; i < axis.count; ++i) {
      if (!Walk(address + i * axis.stride, rank - 1, visit)) return false;
    }
    return true;
  }

  uintptr_t begin_ = 0;
  uint64_t span_ = 0;
  uint64_t run_ = 0;
  int rank_ = 0;
  std::array<Axis, kMaxRank> axes_;
};

}  // namespace foothill
