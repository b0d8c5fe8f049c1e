#include "ops/sorting/sort.h"

#include "aclnnop/aclnn_sort.h"
#include "aclnnop/aclnn_topk.h"
#include "api/operator.h"
#include "ops/movement/checks.h"

namespace foothill::sorting {
namespace {

constexpr DTypeSet kPositionType = {DType::kInt64};

// The values are gathered, so that they keep the bits of every zero and NaN.
Status PlanTop(PlanBuilder& plan, const View& self, int axis, bool greatest, const Shape& shape,
               const char* reason, const View& values, const View& indices) {
  FOOTHILL_TRY(movement::CheckResult(values, self, shape, reason));
  FOOTHILL_TRY(CheckShape(indices, shape, reason));
  AddTopPositions(plan, self, axis, greatest, indices);
  plan.Add(Gather{Indexing(axis)}, {self.AtLeast1D(), indices.AtLeast1D()}, {values.AtLeast1D()});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnSort, In(self, kNumberTypes), Bool(stable), Int(dim), Bool(descending),
                  Out(values, kNumberTypes), Out(indices, kPositionType)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  return PlanTop(plan, self, axis, descending, self.shape, "the shape of self", values, indices);
}

FOOTHILL_OPERATOR(aclnnTopk, In(self, kArithmeticTypes), Int(k), Int(dim), Bool(largest),
                  Bool(sorted), Out(values, kArithmeticTypes), Out(indices, kPositionType)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  const int64_t length = self.AtLeast1D().shape[axis];
  if (k < 0 || k > length) {
    return Invalid("k is ", k, "; expected a value in the range 0..", length,
                   ", the length of self along dim ", dim);
  }
  Shape shape = self.shape;
  if (shape.rank > 0) shape.sizes[axis] = k;
  return PlanTop(plan, self, axis, largest, shape, "the shape of self with length k along dim",
                 values, indices);
}

}  // namespace foothill::sorting
