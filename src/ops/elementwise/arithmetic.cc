#include <cmath>

#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_neg.h"
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "aclnnop/aclnn_sign.h"
#include "aclnnop/aclnn_sub.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

// Gives sign * alpha. A real alpha may scale a whole result if it is whole itself.
Status SignedAlpha(DType result, int sign, NamedScalar alpha, Scalar* factor) {
  if (!kRealTypes.Contains(result) && alpha.kind == Scalar::Kind::kReal) {
    if (alpha.real != std::trunc(alpha.real)) {
      return Invalid("alpha is ", alpha.real, "; expected a whole number, since the result is ",
                     result);
    }
    FOOTHILL_TRY(ConvertScalar(DType::kInt64, &alpha));
  }
  if (result == DType::kBool) alpha.integer = alpha.integer != 0 ? 1 : 0;
  *factor = {alpha.kind, static_cast<int64_t>(static_cast<uint64_t>(alpha.integer) * sign),
             alpha.real * sign};
  return {};
}

template <int kSign>
Status PlanSum(Plan& plan, const Operands& x) {
  const DType result = ResultType(x.self, x.other);
  math::Plus plus;
  FOOTHILL_TRY(SignedAlpha(result, kSign, x.scalars[0], &plus.alpha));
  return AddMap(plan, plus, result, x.self, &x.other, x.out,
                ComputeTypeOf(result, {plus.alpha.real}));
}

template <int kSign>
Status PlanShift(Plan& plan, const Operands& x) {
  const Scalar& other = x.scalars[0];
  const DType result = ResultType(x.self.dtype, other);
  math::Affine affine;
  Scalar& shift = affine.shift;
  FOOTHILL_TRY(SignedAlpha(result, kSign, x.scalars[1], &shift));
  shift.integer = static_cast<int64_t>(static_cast<uint64_t>(shift.integer) * other.integer);
  const double half = shift.real / 2 * other.real;
  shift.real *= other.real;
  if (result == DType::kDouble && std::isinf(shift.real) && std::isfinite(half)) {
    // The sum may fit although the shift does not, so half of it is computed first.
    const math::Affine halved{{}, Scalar::Real(0.5), Scalar::Real(half)};
    FOOTHILL_TRY(AddMap(plan, halved, result, x.self, nullptr, x.out));
    return AddMap(plan, math::Affine{{}, Scalar::Real(2)}, result, x.out, nullptr, x.out);
  }
  return AddMap(plan, affine, result, x.self, nullptr, x.out, ComputeTypeOf(result, {shift.real}));
}

Status PlanProduct(Plan& plan, const Operands& x) {
  return AddMap(plan, math::Times(), ResultType(x.self, x.other), x.self, &x.other, x.out);
}

Status PlanScale(Plan& plan, const Operands& x) {
  const Scalar& scale = x.scalars[0];
  const DType result = ResultType(x.self.dtype, scale);
  return AddMap(plan, math::Affine{{}, scale}, result, x.self, nullptr, x.out,
                ComputeTypeOf(result, {scale.real}));
}

Status PlanQuotient(Plan& plan, const Operands& x) {
  return AddMap(plan, math::Over(), RealResultType(ResultType(x.self, x.other)), x.self, &x.other,
                x.out);
}

Status PlanOverScalar(Plan& plan, const Operands& x) {
  return AddRealMap(plan, math::OverConstant{{}, x.scalars[0].real}, x, {x.scalars[0].real});
}

template <class Functor>
Status PlanAlike(Plan& plan, const Operands& x) {
  return AddMap(plan, Functor(), x.self.dtype, x.self, nullptr, x.out);
}

Status PlanNeg(Plan& plan, const Operands& x) {
  return AddMap(plan, math::Affine{{}, Scalar::Integer(-1)}, x.self.dtype, x.self, nullptr, x.out);
}

DType WideTypeOf(DType dtype) {
  return kRealTypes.Contains(dtype) ? DType::kDouble : DType::kInt64;
}

Status PlanPower(Plan& plan, const Operands& x) {
  const DType result = ResultType(x.self, x.other);
  View exponent = x.other;
  if (kIntegerTypes.Contains(result)) FOOTHILL_TRY(ConvertInput(plan, result, &exponent));
  const math::Power power{{}, result == DType::kDouble};
  return AddMap(plan, power, result, x.self, &exponent, x.out, WideTypeOf(result));
}

Status PlanPowerOfScalar(Plan& plan, const Operands& x) {
  const View& exponent = x.self;
  NamedScalar base = x.scalars[0];
  const DType result = ResultType(exponent.dtype, base);
  if (result == DType::kBool) {
    return Invalid("self and exponent both have dtype BOOL; expected a number for one of them");
  }
  if (kIntegerTypes.Contains(result)) FOOTHILL_TRY(ConvertScalar(result, &base));
  const math::Power power{{}, result == DType::kDouble || x.out.dtype == DType::kDouble};
  return AddMap(plan, math::PowerOf{{}, power, base}, result, exponent, nullptr, x.out,
                WideTypeOf(result));
}

}  // namespace
}  // namespace foothill::elementwise

using namespace foothill;
using namespace foothill::elementwise;

aclnnStatus aclnnAddGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnAdd",
                     {In("self", self, kNumberTypes), In("other", other, kNumberTypes),
                      Out("out", out, kNumberTypes)},
                     {{"alpha", alpha}}, workspaceSize, executor, PlanSum<1>);
}
FOOTHILL_OPERATOR(aclnnAdd, kNumberTypes)

