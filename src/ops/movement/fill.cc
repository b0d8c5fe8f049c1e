#include <algorithm>

#include "aclnnop/aclnn_eye.h"
#include "aclnnop/aclnn_fill_diagonal.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_fill_tensor.h"
#include "aclnnop/aclnn_masked_fill_scalar.h"
#include "aclnnop/aclnn_masked_fill_tensor.h"
#include "aclnnop/aclnn_one.h"
#include "aclnnop/aclnn_zero.h"
#include "api/operator.h"
#include "ops/elementwise/interval.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"

namespace foothill::movement {
namespace {

Status PlanMaskedFill(PlanBuilder& plan, const View& self, const View& mask, const Scalar& value) {
  const elementwise::Interval unmasked = {Scalar::Integer(0), Scalar::Integer(0)};
  Program p(self.dtype);
  return plan.Map(p, WhereIn(p.Load(mask), unmasked, p.Load(self), AsElement(value, self.dtype)),
                  self);
}

// `value` has rank 0, and the dtype of `self`.
Status PlanMaskedFill(PlanBuilder& plan, const View& self, const View& mask, const View& value) {
  Program p(self.dtype);
  return plan.Map(p, Where(p.Load(mask, DType::kBool), p.Load(value), p.Load(self)), self);
}

// Converts the one element of `tensor` once, before it is spread.
Status AddElement(PlanBuilder& plan, const View& tensor, DType dtype, View* element) {
  FOOTHILL_TRY(CheckOneElement(tensor));
  FOOTHILL_TRY(plan.AddTemporary(tensor.name, dtype, {}, element));
  return AddConversion(plan, *tensor.Reshape({}), *element);
}

// The elements whose coordinates are all equal.
View DiagonalOf(const View& view) {
  View diagonal = view;
  int64_t length = view.shape[0];
  for (int axis = 1; axis < view.shape.rank; ++axis) length = std::min(length, view.shape[axis]);
  diagonal.shape = Shape::Of({length});
  diagonal.strides = {};
  for (int axis = 0; axis < view.shape.rank && length > 1; ++axis) {
    diagonal.strides[0] += view.strides[axis];
  }
  return diagonal;
}

}  // namespace

FOOTHILL_OPERATOR(aclnnInplaceFillScalar, InOut(selfRef, kAnyType), Scalar(value, kMayBeComplex)) {
  Filler filler;
  FOOTHILL_TRY(ReadFiller(value, selfRef, &filler));
  AddFill(plan, filler, selfRef);
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceZero, InOut(selfRef, kAnyType)) {
  plan.Add(Fill{Scalar::Integer(0)}, {}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceOne, InOut(selfRef, kAnyType)) {
  plan.Add(Fill{Scalar::Integer(1)}, {}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceMaskedFillScalar, InOut(selfRef, kAnyType),
                  In(mask, DTypeSet{DType::kBool}), Scalar(value, kMayBeComplex)) {
  FOOTHILL_TRY(CheckBroadcastsTo(mask, selfRef));
  Filler filler;
  FOOTHILL_TRY(ReadFiller(value, selfRef, &filler));
  if (!IsComplex(selfRef)) return PlanMaskedFill(plan, selfRef, mask, filler.real);
  FOOTHILL_TRY(PlanMaskedFill(plan, RealPart(selfRef), mask, filler.real));
  return PlanMaskedFill(plan, ImaginaryPart(selfRef), mask, filler.imaginary);
}

FOOTHILL_OPERATOR(aclnnInplaceFillTensor, InOut(selfRef, kAnyType), In(other, kAnyType)) {
  View element;
  FOOTHILL_TRY(AddElement(plan, other, selfRef.dtype, &element));
  plan.Add(Copy{}, {element.BroadcastTo(selfRef.shape)}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceMaskedFillTensor, InOut(selfRef, kAnyType),
                  In(mask, DTypeSet{DType::kBool}), In(value, kAnyType)) {
  FOOTHILL_TRY(CheckBroadcastsTo(mask, selfRef));
  View element;
  FOOTHILL_TRY(AddElement(plan, value, selfRef.dtype, &element));
  FOOTHILL_TRY(PlanMaskedFill(plan, RealPart(selfRef), mask, RealPart(element)));
  if (!IsComplex(selfRef)) return {};
  return PlanMaskedFill(plan, ImaginaryPart(selfRef), mask, ImaginaryPart(element));
}

FOOTHILL_OPERATOR(aclnnEye, Int(n, 0, INT64_MAX), Int(m, 0, INT64_MAX), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckShape(out, Shape::Of({n, m}), "which n and m give"));
  plan.Add(Fill{Scalar::Integer(0)}, {}, {out});
  plan.Add(Fill{Scalar::Integer(1)}, {}, {DiagonalOf(out)});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceFillDiagonal, InOut(selfRef, kAnyType), Scalar(value, kMayBeComplex),
                  Bool(wrap)) {
  FOOTHILL_TRY(CheckRank(selfRef, 2, kMaxRank));
  const Shape& shape = selfRef.shape;
  if (shape.rank > 2) {
    Shape cube = shape;
    std::fill_n(cube.sizes.begin(), cube.rank, shape[0]);
    FOOTHILL_TRY(CheckShape(selfRef, cube, "since it has more than two axes"));
  }
  Filler filler;
  FOOTHILL_TRY(ReadFiller(value, selfRef, &filler));
  if (selfRef.Empty()) return {};
  // Each whole turn has a diagonal and then one row without.
  const int64_t period = shape[1] + 1;
  const int64_t turns = wrap ? shape[0] / period : 0;
  if (turns > 0) {
    View diagonals = DiagonalOf(selfRef).Unsqueeze(0);
    diagonals.shape.sizes[0] = turns;
    if (turns > 1) diagonals.strides[0] = period * selfRef.strides[0];
    AddFill(plan, filler, diagonals);
  }
  AddFill(plan, filler, DiagonalOf(selfRef.Narrow(0, turns * period, shape[0] - turns * period)));
  return {};
}

}  // namespace foothill::movement
