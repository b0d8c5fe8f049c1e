// The operators that pack the elements which a mask selects, or unpack them.

#include "aclnnop/aclnn_masked_scatter.h"
#include "aclnnop/aclnn_masked_select.h"
#include "aclnnop/aclnn_nonzero.h"
#include "aclnnop/aclnn_nonzero_v2.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "plan/complex.h"

namespace foothill::movement {
namespace {

// Axis `counted` of `out` has a place for each element that is not 0.
Status PlanNonzero(PlanBuilder& plan, const View& self, const View& out, int counted) {
  const int rank = self.shape.rank;
  // A scalar has no coordinates, and so needs no room.
  const int64_t room = rank == 0 ? 0 : self.shape.Count();
  if (out.shape.rank != 2 || out.shape[1 - counted] != rank || out.shape[counted] < room) {
    return Invalid("out has shape ", out.shape, "; expected ",
                   counted == 0 ? Shape::Of({room, rank}) : Shape::Of({rank, room}),
                   " or a greater length along axis ", counted, ", since self has shape ",
                   self.shape);
  }
  if (counted == 1 && !out.Empty() && out.strides != out.Dense().strides) {
    return Invalid("out has strides ", Shape{2, out.strides}, "; expected a contiguous tensor");
  }
  plan.ResizeToCount(out, counted);
  if (rank == 0) {
    View flag;
    View packed;
    FOOTHILL_TRY(plan.AddTemporary(self.name, DType::kBool, Shape::Of({1}), &flag));
    FOOTHILL_TRY(plan.AddTemporary(self.name, DType::kBool, flag.shape, &packed));
    FOOTHILL_TRY(AddConversion(plan, self.AtLeast1D(), flag));
    plan.Add(Compact{}, {flag, flag}, {packed});
  } else if (!self.Empty()) {
    plan.Add(Nonzero{.joins_rows = counted == 1}, {self}, {out.Transpose(1, counted)});
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnMaskedSelect, In(self, kAnyType), In(mask, DTypeSet{DType::kBool}),
                  Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(std::array{self, mask}, &shape));
  if (out.shape.rank != 1 || out.shape[0] < shape.Count()) {
    return Invalid("out has shape ", out.shape, "; expected one axis with room for the ",
                   shape.Count(), " elements of self and mask");
  }
  plan.ResizeToCount(out, 0);
  if (shape.Count() > 0)
    plan.Add(Compact{}, {self.BroadcastTo(shape), mask.BroadcastTo(shape)}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceMaskedScatter, InOut(selfRef, kAnyType),
                  In(mask, DTypeSet{DType::kBool}), In(source, kAnyType)) {
  FOOTHILL_TRY(CheckBroadcastsTo(mask, selfRef));
  FOOTHILL_TRY(CheckSameDType(source, selfRef));
  plan.Add(Uncompact{}, {source, mask.BroadcastTo(selfRef.shape)}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnNonzero, In(self, kAnyType), Out(out, DTypeSet{DType::kInt64})) {
  return PlanNonzero(plan, self, out, 0);
}

FOOTHILL_OPERATOR(aclnnNonzeroV2, In(self, kAnyType), Out(out, DTypeSet{DType::kInt64})) {
  return PlanNonzero(plan, self, out, 1);
}

}  // namespace foothill::movement
