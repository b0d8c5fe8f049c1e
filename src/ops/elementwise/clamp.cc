#include "ops/elementwise/clamp.h"

#include <array>
#include <cmath>

#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_maximum.h"
#include "aclnnop/aclnn_minimum.h"
#include "ops/elementwise/pairs.h"

namespace foothill::elementwise {
namespace {

Status CheckHasBound(bool has_bound) {
  if (has_bound) return {};
  return Error(ACLNN_ERR_PARAM_NULLPTR, "min and max are both null; expected at least one bound");
}

}  // namespace

Status PlanClamp(PlanBuilder& plan, const View& self, ScalarArgument low, ScalarArgument high,
                 const View& out) {
  FOOTHILL_TRY(CheckHasBound(low.Given() || high.Given()));
  DType result = self.dtype;
  if (low.Given()) result = ResultFor(out, result, low);
  if (high.Given()) result = ResultFor(out, result, high);

  const int64_t most = ComputeTypeOf(result) == DType::kInt32 ? INT32_MAX : INT64_MAX;
  Scalar bounds[] = {{{}, -most - 1, -HUGE_VAL}, {{}, most, HUGE_VAL}};
  for (const auto& [bound, place] : {std::pair(&low, &bounds[0]), {&high, &bounds[1]}}) {
    if (!bound->Given()) continue;
    if (kIntegerTypes.Contains(result)) FOOTHILL_TRY(ConvertScalar(result, bound));
    *place = *bound;
    // Rounding keeps order, so the bound may be rounded as a 16-bit out would round it anyway.
    place->real = bound->RoundedTo(SizeOf(out.dtype) == 2 ? out.dtype : ComputeTypeOf(result));
  }
  if (std::isnan(bounds[0].real) || std::isnan(bounds[1].real)) {
    return MapTo(plan, result, Opcode::kAffine, self, out, {Scalar::Real(kNaN), kNoShift});
  }
  return MapTo(plan, result, Opcode::kClamp, self, out, {bounds[0], bounds[1]});
}

Status PlanExtreme(PlanBuilder& plan, Opcode opcode, const View& self, const View& other,
                   const View& out) {
  const DType result = ResultType(self, other);
  if (result != DType::kBool) return MapConverted(plan, result, opcode, self, other, out);
  Program p(DType::kBool, DType::kBool);
  const Opcode logic = opcode == Opcode::kMinimum ? Opcode::kLogicalAnd : Opcode::kLogicalOr;
  return plan.Map(p, Apply(logic, {p.Load(self), p.Load(other)}), out);
}

FOOTHILL_OPERATOR(aclnnClamp, In(self, kNumberTypes), Scalar(min, kOptional),
                  Scalar(max, kOptional), Out(out, kNumberTypes)) {
  return PlanClamp(plan, self, min, max, out);
}

FOOTHILL_OPERATOR(aclnnClampMin, In(self, kNumberTypes), Scalar(min), Out(out, kNumberTypes)) {
  return PlanClamp(plan, self, min, {}, out);
}

FOOTHILL_OPERATOR(aclnnInplaceClampMax, InOut(selfRef, kNumberTypes), Scalar(max)) {
  return PlanClamp(plan, selfRef, {}, max, selfRef);
}

FOOTHILL_OPERATOR(aclnnClampMax, In(self, kNumberTypes), Scalar(max), Out(out, kNumberTypes)) {
  return PlanClamp(plan, self, {}, max, out);
}

FOOTHILL_OPERATOR(aclnnClampTensor, In(self, kNumberTypes), In(min, kNumberTypes, kOptional),
                  In(max, kNumberTypes, kOptional), Out(out, kNumberTypes)) {
  FOOTHILL_TRY(CheckHasBound(min.Given() || max.Given()));
  if (!max.Given()) return PlanExtreme(plan, Opcode::kMaximum, self, min, out);
  if (!min.Given()) return PlanExtreme(plan, Opcode::kMinimum, self, max, out);
  std::array views = {self, min, max};
  const DType result = ResultType(views);
  for (View& view : views) FOOTHILL_TRY(ConvertInput(plan, result, &view));
  Program p(result);
  const Value x = p.Load(views[0]);
  const Value low = p.Load(views[1]);
  const Value high = p.Load(views[2]);
  return plan.Map(p,
                  kRealTypes.Contains(result) ? Apply(Opcode::kClampTensor, {x, low, high})
                                              : Minimum(Maximum(x, low), high),
                  out);
}

FOOTHILL_OPERATOR(aclnnClampMinTensor, In(self, kNumberTypes), In(min, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanExtreme(plan, Opcode::kMaximum, self, min, out);
}

FOOTHILL_OPERATOR(aclnnInplaceClampMinTensor, InOut(selfRef, kNumberTypes), In(min, kNumberTypes)) {
  return PlanExtreme(plan, Opcode::kMaximum, selfRef, min, selfRef);
}

FOOTHILL_OPERATOR(aclnnClampMaxTensor, In(self, kNumberTypes), In(max, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanExtreme(plan, Opcode::kMinimum, self, max, out);
}

FOOTHILL_OPERATOR(aclnnInplaceClampMaxTensor, InOut(selfRef, kNumberTypes), In(max, kNumberTypes)) {
  return PlanExtreme(plan, Opcode::kMinimum, selfRef, max, selfRef);
}

FOOTHILL_OPERATOR(aclnnMaximum, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanExtreme(plan, Opcode::kMaximum, self, other, out);
}

FOOTHILL_OPERATOR(aclnnMinimum, In(self, kNumberTypes), In(other, kNumberTypes),
                  Out(out, kNumberTypes)) {
  return PlanExtreme(plan, Opcode::kMinimum, self, other, out);
}

}  // namespace foothill::elementwise
