#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {

DType RealResultFor(const View& out, DType tensors) {
  const bool widens = !kRealTypes.Contains(tensors) && out.dtype == DType::kDouble;
  return widens ? DType::kDouble : RealResultType(tensors);
}

DType ResultFor(const View& out, DType tensors, const Scalar& scalar) {
  return scalar.kind == Scalar::Kind::kReal ? RealResultFor(out, tensors)
                                            : ResultType(tensors, scalar);
}

Status MapToReal(PlanBuilder& plan, Opcode opcode, const View& self, const View& out,
                 std::initializer_list<Scalar> constants) {
  return MapTo(plan, RealResultFor(out, self.dtype), opcode, self, out, constants);
}

Status MapTo(PlanBuilder& plan, DType result, Opcode opcode, const View& self, const View& out,
             std::initializer_list<Scalar> constants) {
  Program p(result);
  return plan.Map(p, Apply(opcode, {p.Load(self)}, constants), out);
}

Status FillLike(PlanBuilder& plan, const View& self, const Scalar& value, const View& out) {
  FOOTHILL_TRY(CheckSameShape(out, self));
  plan.Add(Fill{value}, {}, {out});
  return {};
}

std::pair<int64_t, int64_t> RangeOf(DType dtype) {
  if (dtype == DType::kBool) return {0, 1};
  if (dtype == DType::kUint8) return {0, UINT8_MAX};
  const int64_t high = INT64_MAX >> (64 - 8 * SizeOf(dtype));
  return {-high - 1, high};
}

Status ConvertInput(PlanBuilder& plan, DType dtype, View* input) {
  const bool rounds = SizeOf(dtype) == 2 && KindOf(dtype) > KindOf(input->dtype);
  const bool narrows = PromoteTypes(dtype, input->dtype) != dtype;
  return rounds || narrows ? plan.AddCopy(*input, dtype, input) : Status();
}

Status ConvertScalar(DType dtype, ScalarArgument* scalar) {
  scalar->real = scalar->RoundedTo(dtype);
  if (!kIntegerTypes.Contains(dtype)) return {};

  const auto [low, high] = RangeOf(dtype);
  bool fits = true;
  if (scalar->kind == Scalar::Kind::kReal) {
    fits = scalar->real >= -0x1p63 && scalar->real < 0x1p63;
    scalar->integer = fits ? static_cast<int64_t>(scalar->real) : 0;
  } else if (dtype == DType::kUint8 && scalar->integer < 0 && scalar->integer >= -high) {
    scalar->integer += high + 1;
  }
  if (fits && scalar->integer >= low && scalar->integer <= high) return {};
  return Invalid(scalar->name, " is ", scalar->real, "; expected a value in the range ", low, "..",
                 high, ", since the result is ", dtype);
}

}  // namespace foothill::elementwise
