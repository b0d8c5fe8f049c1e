#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "plan/promotion.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The maximum or the average of each window over the last two or three axes, which are a plane. The
// input is FLOAT or DOUBLE, and the elements of a row are adjacent.
//
// A maximum may have a second output, and its input may then be INT64. That output gets the
// row-major position in the plane of the last NaN or else the first maximum, and -1 for a window
// that holds only padding. Such a plane has fewer than 2^31 elements, and such a window spans
// at most kWidest / 2 columns.
struct Pool {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kWidest = int64_t{1} << 18;  // the most columns that a window spans

  enum Direction : uint8_t { kDeep, kDown, kAcross, kDirections };

  // Window i has every `dilation`th element from Begin(i) to before End(i). With more than one part
  // to an element, the windows are uneven, as in adaptive pooling and in the gradient of an
  // average.
  struct Side {
    int64_t taps = 1;  // in parts, as are the stride and the padding
    int64_t stride = 1;
    int64_t padding = 0;
    int64_t dilation = 1;  // 1 for an average and for uneven windows
    int64_t parts = 1;

    constexpr int64_t Begin(int64_t i) const { return ElementOf(i * stride - padding); }
    constexpr int64_t End(int64_t i) const { return ElementOf(i * stride - padding + Reach()); }
    // The most elements from the first of a window to its last.
    constexpr int64_t Span() const { return ElementOf(Reach() + parts - 1); }

    constexpr int64_t Reach() const { return (taps - 1) * dilation + 1; }
    constexpr int64_t ElementOf(int64_t part) const {
      return parts == 1 ? part : (part < 0 ? part - parts + 1 : part) / parts;
    }
  };

  // The side along axis i of a plane.
  Side& Along(int i) { return sides[kDirections - axes + i]; }
  const Side& Along(int i) const { return sides[kDirections - axes + i]; }
  // A bit for each axis of a plane, in a tensor of this rank.
  uint32_t PlaneAxes(int rank) const { return ((1U << axes) - 1) << (rank - axes); }
  bool IsEven() const {
    return std::ranges::all_of(sides, [](const Side& side) { return side.parts == 1; });
  }

  // What an average counts of window i along a side of `size` elements.
  int64_t Count(const Side& side, int64_t i, int64_t size) const {
    const int64_t margin = counts_padding ? side.padding : 0;
    return std::min(side.End(i), size + margin) - std::max(side.Begin(i), -margin);
  }

  int axes = 2;
  bool averages = false;
  bool counts_padding = false;
  int64_t divisor = 0;  // in place of the count, unless 0
  std::array<Side, kDirections> sides = {};
};

// The maximum of a window of integers that holds only padding.
inline int64_t LeastInteger(DType dtype) {
  return dtype == DType::kUint8 ? 0 : INT64_MIN >> (64 - 8 * SizeOf(dtype));
}

inline bool Fits(const Operands& x, const Pool& pool) {
  const bool locates = x.Count(1, 2) && !pool.averages && Operands::IsIndexFor(x.out[1], x.out[0]);
  return (locates || x.Count(1, 1)) && x.rank() >= pool.axes &&
         x.AgreeBeside(pool.PlaneAxes(x.rank())) && x.in[0].dtype == ComputeTypeOf(x.in[0].dtype) &&
         (x.in[0].shape[x.rank() - 1] == 1 || x.in[0].strides[x.rank() - 1] == 1);
}

}  // namespace foothill
