#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "harness/argument.h"

// How operators promote and round, stated apart from the library's own rules.
namespace foothill::test {

inline int Category(aclDataType dtype) { return dtype == ACL_BOOL ? 0 : IsInteger(dtype) ? 1 : 2; }

// The later one in kWithBool, but for two pairs of which neither holds the other.
inline aclDataType Promoted(aclDataType a, aclDataType b) {
  if (std::ranges::find(kWithBool, a) > std::ranges::find(kWithBool, b)) std::swap(a, b);
  if (a == ACL_UINT8 && b == ACL_INT8) return ACL_INT16;
  return a == ACL_FLOAT16 && b == ACL_BF16 ? ACL_FLOAT : b;
}

// `b` may be a scalar.
inline aclDataType ResultOf(const Argument& a, const Argument& b) {
  if (!b.IsTensor()) {
    if (Category(b.dtype) <= Category(a.dtype)) return a.dtype;
    return IsInteger(b.dtype) ? ACL_INT64 : ACL_FLOAT;
  }
  if (Category(a.dtype) == Category(b.dtype) && (a.rank() == 0) != (b.rank() == 0)) {
    return a.rank() > 0 ? a.dtype : b.dtype;
  }
  return Promoted(a.dtype, b.dtype);
}

inline aclDataType Floating(aclDataType dtype) { return IsInteger(dtype) ? ACL_FLOAT : dtype; }

inline uint64_t Modular(Real integer) { return static_cast<int64_t>(integer); }

inline Real Wrapped(aclDataType dtype, uint64_t bits) {
  return dtype == ACL_BOOL ? static_cast<Real>(bits != 0) : Decode(dtype, &bits);
}

// The value as the dtype holds it: rounded once, or wrapped around.
inline Real RoundedTo(aclDataType dtype, Real value) {
  if (IsInteger(dtype)) return Wrapped(dtype, Modular(value));
  if (std::isnan(value)) return value;
  if (dtype == ACL_DOUBLE) return static_cast<double>(value);
  if (dtype == ACL_FLOAT) return static_cast<float>(value);
  if (value == 0 || std::isinf(value)) return value;
  const DTypeInfo& info = Info(dtype);
  const int last_place = std::max(std::ilogb(value), 1 - info.max_exponent) + 1 - info.digits;
  const Real rounded = std::ldexp(std::rint(std::ldexp(value, -last_place)), last_place);
  return std::ilogb(rounded) > info.max_exponent ? value * kInf : rounded;
}

// The precision in which a result of this dtype is computed.
inline aclDataType Working(aclDataType result) {
  return IsInteger(result) || result == ACL_DOUBLE ? result : ACL_FLOAT;
}

// The elements of a tensor, or a scalar, as they enter a computation of `shape` in `dtype`.
inline std::vector<Real> Entering(const Argument& a, const Shape& shape, aclDataType dtype) {
  auto values = a.IsTensor() ? a.BroadcastTo(shape) : std::vector<Real>(Count(shape), a.value);
  if (a.dtype == dtype && dtype != ACL_BOOL) return values;
  for (Real& value : values)
    value = RoundedTo(dtype, a.dtype == ACL_BOOL ? Real(value != 0) : value);
  return values;
}

// Within `ulps` of the working precision plus `slack`, and then rounded once to the output. With
// neither, it is exact. An exact zero has the right sign.
inline void ExpectNear(Argument& out, int64_t i, aclDataType result, Real right, double ulps = 0,
                       double slack = 0) {
  if (IsInteger(result) || ulps == 0) return out.Expect(i, RoundedTo(out.dtype, right));
  if (right == 0 && slack == 0) return out.Expect(i, right);
  const auto near = static_cast<double>(right);
  double tolerance = ulps * Ulp(Working(result), near) + slack;
  if (std::isinf(out.Found(i)) &&
      std::isinf(RoundedTo(Working(result), std::fabs(right) + tolerance))) {
    return out.Expect(i, std::copysign(kInf, near));
  }
  if (SizeOf(out.dtype) < SizeOf(Working(result))) tolerance += Ulp(out.dtype, near) / 2;
  out.Expect(i, right, tolerance);
}

// Correct rounding, with room for that of the reference.
inline constexpr double kRounded = 0.501;

}  // namespace foothill::test
