#include <cmath>

#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_pow_tensor_tensor.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

DType WideTypeOf(DType dtype) {
  return kRealTypes.Contains(dtype) ? DType::kDouble : DType::kInt64;
}

int64_t WrappedTo(DType dtype, int64_t integer) {
  if (dtype == DType::kUint8) return integer & UINT8_MAX;
  const int64_t spare_bits = 64 - 8 * SizeOf(dtype);
  return integer << spare_bits >> spare_bits;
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

}  // namespace

FOOTHILL_OPERATOR(aclnnPowTensorScalar, In(self, kNumberTypes), Scalar(exponent),
                  Out(out, kNumberTypes)) {
  const DType result = ResultFor(out, self.dtype, exponent);
  if (kRealTypes.Contains(result)) return PlanRealPower(plan, result, self, exponent.real, out);
  if (exponent.integer < 0) {
    return Invalid("exponent is ", exponent.integer, "; expected at least 0, since the result is ",
                   result);
  }
  return MapTo(plan, result, Opcode::kIntegerPow, self, out, {exponent});
}

FOOTHILL_OPERATOR(aclnnPowScalarTensor, Scalar(self), In(exponent, kNumberTypes),
                  Out(out, kNumberTypes)) {
  Scalar base = self;
  const DType result = ResultType(exponent.dtype, base);
  if (result == DType::kBool) {
    return Invalid("self and exponent both have dtype BOOL; expected a number for one of them");
  }
  if (kIntegerTypes.Contains(result)) base.integer = WrappedTo(result, base.integer);
  const Scalar for_double = Scalar::Bool(result == DType::kDouble || out.dtype == DType::kDouble);
  Program p(result, WideTypeOf(result));
  return plan.Map(p, Apply(Opcode::kScalarPow, {p.Load(exponent)}, {for_double, base}), out);
}

FOOTHILL_OPERATOR(aclnnInplacePowTensorTensor, InOut(selfRef, kArithmeticTypes),
                  In(exponent, kNumberTypes)) {
  const DType result = ResultType(selfRef, exponent);
  View y = exponent;
  if (kIntegerTypes.Contains(result)) FOOTHILL_TRY(ConvertInput(plan, result, &y));
  Program p(result, WideTypeOf(result));
  return plan.Map(
      p,
      Apply(Opcode::kPow, {p.Load(selfRef), p.Load(y)}, {Scalar::Bool(result == DType::kDouble)}),
      selfRef);
}

}  // namespace foothill::elementwise
