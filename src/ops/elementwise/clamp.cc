#include <cmath>

#include "aclnnop/aclnn_clamp.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

Status PlanClamp(PlanBuilder& plan, const View& self, ScalarArgument low, ScalarArgument high,
                 const View& out) {
  if (!low.Given() && !high.Given()) {
    return Error(ACLNN_ERR_PARAM_NULLPTR, "min and max are both null; expected at least one bound");
  }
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

}  // namespace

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

}  // namespace foothill::elementwise
