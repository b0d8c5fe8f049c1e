#pragma once

#include <array>
#include <compare>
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
