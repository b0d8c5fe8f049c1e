#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argsort.h"
#include "api/operator.h"

namespace foothill {
namespace {

constexpr DTypeSet kPositionTypes = {DType::kInt32, DType::kInt64};

// Resolves `dim`, and checks that `out` can hold every position along it.
Status ResolvePositions(int64_t dim, const View& self, const View& out, int* axis) {
  FOOTHILL_TRY(ResolveAxis(dim, self, axis));
  if (out.dtype == DType::kInt64 || self.shape[*axis] - 1 <= INT32_MAX) return {};
  return Invalid("out has dtype INT32; expected INT64, since self has ", self.shape[*axis],
                 " elements along dim");
}

}  // namespace

FOOTHILL_OPERATOR(aclnnArgMax, In(self, kArithmeticTypes), Int(dim), Bool(keepDim),
                  Out(out, kPositionTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolvePositions(dim, self, out, &axis));
  Program p(self.dtype, ReduceTypeOf(self.dtype));
  return plan.Reduce(Reduction::ArgMax(), Axes::One(axis, keepDim), p, p.Load(self), out);
}

FOOTHILL_CPU_OPERATOR(aclnnArgsort, In(self, kNumberTypes), Int(dim), Bool(descending),
                      Out(out, kPositionTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolvePositions(dim, self, out, &axis));
  FOOTHILL_TRY(CheckSameShape(out, self));
  plan.Add(Sort{axis, descending}, {self.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

}  // namespace foothill
