#include "ops/elementwise/pairs.h"

#include <array>

namespace foothill::elementwise {

DType ResultOfPair(const Operand& a, const Operand& b, const View& out) {
  if (a.view == nullptr) return ResultFor(out, b.view->dtype, *a.scalar);
  if (b.view == nullptr) return ResultFor(out, a.view->dtype, *b.scalar);
  return ResultType(*a.view, *b.view);
}

Status CheckNotBothBool(DType result, const Operand& a, const Operand& b) {
  if (result != DType::kBool) return {};
  const auto name = [](const Operand& x) {
    return x.view != nullptr ? x.view->name : x.scalar->name;
  };
  return Invalid(name(a), " and ", name(b),
                 " both have dtype BOOL; expected a number for one of them");
}

Value LoadOperand(Program& program, const Operand& operand) {
  return operand.view != nullptr ? program.Load(*operand.view) : program.Hold(*operand.scalar);
}

Scalar ConvertedTo(DType dtype, const Scalar& scalar) {
  if (kRealTypes.Contains(dtype)) return Scalar::Real(scalar.RoundedTo(dtype));
  if (dtype == DType::kUint8) return Scalar::Integer(scalar.integer & UINT8_MAX);
  const int64_t spare_bits = 64 - 8 * SizeOf(dtype);
  return Scalar::Integer(scalar.integer << spare_bits >> spare_bits);
}

Status MapConverted(PlanBuilder& plan, DType result, Opcode opcode, const Operand& a,
                    const Operand& b, const View& out, std::initializer_list<Scalar> constants) {
  View first = a.view != nullptr ? *a.view : kAbsent;
  View second = b.view != nullptr ? *b.view : kAbsent;
  if (first.Given()) FOOTHILL_TRY(ConvertInput(plan, result, &first));
  if (second.Given()) FOOTHILL_TRY(ConvertInput(plan, result, &second));
  Program p(result);
  const Value x = first.Given() ? p.Load(first) : ConvertedTo(result, *a.scalar);
  const Value y = second.Given() ? p.Load(second) : ConvertedTo(result, *b.scalar);
  return plan.Map(p, Apply(opcode, {x, y}, constants), out);
}

Status AddBroadcastTemporary(PlanBuilder& plan, DType dtype, const View& a, const View& b,
                             View* temporary) {
  Shape shape;
  FOOTHILL_TRY(BroadcastShape(std::array{a, b}, &shape));
  return plan.AddTemporary(a.name, dtype, shape, temporary);
}

}  // namespace foothill::elementwise
