#include "ops/elementwise/elementwise.h"

#include <algorithm>
#include <cmath>

#include "api/arguments.h"

namespace foothill::elementwise {

aclnnStatus Elementwise(const char* name, std::initializer_list<Parameter> tensors,
                        std::initializer_list<ScalarParameter> scalars, uint64_t* workspace_size,
                        aclOpExecutor** executor, PlanFunction planner) {
  const auto plan_from = [&](Plan& plan, std::span<const Argument> views) {
    const bool in_place = tensors.begin()->access == Access::kReadWrite;
    const size_t last = tensors.size() - 1;
    Operands operands{views[0], views[in_place ? last : last - 1], views[in_place ? 0 : last], {}};
    NamedScalar* next = operands.scalars.data();
    for (const ScalarParameter& parameter : scalars) {
      NamedScalar& number = *next++;
      if (parameter.optional && parameter.scalar == nullptr) continue;
      FOOTHILL_TRY(ReadScalar(parameter.name, parameter.scalar, &number));
      number.name = parameter.name;
      // The payload of a NaN might be rounded away when a 16-bit result is stored.
      if (std::isnan(number.real)) number.real = math::kNaN;
    }
    return planner(plan, operands);
  };
  return PlanOperator(name, tensors, workspace_size, executor, std::cref(plan_from));
}

DType ComputeTypeOf(DType dtype) {
  if (SizeOf(dtype) == 8) return dtype;
  return kFloatTypes.Contains(dtype) ? DType::kFloat : DType::kInt32;
}

DType ComputeTypeOf(DType dtype, std::initializer_list<double> scalars) {
  const auto is_lost = [](double scalar) {
    const auto narrow = static_cast<float>(scalar);
    return std::isfinite(scalar) && !std::isnormal(narrow) && narrow != scalar;
  };
  const bool widens = kFloatTypes.Contains(dtype) && std::ranges::any_of(scalars, is_lost);
  return widens ? DType::kDouble : ComputeTypeOf(dtype);
}

Status AddMap(Plan& plan, const Map::Functor& functor, DType result, const View& input,
              const View* second, const View& out, std::optional<DType> compute_type) {
  FOOTHILL_TRY(second != nullptr ? CheckBroadcast(input, *second, out)
                                 : CheckSameShape(out, input));
  FOOTHILL_TRY(CheckCanStore(result, out));
  const Map map{functor, compute_type.value_or(ComputeTypeOf(result))};
  std::vector<View> inputs =
      second != nullptr ? std::vector{input.BroadcastTo(out.shape), second->BroadcastTo(out.shape)}
                        : std::vector{input};
  // A narrow whole result wraps around in its own dtype, which another output would show.
  const bool compares = std::holds_alternative<math::Equals>(functor) ||
                        std::holds_alternative<math::Exceeds>(functor);
  if (out.dtype == result || result == map.compute_type || kRealTypes.Contains(result) ||
      compares) {
    plan.Add(map, std::move(inputs), {out});
    return {};
  }
  View wrapped;
  FOOTHILL_TRY(plan.AddTemporary(out.name, result, out.shape, &wrapped));
  plan.Add(map, std::move(inputs), {wrapped});
  plan.Add(Copy{}, {wrapped}, {out});
  return {};
}

Status AddRealMap(Plan& plan, const Map::Functor& functor, const Operands& operands,
                  std::initializer_list<double> scalars) {
  const DType result = RealResultType(operands.self.dtype);
  return AddMap(plan, functor, result, operands.self, nullptr, operands.out,
                ComputeTypeOf(result, scalars));
}

Status ConvertInput(Plan& plan, DType dtype, View* input) {
  const bool rounds = SizeOf(dtype) == 2 && KindOf(dtype) > KindOf(input->dtype);
  const bool narrows = PromoteTypes(dtype, input->dtype) != dtype;
  if (!rounds && !narrows) return {};
  const View source = *input;
  FOOTHILL_TRY(plan.AddTemporary(source.name, dtype, source.shape, input));
  plan.Add(Copy{}, {source}, {*input});
  return {};
}

Status ConvertScalar(DType dtype, NamedScalar* scalar) {
  scalar->real = scalar->RoundedTo(dtype);
  if (!kIntegerTypes.Contains(dtype)) return {};

  const int64_t high = dtype == DType::kUint8 ? UINT8_MAX : INT64_MAX >> (64 - 8 * SizeOf(dtype));
  const int64_t low = dtype == DType::kUint8 ? 0 : -high - 1;
  bool fits = true;
  if (scalar->kind == Scalar::Kind::kReal) {
    fits = scalar->real >= -0x1p63 && scalar->real < 0x1p63;
    scalar->integer = fits ? static_cast<int64_t>(scalar->real) : 0;
  }
  if (fits && scalar->integer >= low && scalar->integer <= high) return {};
  return Invalid(scalar->name, " is ", scalar->real, "; expected a value in the range ", low, "..",
                 high, ", since the result is ", dtype);
}

}  // namespace foothill::elementwise
