// The smooth activations.

#include <cmath>

#include "aclnnop/aclnn_celu.h"
#include "aclnnop/aclnn_elu.h"
#include "aclnnop/aclnn_fast_gelu.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_logsigmoid.h"
#include "aclnnop/aclnn_mish.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_softplus.h"
#include "ops/activation/activation.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::activation {
namespace {

using elementwise::MapToReal;

// A number that may lie outside the range of double, with a fraction from 1 to 2.
struct ScaledFactor {
  double fraction = 1;
  double exponent = 0;
};

// a b, for finite factors other than 0.
ScaledFactor ScaledProduct(double a, double b) {
  const double product = std::scalbn(a, -std::ilogb(a)) * std::scalbn(b, -std::ilogb(b));
  const int carry = std::ilogb(product);
  return {std::scalbn(product, -carry), static_cast<double>(std::ilogb(a) + std::ilogb(b) + carry)};
}

Status PlanElu(PlanBuilder& plan, const View& self, double alpha, double scale, double input_scale,
               const View& out) {
  const double negative_scale = scale * alpha;
  bool rescales = false;
  ScaledFactor negative;
  ScaledFactor input;
  const auto is_factor = [](double value) { return std::isfinite(value) && value != 0; };
  if (is_factor(alpha) && is_factor(scale) && is_factor(input_scale)) {
    const double size = std::fabs(negative_scale);
    const bool magnifies_underflow = std::fabs(input_scale) != 1 && size > 2;
    const bool shrinks_overflow = input_scale < 0 && size < 1;
    rescales = !std::isnormal(size) || magnifies_underflow || shrinks_overflow;
    negative = ScaledProduct(alpha, scale);
    input = ScaledProduct(input_scale, 1);
  }
  Program p(self.dtype, ComputeTypeOf(self.dtype, {alpha, scale, negative_scale, input_scale}));
  const Value y = Apply(
      Opcode::kElu, {p.Load(self)},
      {Scalar::Real(scale), Scalar::Real(negative_scale), Scalar::Real(input_scale),
       Scalar::Bool(rescales), Scalar::Real(negative.fraction), Scalar::Real(negative.exponent),
       Scalar::Real(input.fraction), Scalar::Real(input.exponent)});
  return plan.Map(p, y, out);
}

Status PlanCelu(PlanBuilder& plan, const View& self, double alpha, const View& out) {
  if (alpha == 0) return Invalid("alpha is 0; expected any other number");
  return PlanElu(plan, self, alpha, 1, 1 / alpha, out);
}

Status PlanSoftplus(PlanBuilder& plan, const View& self, double beta, double threshold,
                    const View& out) {
  // From this beta x on, the result rounds to x.
  constexpr double kHighestThreshold = 64;
  const double limit = std::fmin(threshold, kHighestThreshold);
  Program p(self.dtype, ComputeTypeOf(self.dtype, {beta, limit}));
  return plan.Map(
      p, Apply(Opcode::kSoftplus, {p.Load(self)}, {Scalar::Real(beta), Scalar::Real(limit)}), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnSilu, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kSilu, self, out);
}

FOOTHILL_OPERATOR(aclnnGelu, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kGelu, self, out);
}

FOOTHILL_OPERATOR(aclnnFastGelu, In(self, kRealTypes), Out(out, kNumberTypes)) {
  Program p(self.dtype);
  return plan.Map(p, Glu(p.Load(self), p.Load(self), kFastGeluScale), out);
}

FOOTHILL_OPERATOR(aclnnMish, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kMish, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceMish, InOut(selfRef, kRealTypes)) {
  return MapToReal(plan, Opcode::kMish, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnElu, In(self, kRealTypes), Scalar(alpha), Scalar(scale), Scalar(inputScale),
                  Out(out, kNumberTypes)) {
  return PlanElu(plan, self, alpha.real, scale.real, inputScale.real, out);
}

FOOTHILL_OPERATOR(aclnnInplaceElu, InOut(selfRef, kRealTypes), Scalar(alpha), Scalar(scale),
                  Scalar(inputScale)) {
  return PlanElu(plan, selfRef, alpha.real, scale.real, inputScale.real, selfRef);
}

FOOTHILL_OPERATOR(aclnnCelu, In(self, kRealTypes), Scalar(alpha), Out(out, kNumberTypes)) {
  return PlanCelu(plan, self, alpha.real, out);
}

FOOTHILL_OPERATOR(aclnnInplaceCelu, InOut(selfRef, kRealTypes), Scalar(alpha)) {
  return PlanCelu(plan, selfRef, alpha.real, selfRef);
}

FOOTHILL_OPERATOR(aclnnSoftplus, In(self, kRealTypes), Scalar(beta), Scalar(threshold),
                  Out(out, kNumberTypes)) {
  return PlanSoftplus(plan, self, beta.real, threshold.real, out);
}

FOOTHILL_OPERATOR(aclnnLogSigmoid, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return PlanSoftplus(plan, self, -1, HUGE_VAL, out);
}

FOOTHILL_OPERATOR(aclnnLogSigmoidForward, In(self, kRealTypes), Out(out, kNumberTypes),
                  Out(buffer, kRealTypes, kOptional)) {
  return PlanSoftplus(plan, self, -1, HUGE_VAL, out);
}

}  // namespace foothill::activation
