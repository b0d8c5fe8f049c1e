#include "plan/promotion.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "plan/checks.h"
#include "plan/complex.h"

namespace foothill {

Scalar::Kind KindOf(DType dtype) {
  if (dtype == DType::kBool) return Scalar::Kind::kBool;
  return kIntegerTypes.Contains(dtype) ? Scalar::Kind::kInteger : Scalar::Kind::kReal;
}

DType PromoteTypes(DType a, DType b) {
  if (a == b) return a;
  if (AnyComplex(a, b)) return ComplexTypeOf(PromoteTypes(PartTypeOf(a), PartTypeOf(b)));
  if (KindOf(a) != KindOf(b)) return KindOf(a) > KindOf(b) ? a : b;
  if (SizeOf(a) != SizeOf(b)) return SizeOf(a) > SizeOf(b) ? a : b;
  return KindOf(a) == Scalar::Kind::kReal ? DType::kFloat : DType::kInt16;
}

DType ResultType(std::span<const View> views) {
  DType with_axes = DType::kBool;
  DType without = DType::kBool;
  for (const View& view : views) {
    DType& group = view.shape.rank > 0 ? with_axes : without;
    if (view.Given()) group = PromoteTypes(group, view.dtype);
  }
  const DType result = KindOf(without) > KindOf(with_axes) ? without : with_axes;
  return IsComplex(without) ? ComplexTypeOf(result) : result;
}

DType ResultType(const View& a, const View& b) {
  return a.dtype == b.dtype ? a.dtype : ResultType(std::array{a, b});
}

DType ResultType(DType tensors, const Scalar& scalar) {
  if (scalar.kind <= KindOf(tensors)) return tensors;
  return scalar.kind == Scalar::Kind::kReal ? DType::kFloat : DType::kInt64;
}

DType RealResultType(DType dtype) { return kRealTypes.Contains(dtype) ? dtype : DType::kFloat; }

DType ComputeTypeOf(DType dtype, std::initializer_list<double> scalars) {
  const auto is_lost = [](double scalar) {
    const auto narrow = static_cast<float>(scalar);
    return std::isfinite(scalar) && !std::isnormal(narrow) && narrow != scalar;
  };
  const bool widens = kFloatTypes.Contains(dtype) && std::ranges::any_of(scalars, is_lost);
  return widens ? DType::kDouble : ComputeTypeOf(dtype);
}

Status CheckCanStore(DType result, const View& out) {
  if (IsComplex(result) && !IsComplex(out)) {
    return Invalid(out.name, " has dtype ", out.dtype, "; expected one of ", kComplexTypes,
                   ", since the result is ", result);
  }
  if (KindOf(out.dtype) >= KindOf(result)) return {};
  return Invalid(out.name, " has dtype ", out.dtype, "; expected one of ",
                 kRealTypes.Contains(result) ? kRealTypes : kRealTypes | kIntegerTypes,
                 ", since the result is ", result);
}

}  // namespace foothill
