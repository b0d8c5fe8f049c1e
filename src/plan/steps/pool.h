#pragma once

#include <array>
#include <cstdint>

#include "plan/promotion.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The maximum or the average of each window over the last two axes. The input is FLOAT or DOUBLE,
// and the elements of a row are adjacent.
//
// A maximum may have a second output, and its input may then be INT64. That output gets the
// row-major position in the plane of the last NaN or else the first maximum, and -1 for a window
// that holds only padding. Such a plane has fewer than 2^31 elements, and such a window spans
// at most kWidest / 2 columns.
struct Pool {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kWidest = int64_t{1} << 18;  // the most columns that a window spans

  struct Side {
    int64_t taps = 1;
    int64_t stride = 1;
    int64_t padding = 0;
    int64_t dilation = 1;  // 1 for an average

    constexpr int64_t Span() const { return (taps - 1) * dilation + 1; }
  };
  std::array<Side, 2> sides;  // down and across
  bool averages = false;
  bool counts_padding = false;
  int64_t divisor = 0;  // in place of the count, unless 0
};

inline bool Fits(const Operands& x, const Pool& pool) {
  const bool locates = x.Count(1, 2) && !pool.averages && Operands::IsIndexFor(x.out[1], x.out[0]);
  return (locates || x.Count(1, 1)) && x.AgreeBeforePlanes() &&
         x.in[0].dtype == ComputeTypeOf(x.in[0].dtype) &&
         (x.in[0].shape[x.rank() - 1] == 1 || x.in[0].strides[x.rank() - 1] == 1);
}

}  // namespace foothill
