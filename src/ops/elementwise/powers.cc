#include "ops/elementwise/powers.h"

#include <cmath>

#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "plan/complex_functions.h"

namespace foothill::elementwise {
namespace {

DType WideTypeOf(DType dtype) {
  return kRealTypes.Contains(dtype) ? DType::kDouble : DType::kInt64;
}

// x^y for a floating-point result. The common exponents have the formulas that PyTorch gives them.
Status PlanRealPower(PlanBuilder& plan, DType result, const View& x, double y, const View& out) {
  if (y == 0.5) return MapTo(plan, result, Opcode::kSqrt, x, out);
  if (y == -0.5) return MapTo(plan, result, Opcode::kRsqrt, x, out);
  if (y == -1) return MapTo(plan, result, Opcode::kScalarDiv, x, out, {Scalar::Integer(1)});
  const bool is_integer = y == std::trunc(y);
  if (is_integer && y >= -2 && y <= 4)
    return MapTo(plan, result, Opcode::kIntegerPow, x, out, {Scalar::Real(y)});

  // In double, so many roundings do not show in a float.
  constexpr double kMostFactors = 1 << 16;
  const bool for_double = result == DType::kDouble;
  Program p(result, DType::kDouble);
  if (is_integer && !for_double && std::fabs(y) <= kMostFactors)
    return plan.Map(p, Apply(Opcode::kIntegerPow, {p.Load(x)}, {Scalar::Real(y)}), out);
  return plan.Map(p, Apply(Opcode::kPow, {p.Load(x), y}, {Scalar::Bool(for_double)}), out);
}

Status PlanScalarExponent(PlanBuilder& plan, const View& base, const ScalarArgument& exponent,
                          const View& out) {
  const DType result = ResultFor(out, base.dtype, exponent);
  if (kRealTypes.Contains(result)) return PlanRealPower(plan, result, base, exponent.real, out);
  if (exponent.integer < 0) {
    return Invalid(exponent.name, " is ", exponent.integer,
                   "; expected at least 0, since the result is ", result);
  }
  return MapTo(plan, result, Opcode::kIntegerPow, base, out, {exponent});
}

Status PlanScalarBase(PlanBuilder& plan, const ScalarArgument& base, const View& exponent,
                      const View& out) {
  const DType result = ResultType(exponent.dtype, base);
  FOOTHILL_TRY(CheckNotBothBool(result, base, exponent));
  const Scalar x = kIntegerTypes.Contains(result) ? ConvertedTo(result, base) : Scalar(base);
  const Scalar for_double = Scalar::Bool(result == DType::kDouble || out.dtype == DType::kDouble);
  Program p(result, WideTypeOf(result));
  return plan.Map(p, Apply(Opcode::kScalarPow, {p.Load(exponent)}, {for_double, x}), out);
}

Status PlanTensorPower(PlanBuilder& plan, View base, View exponent, const View& out) {
  const DType result = ResultType(base, exponent);
  FOOTHILL_TRY(CheckNotBothBool(result, base, exponent));
  if (kIntegerTypes.Contains(result)) {
    FOOTHILL_TRY(ConvertInput(plan, result, &base));
    FOOTHILL_TRY(ConvertInput(plan, result, &exponent));
  }
  const Scalar for_double = Scalar::Bool(result == DType::kDouble);
  Program p(result, WideTypeOf(result));
  return plan.Map(p, Apply(Opcode::kPow, {p.Load(base), p.Load(exponent)}, {for_double}), out);
}

// The exponents 1, 2 and 3 give products.
Status PlanComplexPower(PlanBuilder& plan, const Operand& base, const Operand& exponent,
                        const View& out) {
  ComplexProgram p({base, exponent}, out);
  const Complex z = p.Load(base);
  const ScalarArgument* scalar = exponent.scalar;
  const double n = scalar != nullptr && scalar->imaginary == 0 ? scalar->real : 0;
  if (n == 1) return p.Map(plan, z);
  if (n == 2) return p.Map(plan, z * z);
  if (n == 3) return p.Map(plan, z * z * z);
  return p.Map(plan, Pow(z, p.Load(exponent)));
}

}  // namespace

Status PlanPower(PlanBuilder& plan, const Operand& base, const Operand& exponent, const View& out) {
  if (AnyComplex(base, exponent, out)) return PlanComplexPower(plan, base, exponent, out);
  if (exponent.view == nullptr) return PlanScalarExponent(plan, *base.view, *exponent.scalar, out);
  if (base.view == nullptr) return PlanScalarBase(plan, *base.scalar, *exponent.view, out);
  return PlanTensorPower(plan, *base.view, *exponent.view, out);
}

FOOTHILL_OPERATOR(aclnnPowTensorScalar, In(self, kNumberTypes | kComplexTypes),
                  Scalar(exponent, kMayBeComplex), Out(out, kNumberTypes | kComplexTypes)) {
  return PlanPower(plan, self, exponent, out);
}

FOOTHILL_OPERATOR(aclnnInplacePowTensorScalar, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  Scalar(exponent, kMayBeComplex)) {
  return PlanPower(plan, selfRef, exponent, selfRef);
}

FOOTHILL_OPERATOR(aclnnPowScalarTensor, Scalar(self, kMayBeComplex),
                  In(exponent, kNumberTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanPower(plan, self, exponent, out);
}

FOOTHILL_OPERATOR(aclnnPowTensorTensor, In(self, kNumberTypes | kComplexTypes),
                  In(exponent, kNumberTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  return PlanPower(plan, self, exponent, out);
}

FOOTHILL_OPERATOR(aclnnInplacePowTensorTensor, InOut(selfRef, kArithmeticTypes | kComplexTypes),
                  In(exponent, kNumberTypes | kComplexTypes)) {
  return PlanPower(plan, selfRef, exponent, selfRef);
}

}  // namespace foothill::elementwise