aclnnStatus aclnnInplaceAddGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            const aclScalar* alpha, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceAdd",
                     {InOut("selfRef", selfRef, kNumberTypes), In("other", other, kNumberTypes)},
                     {{"alpha", alpha}}, workspaceSize, executor, PlanSum<1>);
}
FOOTHILL_OPERATOR(aclnnInplaceAdd, kNumberTypes)

aclnnStatus aclnnInplaceAddsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             const aclScalar* alpha, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceAdds", {InOut("selfRef", selfRef, kNumberTypes)},
                     {{"other", other}, {"alpha", alpha}}, workspaceSize, executor, PlanShift<1>);
}
FOOTHILL_OPERATOR(aclnnInplaceAdds, kNumberTypes)

aclnnStatus aclnnSubGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                     const aclScalar* alpha, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnSub",
                     {In("self", self, kArithmeticTypes), In("other", other, kArithmeticTypes),
                      Out("out", out, kNumberTypes)},
                     {{"alpha", alpha}}, workspaceSize, executor, PlanSum<-1>);
}
FOOTHILL_OPERATOR(aclnnSub, kArithmeticTypes)

aclnnStatus aclnnInplaceSubGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            const aclScalar* alpha, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return Elementwise(
      "aclnnInplaceSub",
      {InOut("selfRef", selfRef, kArithmeticTypes), In("other", other, kArithmeticTypes)},
      {{"alpha", alpha}}, workspaceSize, executor, PlanSum<-1>);
}
FOOTHILL_OPERATOR(aclnnInplaceSub, kArithmeticTypes)

aclnnStatus aclnnInplaceSubsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             const aclScalar* alpha, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceSubs", {InOut("selfRef", selfRef, kArithmeticTypes)},
                     {{"other", other}, {"alpha", alpha}}, workspaceSize, executor, PlanShift<-1>);
}
FOOTHILL_OPERATOR(aclnnInplaceSubs, kArithmeticTypes)

aclnnStatus aclnnMulGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnMul",
                     {In("self", self, kNumberTypes), In("other", other, kNumberTypes),
                      Out("out", out, kNumberTypes)},
                     {}, workspaceSize, executor, PlanProduct);
}
FOOTHILL_OPERATOR(aclnnMul, kNumberTypes)

aclnnStatus aclnnInplaceMulGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceMul",
                     {InOut("selfRef", selfRef, kNumberTypes), In("other", other, kNumberTypes)},
                     {}, workspaceSize, executor, PlanProduct);
}
FOOTHILL_OPERATOR(aclnnInplaceMul, kNumberTypes)

aclnnStatus aclnnMulsGetWorkspaceSize(const aclTensor* self, const aclScalar* other, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnMuls", {In("self", self, kNumberTypes), Out("out", out, kNumberTypes)},
                     {{"other", other}}, workspaceSize, executor, PlanScale);
}
FOOTHILL_OPERATOR(aclnnMuls, kNumberTypes)

aclnnStatus aclnnInplaceMulsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceMuls", {InOut("selfRef", selfRef, kNumberTypes)},
                     {{"other", other}}, workspaceSize, executor, PlanScale);
}
FOOTHILL_OPERATOR(aclnnInplaceMuls, kNumberTypes)

aclnnStatus aclnnDivGetWorkspaceSize(const aclTensor* self, const aclTensor* other, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnDiv",
                     {In("self", self, kNumberTypes), In("other", other, kNumberTypes),
                      Out("out", out, kNumberTypes)},
                     {}, workspaceSize, executor, PlanQuotient);
}
FOOTHILL_OPERATOR(aclnnDiv, kNumberTypes)

aclnnStatus aclnnInplaceDivGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceDiv",
                     {InOut("selfRef", selfRef, kRealTypes), In("other", other, kNumberTypes)}, {},
                     workspaceSize, executor, PlanQuotient);
}
FOOTHILL_OPERATOR(aclnnInplaceDiv, kRealTypes)

aclnnStatus aclnnInplaceDivsGetWorkspaceSize(aclTensor* selfRef, const aclScalar* other,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceDivs", {InOut("selfRef", selfRef, kRealTypes)},
                     {{"other", other}}, workspaceSize, executor, PlanOverScalar);
}
FOOTHILL_OPERATOR(aclnnInplaceDivs, kRealTypes)

FOOTHILL_UNARY(aclnnAbs, kArithmeticTypes, PlanAlike<math::Magnitude>)
FOOTHILL_UNARY(aclnnNeg, kArithmeticTypes, PlanNeg)
FOOTHILL_UNARY(aclnnSign, kNumberTypes, PlanAlike<math::Signum>)

aclnnStatus aclnnPowScalarTensorGetWorkspaceSize(const aclScalar* self, const aclTensor* exponent,
                                                 aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return Elementwise("aclnnPowScalarTensor",
                     {In("exponent", exponent, kNumberTypes), Out("out", out, kNumberTypes)},
                     {{"self", self}}, workspaceSize, executor, PlanPowerOfScalar);
}
FOOTHILL_OPERATOR(aclnnPowScalarTensor, kNumberTypes)

aclnnStatus aclnnInplacePowTensorTensorGetWorkspaceSize(aclTensor* selfRef,
                                                        const aclTensor* exponent,
                                                        uint64_t* workspaceSize,
                                                        aclOpExecutor** executor) {
  return Elementwise(
      "aclnnInplacePowTensorTensor",
      {InOut("selfRef", selfRef, kArithmeticTypes), In("exponent", exponent, kNumberTypes)}, {},
      workspaceSize, executor, PlanPower);
}
FOOTHILL_OPERATOR(aclnnInplacePowTensorTensor, kArithmeticTypes)
