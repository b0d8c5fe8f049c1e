#include <numbers>

#include "aclnnop/aclnn_normal.h"
#include "aclnnop/aclnn_normal_out.h"
#include "api/operator.h"
#include "ops/random/key.h"
#include "plan/complex.h"

namespace foothill {
namespace {

Status CheckDeviation(double deviation) {
  return deviation >= 0 ? Status() : Invalid("std is ", deviation, "; expected 0 or more");
}

Status FillNormal(PlanBuilder& plan, View out, double mean, double deviation,
                  const RandomKey& key) {
  FOOTHILL_TRY(CheckDeviation(deviation));
  if (IsComplex(out)) deviation /= std::numbers::sqrt2;
  FOOTHILL_TRY(SplitComplexParts(&out));
  return key.Draw(plan, distributions::Normal{mean, deviation}, out);
}

// Gives standard normal numbers for `out`, whose shape must be the one that the tensors broadcast
// to.
Status DrawStandardNormal(PlanBuilder& plan, std::initializer_list<View> tensors,
                          const RandomKey& key, const View& out, View* numbers) {
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(tensors, &shape));
  FOOTHILL_TRY(CheckShape(out, shape, "the shape that mean and std broadcast to"));
  FOOTHILL_TRY(AddPlaceForDraw(plan, out, ComputeTypeOf(out.dtype), numbers));
  return key.Draw(plan, distributions::Normal{}, *numbers);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnInplaceNormal, InOut(selfRef, kRealTypes | kComplexTypes), Real(mean),
                  Real(std), Unsigned(seed), Unsigned(offset)) {
  return FillNormal(plan, selfRef, mean, std, {seed, offset});
}

FOOTHILL_OPERATOR(aclnnInplaceNormalTensor, InOut(selfRef, kRealTypes | kComplexTypes), Real(mean),
                  Real(std), In(seed, kKeyTypes), In(offset, kKeyTypes), Unsigned(offsetDelta)) {
  return FillNormal(plan, selfRef, mean, std, {seed, offset, offsetDelta});
}

FOOTHILL_OPERATOR(aclnnNormalFloatFloat, Real(mean), Real(std), Unsigned(seed), Unsigned(offset),
                  Out(out, kRealTypes | kComplexTypes)) {
  return FillNormal(plan, out, mean, std, {seed, offset});
}

FOOTHILL_OPERATOR(aclnnNormalFloatTensor, Real(mean), In(std, kNumberTypes), Unsigned(seed),
                  Unsigned(offset), Out(out, kRealTypes)) {
  View z;
  FOOTHILL_TRY(DrawStandardNormal(plan, {std}, {seed, offset}, out, &z));
  Program p(out.dtype);
  return plan.Map(p, p.Load(z) * p.Load(std) + mean, out);
}

FOOTHILL_OPERATOR(aclnnNormalTensorFloat, In(mean, kNumberTypes), Real(std), Unsigned(seed),
                  Unsigned(offset), Out(out, kRealTypes)) {
  FOOTHILL_TRY(CheckDeviation(std));
  View z;
  FOOTHILL_TRY(DrawStandardNormal(plan, {mean}, {seed, offset}, out, &z));
  Program p(out.dtype);
  return plan.Map(p, p.Load(z) * std + p.Load(mean), out);
}

FOOTHILL_OPERATOR(aclnnNormalTensorTensor, In(mean, kNumberTypes), In(std, kNumberTypes),
                  Unsigned(seed), Unsigned(offset), Out(out, kRealTypes)) {
  View z;
  FOOTHILL_TRY(DrawStandardNormal(plan, {mean, std}, {seed, offset}, out, &z));
  Program p(out.dtype);
  return plan.Map(p, p.Load(z) * p.Load(std) + p.Load(mean), out);
}

}  // namespace foothill
