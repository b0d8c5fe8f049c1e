#include <cmath>

#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_elu.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_hardsigmoid.h"
#include "aclnnop/aclnn_hardswish.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_softplus.h"
#include "aclnnop/aclnn_sqrt.h"
#include "aclnnop/aclnn_tanh.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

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

}  // namespace

FOOTHILL_OPERATOR(aclnnSqrt, In(self, kNumberTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  if (IsComplex(self)) return MapComplex(plan, Sqrt, self, out);
  if (IsComplex(out)) {
    // The root of a negative real number is NaN, whatever out can hold.
    ComplexProgram p({self}, out);
    return p.Map(plan, Sqrt(p.Load(self).real));
  }
  return MapToReal(plan, Opcode::kSqrt, self, out);
}

FOOTHILL_OPERATOR(aclnnExp, In(self, kNumberTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  if (AnyComplex(self, out)) return MapComplex(plan, Exp, self, out);
  return MapToReal(plan, Opcode::kExp, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceExp, InOut(selfRef, kRealTypes | kComplexTypes)) {
  if (IsComplex(selfRef)) return MapComplex(plan, Exp, selfRef, selfRef);
  return MapToReal(plan, Opcode::kExp, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnLog, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kLog, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLog, InOut(selfRef, kRealTypes)) {
  return MapToReal(plan, Opcode::kLog, selfRef, selfRef);
}

FOOTHILL_OPERATOR(aclnnSin, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kSinCos, self, out, {Scalar::Bool(false)});
}

FOOTHILL_OPERATOR(aclnnInplaceSin, InOut(selfRef, kRealTypes)) {
  return MapToReal(plan, Opcode::kSinCos, selfRef, selfRef, {Scalar::Bool(false)});
}

FOOTHILL_OPERATOR(aclnnCos, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kSinCos, self, out, {Scalar::Bool(true)});
}

FOOTHILL_OPERATOR(aclnnInplaceCos, InOut(selfRef, kRealTypes)) {
  return MapToReal(plan, Opcode::kSinCos, selfRef, selfRef, {Scalar::Bool(true)});
}

FOOTHILL_OPERATOR(aclnnTanh, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kTanh, self, out);
}

FOOTHILL_OPERATOR(aclnnSigmoid, In(self, kNumberTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kSigmoid, self, out);
}

FOOTHILL_OPERATOR(aclnnSilu, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kSilu, self, out);
}

FOOTHILL_OPERATOR(aclnnGelu, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kGelu, self, out);
}

FOOTHILL_OPERATOR(aclnnHardsigmoid, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kHardsigmoid, self, out);
}

FOOTHILL_OPERATOR(aclnnHardswish, In(self, kRealTypes), Out(out, kNumberTypes)) {
  return MapToReal(plan, Opcode::kHardswish, self, out);
}

FOOTHILL_OPERATOR(aclnnLeakyRelu, In(self, kRealTypes), Scalar(negativeSlope),
                  Out(out, kNumberTypes)) {
  Program p(self.dtype, ComputeTypeOf(self.dtype, {negativeSlope.real}));
  return plan.Map(p, Apply(Opcode::kLeakyRelu, {p.Load(self)}, {negativeSlope}), out);
}

FOOTHILL_OPERATOR(aclnnElu, In(self, kRealTypes), Scalar(alpha), Scalar(scale), Scalar(inputScale),
                  Out(out, kNumberTypes)) {
  const double negative_scale = scale.real * alpha.real;
  const double input_scale = inputScale.real;
  bool rescales = false;
  ScaledFactor negative;
  ScaledFactor input;
  const auto is_factor = [](double value) { return std::isfinite(value) && value != 0; };
  if (is_factor(alpha.real) && is_factor(scale.real) && is_factor(input_scale)) {
    const double size = std::fabs(negative_scale);
    const bool magnifies_underflow = std::fabs(input_scale) != 1 && size > 2;
    const bool shrinks_overflow = input_scale < 0 && size < 1;
    rescales = !std::isnormal(size) || magnifies_underflow || shrinks_overflow;
    negative = ScaledProduct(alpha.real, scale.real);
    input = ScaledProduct(input_scale, 1);
  }
  Program p(self.dtype,
            ComputeTypeOf(self.dtype, {alpha.real, scale.real, negative_scale, input_scale}));
  const Value y = Apply(Opcode::kElu, {p.Load(self)},
                        {scale, Scalar::Real(negative_scale), inputScale, Scalar::Bool(rescales),
                         Scalar::Real(negative.fraction), Scalar::Real(negative.exponent),
                         Scalar::Real(input.fraction), Scalar::Real(input.exponent)});
  return plan.Map(p, y, out);
}

FOOTHILL_OPERATOR(aclnnSoftplus, In(self, kRealTypes), Scalar(beta), Scalar(threshold),
                  Out(out, kNumberTypes)) {
  // From this beta x on, the result rounds to x.
  constexpr double kHighestThreshold = 64;
  const double limit = std::fmin(threshold.real, kHighestThreshold);
  Program p(self.dtype, ComputeTypeOf(self.dtype, {beta.real, limit}));
  return plan.Map(p, Apply(Opcode::kSoftplus, {p.Load(self)}, {beta, Scalar::Real(limit)}), out);
}

}  // namespace foothill::elementwise
