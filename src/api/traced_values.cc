#include "api/traced_values.h"

#include <cmath>
#include <nlohmann/json.hpp>

namespace foothill {
namespace {

using Json = nlohmann::json;

// JSON has no number for an infinity or NaN.
Json JsonOf(double real) {
  if (std::isfinite(real)) return real;
  return std::isnan(real) ? "nan" : real > 0 ? "inf" : "-inf";
}

Json JsonOf(const ScalarArgument& scalar) {
  if (scalar.is_complex) return Json::array({JsonOf(scalar.real), JsonOf(scalar.imaginary)});
  if (scalar.kind == Scalar::Kind::kBool) return scalar.integer != 0;
  return scalar.kind == Scalar::Kind::kInteger ? Json(scalar.integer) : JsonOf(scalar.real);
}

Json JsonOf(int64_t integer) { return integer; }
Json JsonOf(uint8_t flag) { return flag != 0; }

template <class Element>
Json JsonOf(const ArrayArgument<Element>& array) {
  Json items = array.Given() ? Json::array() : Json();
  for (const Element& element : array) items.push_back(JsonOf(element));
  return items;
}

// Null for an argument that is not shown.
Json JsonOf(Parameter::Kind kind, const Argument& argument) {
  using Kind = Parameter::Kind;
  switch (kind) {
    case Kind::kScalar:
      return argument.scalar.Given() ? JsonOf(argument.scalar) : Json();
    case Kind::kScalarList:
      return JsonOf(argument.scalars);
    case Kind::kIntArray:
      return JsonOf(argument.integers);
    case Kind::kFloatArray:
      return JsonOf(argument.reals);
    case Kind::kBoolArray:
      return JsonOf(argument.flags);
    case Kind::kText:
      return argument.word.pointer != nullptr
                 ? Json(static_cast<const char*>(argument.word.pointer))
                 : Json();
    case Kind::kInteger:
      return argument.word.integer;
    case Kind::kUnsigned:
      return static_cast<uint64_t>(argument.word.integer);
    case Kind::kReal:
      return JsonOf(argument.word.real);
    case Kind::kBool:
      return argument.word.integer != 0;
    case Kind::kType:
      return Concat(static_cast<DType>(argument.word.integer));
    default:
      return {};
  }
}

}  // namespace

std::string DescribeValues(std::span<const Parameter> parameters, const Argument* arguments) {
  std::string members;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Json value = JsonOf(parameters[i].kind, arguments[i]);
    if (value.is_null()) continue;
    members += Concat('"', parameters[i].name,
                      "\":", value.dump(-1, ' ', false, Json::error_handler_t::replace), ',');
  }
  return members;
}

}  // namespace foothill
