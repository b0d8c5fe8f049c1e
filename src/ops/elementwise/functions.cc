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

template <class Functor>
Status PlanReal(Plan& plan, const Operands& x) {
  return AddRealMap(plan, Functor(), x);
}

Status PlanCos(Plan& plan, const Operands& x) {
  return AddRealMap(plan, math::Sinusoid{{}, true}, x);
}

Status PlanLeakyRelu(Plan& plan, const Operands& x) {
  return AddRealMap(plan, math::LeakyRelu{{}, x.scalars[0].real}, x, {x.scalars[0].real});
}

// a b, for finite factors other than 0, with a fraction from 1 to 2.
math::Scaled<double> ScaledProduct(double a, double b) {
  const double product = std::scalbn(a, -std::ilogb(a)) * std::scalbn(b, -std::ilogb(b));
  const int carry = std::ilogb(product);
  return {std::scalbn(product, -carry), static_cast<double>(std::ilogb(a) + std::ilogb(b) + carry)};
}

Status PlanElu(Plan& plan, const Operands& x) {
  const double alpha = x.scalars[0].real;
  const double scale = x.scalars[1].real;
  const double input_scale = x.scalars[2].real;
  math::Elu elu{{}, scale, scale * alpha, input_scale};
  const auto is_factor = [](double value) { return std::isfinite(value) && value != 0; };
  if (is_factor(alpha) && is_factor(scale) && is_factor(input_scale)) {
    const double size = std::fabs(elu.negative_scale);
    const bool magnifies_underflow = std::fabs(input_scale) != 1 && size > 2;
    const bool shrinks_overflow = input_scale < 0 && size < 1;
    elu.rescales = !std::isnormal(size) || magnifies_underflow || shrinks_overflow;
    elu.negative = ScaledProduct(alpha, scale);
    elu.input = ScaledProduct(input_scale, 1);
  }
  return AddRealMap(plan, elu, x, {alpha, scale, elu.negative_scale, input_scale});
}

Status PlanSoftplus(Plan& plan, const Operands& x) {
  const double beta = x.scalars[0].real;
  const double threshold = std::fmin(x.scalars[1].real, math::Softplus::kHighestThreshold);
  return AddRealMap(plan, math::Softplus{{}, beta, threshold}, x, {beta, threshold});
}

}  // namespace
}  // namespace foothill::elementwise

using namespace foothill;
using namespace foothill::elementwise;

FOOTHILL_UNARY(aclnnSqrt, kNumberTypes, PlanReal<math::SquareRoot>)
FOOTHILL_UNARY(aclnnExp, kNumberTypes, PlanReal<math::NaturalExp>)
FOOTHILL_INPLACE_UNARY(aclnnInplaceExp, kRealTypes, PlanReal<math::NaturalExp>)
FOOTHILL_UNARY(aclnnLog, kNumberTypes, PlanReal<math::NaturalLog>)
FOOTHILL_UNARY(aclnnSin, kNumberTypes, PlanReal<math::Sinusoid>)
FOOTHILL_INPLACE_UNARY(aclnnInplaceSin, kRealTypes, PlanReal<math::Sinusoid>)
FOOTHILL_UNARY(aclnnCos, kNumberTypes, PlanCos)
FOOTHILL_INPLACE_UNARY(aclnnInplaceCos, kRealTypes, PlanCos)
FOOTHILL_UNARY(aclnnTanh, kNumberTypes, PlanReal<math::Tanh>)
FOOTHILL_UNARY(aclnnSigmoid, kNumberTypes, PlanReal<math::Sigmoid>)
FOOTHILL_UNARY(aclnnSilu, kRealTypes, PlanReal<math::Silu>)
FOOTHILL_UNARY(aclnnGelu, kRealTypes, PlanReal<math::Gelu>)
FOOTHILL_UNARY(aclnnHardsigmoid, kRealTypes, PlanReal<math::Hardsigmoid>)
FOOTHILL_UNARY(aclnnHardswish, kRealTypes, PlanReal<math::Hardswish>)

aclnnStatus aclnnLeakyReluGetWorkspaceSize(const aclTensor* self, const aclScalar* negativeSlope,
                                           aclTensor* out, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  return Elementwise("aclnnLeakyRelu",
                     {In("self", self, kRealTypes), Out("out", out, kNumberTypes)},
                     {{"negativeSlope", negativeSlope}}, workspaceSize, executor, PlanLeakyRelu);
}
FOOTHILL_OPERATOR(aclnnLeakyRelu, kRealTypes)

aclnnStatus aclnnEluGetWorkspaceSize(const aclTensor* self, const aclScalar* alpha,
                                     const aclScalar* scale, const aclScalar* inputScale,
                                     aclTensor* out, uint64_t* workspaceSize,
                                     aclOpExecutor** executor) {
  return Elementwise("aclnnElu", {In("self", self, kRealTypes), Out("out", out, kNumberTypes)},
                     {{"alpha", alpha}, {"scale", scale}, {"inputScale", inputScale}},
                     workspaceSize, executor, PlanElu);
}
FOOTHILL_OPERATOR(aclnnElu, kRealTypes)

aclnnStatus aclnnSoftplusGetWorkspaceSize(const aclTensor* self, const aclScalar* beta,
                                          const aclScalar* threshold, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnSoftplus", {In("self", self, kRealTypes), Out("out", out, kNumberTypes)},
                     {{"beta", beta}, {"threshold", threshold}}, workspaceSize, executor,
                     PlanSoftplus);
}
FOOTHILL_OPERATOR(aclnnSoftplus, kRealTypes)
