#pragma once

#include "plan/steps/indexing.h"
#include "plan/steps/traits.h"

namespace foothill {

// What an element of the list does to its element of the table. Integers wrap around, and an
// extreme is NaN if either is.
enum class ScatterOp { kAssign, kAdd, kMultiply, kMin, kMax };

// The reverse of Gather: the first input is the list, which is not empty, and the output is the
// table. Elements that share a place reach it in row-major order, so the last assignment counts.
// Every op but kAssign needs a table of FLOAT, DOUBLE, INT32 or INT64, or else a complex one, which
// has no extremes. A list of another dtype than the table is converted as Copy does.
struct Scatter {
  static constexpr Traits kTraits = {.in_place = false, .writes_part = true};
  Indexing indexing;
  ScatterOp op = ScatterOp::kAssign;
  // For kAdd on a table of FLOAT or DOUBLE: each element of the list is first multiplied by this.
  double factor = 1;
};

inline bool Fits(const Operands& x, const Scatter& scatter) {
  constexpr DTypeSet kCombined = {DType::kFloat, DType::kDouble, DType::kInt32, DType::kInt64};
  constexpr DTypeSet kScaled = {DType::kFloat, DType::kDouble};
  return !x.in.empty() && !x.out.empty() && !x.in[0].Empty() &&
         scatter.indexing.Pairs(x, x.out[0], x.in[0]) &&
         (scatter.factor == 1 ||
          (scatter.op == ScatterOp::kAdd && kScaled.Contains(x.out[0].dtype))) &&
         (scatter.op == ScatterOp::kAssign || kCombined.Contains(x.out[0].dtype) ||
          (kComplexTypes.Contains(x.out[0].dtype) && scatter.op <= ScatterOp::kMultiply));
}

}  // namespace foothill
