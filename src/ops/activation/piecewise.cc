// The activations that are pieced together from lines and parabolas.

#include <cmath>

#include "aclnnop/aclnn_hardshrink.h"
#include "aclnnop/aclnn_hardsigmoid.h"
#include "aclnnop/aclnn_hardswish.h"
#include "aclnnop/aclnn_hardtanh.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_softshrink.h"
#include "aclnnop/aclnn_threshold.h"
#include "ops/activation/activation.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::activation {
namespace {

using elementwise::ConvertScalar;
using elementwise::MapTo;

Status PlanRelu(PlanBuilder& plan, const View& self, const View& out) {
  const int64_t most = self.dtype == DType::kInt64 ? INT64_MAX : INT32_MAX;
  return MapTo(plan, self.dtype, Opcode::kClamp, self, out,
               {Scalar::Integer(0), {Scalar::Kind::kInteger, most, HUGE_VAL}});
}

Status PlanLeakyRelu(PlanBuilder& plan, const View& self, const Scalar& slope, const View& out) {
  Program p(self.dtype, ComputeTypeOf(self.dtype, {slope.real}));
  return plan.Map(p, Apply(Opcode::kLeakyRelu, {p.Load(self)}, {slope}), out);
}

Status PlanThreshold(PlanBuilder& plan, const View& self, ScalarArgument limit,
                     ScalarArgument value, const View& out) {
  if (kIntegerTypes.Contains(self.dtype)) FOOTHILL_TRY(ConvertScalar(self.dtype, &limit));
  FOOTHILL_TRY(ConvertScalar(self.dtype, &value));
  return MapTo(plan, self.dtype, Opcode::kThreshold, self, out, {limit, value});
}

// Unlike Clamp, it converts the bounds to the dtype of self.
Status PlanHardtanh(PlanBuilder& plan, const View& self, ScalarArgument low, ScalarArgument high,
                    const View& out) {
  for (ScalarArgument* bound : {&low, &high}) {
    if (self.dtype == DType::kUint8 && bound->real <= -1) {
      return Invalid(bound->name, " is ", bound->real, "; expected at least 0, since ", self.name,
                     " is UINT8");
    }
    FOOTHILL_TRY(ConvertScalar(self.dtype, bound));
  }
  if (std::isnan(low.real) || std::isnan(high.real))
    return MapTo(plan, self.dtype, Opcode::kAffine, self, out, {Scalar::Real(kNaN), kNoShift});
  return MapTo(plan, self.dtype, Opcode::kClamp, self, out, {low, high});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnRelu, In(self, kArithmeticTypes), Out(out, kNumberTypes)) {
  return PlanRelu(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceRelu, InOut(selfRef, kArithmeticTypes)) {
  return PlanRelu(plan, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnLeakyRelu, In(self, kRealTypes), Scalar(negativeSlope),
                  Out(out, kNumberTypes)) {
  return PlanLeakyRelu(plan, self, negativeSlope, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLeakyRelu, InOut(selfRef, kRealTypes), Scalar(negativeSlope)) {
  return PlanLeakyRelu(plan, selfRef, negativeSlope, selfRef);
}

FOOTHILL_OPERATOR(aclnnThreshold, In(self, kArithmeticTypes), Scalar(threshold), Scalar(value),
                  Out(out, kNumberTypes)) {
  return PlanThreshold(plan, self, threshold, value, out);
}

FOOTHILL_OPERATOR(aclnnInplaceThreshold, InOut(selfRef, kArithmeticTypes), Scalar(threshold),
                  Scalar(value)) {
  return PlanThreshold(plan, selfRef, threshold, value, selfRef);
}

FOOTHILL_OPERATOR(aclnnHardtanh, In(self, kArithmeticTypes), Scalar(minVal), Scalar(maxVal),
                  Out(out, kNumberTypes)) {
  return PlanHardtanh(plan, self, minVal, maxVal, out);
}

FOOTHILL_OPERATOR(aclnnInplaceHardtanh, InOut(selfRef, kArithmeticTypes), Scalar(minVal),
                  Scalar(maxVal)) {
  return PlanHardtanh(plan, selfRef, minVal, maxVal, selfRef);
}

FOOTHILL_OPERATOR(aclnnHardsigmoid, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return elementwise::MapToReal(plan, Opcode::kHardsigmoid, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceHardsigmoid, InOut(selfRef, kRealTypes)) {
  return elementwise::MapToReal(plan, Opcode::kHardsigmoid, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnHardswish, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return elementwise::MapToReal(plan, Opcode::kHardswish, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceHardswish, InOut(selfRef, kRealTypes)) {
  return elementwise::MapToReal(plan, Opcode::kHardswish, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnHardshrink, In(self, kRealTypes), Scalar(lambd), Out(out, kNumberTypes)) {
  Program p(self.dtype);
  // With a load for each input, the program is a single opcode.
  return plan.Map(p, WhereIn(p.Load(self), BeyondLambda(lambd, self.dtype), p.Load(self)), out);
}

FOOTHILL_OPERATOR(aclnnSoftshrink, In(self, kRealTypes), Scalar(lambd), Out(out, kNumberTypes)) {
  const double rounded = lambd.RoundedTo(self.dtype);
  if (lambd.real < 0 || !std::isfinite(rounded)) {
    return Invalid("lambd is ", lambd.real, "; expected a number from 0 to the largest of ",
                   self.dtype);
  }
  return MapTo(plan, self.dtype, Opcode::kSoftshrink, self, out, {Scalar::Real(rounded)});
}

}  // namespace foothill::activation
