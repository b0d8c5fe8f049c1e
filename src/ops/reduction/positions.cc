#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argmin.h"
#include "aclnnop/aclnn_argsort.h"
#include "aclnnop/aclnn_cummax.h"
#include "aclnnop/aclnn_cummin.h"
#include "aclnnop/aclnn_max_dim.h"
#include "aclnnop/aclnn_min_dim.h"
#include "api/operator.h"
#include "ops/reduction/extremes.h"

namespace foothill {
namespace {

constexpr DTypeSet kPositionTypes = {DType::kInt32, DType::kInt64};

// Resolves `dim`, and checks that `out` can hold every position along it.
Status ResolvePositions(int64_t dim, const View& self, const View& out, int* axis) {
  FOOTHILL_TRY(ResolveAxis(dim, self, axis));
  if (out.dtype == DType::kInt64 || self.shape[*axis] - 1 <= INT32_MAX) return {};
  return Invalid(out.name, " has dtype INT32; expected INT64, since self has ", self.shape[*axis],
                 " elements along dim");
}

// `op` is kMin or kMax. The first minimum is the first maximum once the order is reversed.
Status PlanPositionOf(PlanBuilder& plan, ReduceOp op, const View& self, int64_t dim, bool keep,
                      const View& out) {
  int axis = 0;
  FOOTHILL_TRY(ResolvePositions(dim, self, out, &axis));
  Program p(self.dtype, ReduceTypeOf(self.dtype));
  Value key = p.Load(self);
  if (op == ReduceOp::kMin) {
    // The least integer has no negative, but every integer has a complement.
    const Scalar minus_one = Scalar::Integer(-1);
    key = kRealTypes.Contains(self.dtype) ? -key
                                          : Apply(Opcode::kAffine, {key}, {minus_one, minus_one});
  }
  return plan.Reduce(Reduction::ArgMax(), Axes::One(axis, keep), p, key, out);
}

Status PlanExtremeAndPosition(PlanBuilder& plan, ReduceOp op, const View& self, int64_t dim,
                              bool keep, const View& values, const View& indices) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  FOOTHILL_TRY(PlanExtreme(plan, {op}, Axes::One(axis, keep), self, values));
  return PlanPositionOf(plan, op, self, dim, keep, indices);
}

Status PlanRunningExtreme(PlanBuilder& plan, ReduceOp op, const View& self, int64_t dim,
                          const View& values, const View& indices) {
  int axis = 0;
  FOOTHILL_TRY(ResolvePositions(dim, self, indices, &axis));
  FOOTHILL_TRY(CheckSameDType(values, self));
  FOOTHILL_TRY(CheckSameShape(values, self));
  FOOTHILL_TRY(CheckSameShape(indices, self));
  plan.Add(Scan{axis, ReduceTypeOf(self.dtype), op}, {self.AtLeast1D()},
           {values.AtLeast1D(), indices.AtLeast1D()});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnArgMax, In(self, kArithmeticTypes), Int(dim), Bool(keepDim),
                  Out(out, kPositionTypes)) {
  return PlanPositionOf(plan, ReduceOp::kMax, self, dim, keepDim, out);
}

FOOTHILL_OPERATOR(aclnnArgMin, In(self, kArithmeticTypes), Int(dim), Bool(keepDim),
                  Out(out, kPositionTypes)) {
  return PlanPositionOf(plan, ReduceOp::kMin, self, dim, keepDim, out);
}

FOOTHILL_OPERATOR(aclnnMaxDim, In(self, kNumberTypes), Int(dim), Bool(keepDim),
                  Out(values, kNumberTypes), Out(indices, kPositionTypes)) {
  return PlanExtremeAndPosition(plan, ReduceOp::kMax, self, dim, keepDim, values, indices);
}

FOOTHILL_OPERATOR(aclnnMinDim, In(self, kNumberTypes), Int(dim), Bool(keepDim),
                  Out(values, kNumberTypes), Out(indices, kPositionTypes)) {
  return PlanExtremeAndPosition(plan, ReduceOp::kMin, self, dim, keepDim, values, indices);
}

FOOTHILL_OPERATOR(aclnnCummax, In(self, kNumberTypes), Int(dim), Out(values, kNumberTypes),
                  Out(indices, kPositionTypes)) {
  return PlanRunningExtreme(plan, ReduceOp::kMax, self, dim, values, indices);
}

FOOTHILL_OPERATOR(aclnnCummin, In(self, kNumberTypes), Int(dim), Out(values, kNumberTypes),
                  Out(indices, kPositionTypes)) {
  return PlanRunningExtreme(plan, ReduceOp::kMin, self, dim, values, indices);
}

FOOTHILL_OPERATOR(aclnnArgsort, In(self, kNumberTypes), Int(dim), Bool(descending),
                  Out(out, kPositionTypes)) {
  int axis = 0;
  FOOTHILL_TRY(ResolvePositions(dim, self, out, &axis));
  FOOTHILL_TRY(CheckSameShape(out, self));
  plan.Add(Sort{axis, descending}, {self.AtLeast1D()}, {out.AtLeast1D()});
  return {};
}

}  // namespace foothill
