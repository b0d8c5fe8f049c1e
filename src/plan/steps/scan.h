#pragma once

#include "base/dtype.h"
#include "plan/steps/operands.h"
#include "plan/steps/reduce.h"

namespace foothill {

// Running sums, products, minima or maxima along an axis, of elements that are first converted as
// in Reduce. An extreme has a second output for its position, which is that of the latest NaN or
// else of the latest element that equals it.
//
// A product may also have a complex compute type, which is then the dtype of both operands. If its
// output has length 1 along the axis, it gets only the product of the whole slice.
struct Scan {
  int axis = 0;
  DType compute_type = DType::kFloat;
  ReduceOp op = ReduceOp::kSum;
};

inline bool Fits(const Operands& x, const Scan& scan) {
  const bool has_positions = scan.op == ReduceOp::kMin || scan.op == ReduceOp::kMax;
  if (!x.Count(1, has_positions ? 2 : 1) || !x.HasAxis(scan.axis) || x.in[0].Empty()) return false;
  if (!kComplexTypes.Contains(scan.compute_type)) return x.OneShape();
  return scan.op == ReduceOp::kProduct && x.OneDType() && x.AgreeBeside(1U << scan.axis) &&
         (x.OneShape() || x.out[0].shape[scan.axis] == 1);
}

}  // namespace foothill
