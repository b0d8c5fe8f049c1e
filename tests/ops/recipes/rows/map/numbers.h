#pragma once

#include <algorithm>
#include <cmath>

#include "extremes.h"
#include "recipes/recipe.h"

// How the elementwise operators treat dtypes, stated apart from the library's own rules.
namespace foothill::test::recipes {

inline const DTypes kWithBool = {ACL_BOOL,  ACL_UINT8,   ACL_INT8, ACL_INT16, ACL_INT32,
                                 ACL_INT64, ACL_FLOAT16, ACL_BF16, ACL_FLOAT, ACL_DOUBLE};

inline int Category(aclDataType dtype) { return dtype == ACL_BOOL ? 0 : IsInteger(dtype) ? 1 : 2; }

// The order of kWithBool is that of promotion, but for two pairs of which neither holds the other.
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

inline uint64_t Modular(Real whole) { return static_cast<int64_t>(whole); }

inline Real Wrapped(aclDataType dtype, uint64_t bits) {
  return dtype == ACL_BOOL ? static_cast<Real>(bits != 0) : Decode(dtype, &bits);
}

// The value as the dtype holds it.
inline Real Held(aclDataType dtype, Real value) {
  if (IsInteger(dtype)) return Wrapped(dtype, Modular(value));
  if (std::isnan(value)) return value;
  if (dtype == ACL_DOUBLE) return static_cast<double>(value);
  if (dtype == ACL_FLOAT) return static_cast<float>(value);
  const Element element = Encode(dtype, static_cast<double>(value));
  return Decode(dtype, &element);
}

// The precision in which a result of this dtype is computed.
inline aclDataType Working(aclDataType result) {
  return IsInteger(result) || result == ACL_DOUBLE ? result : ACL_FLOAT;
}

// The elements of a tensor, or a scalar, as they enter a computation of `shape` in `dtype`.
inline std::vector<Real> Entering(const Argument& a, const Shape& shape, aclDataType dtype) {
  auto values = a.IsTensor() ? a.BroadcastTo(shape) : std::vector<Real>(Count(shape), a.value);
  if (a.dtype == dtype && dtype != ACL_BOOL) return values;
  for (Real& value : values) value = Held(dtype, a.dtype == ACL_BOOL ? Real(value != 0) : value);
  return values;
}

// Within `ulps` of the working precision plus `slack`, and then rounded once to the output. With
// neither, it is exact. An exact zero has the right sign.
inline void Judge(Argument& out, int64_t i, aclDataType result, Real right, double ulps = 0,
                  double slack = 0) {
  if (IsInteger(result) || ulps == 0) return out.Expect(i, Held(out.dtype, right));
  if (right == 0 && slack == 0) return out.Expect(i, right);
  const auto near = static_cast<double>(right);
  double tolerance = ulps * Ulp(Working(result), near) + slack;
  if (std::isinf(out.Found(i)) && std::isinf(Held(Working(result), std::fabs(right) + tolerance))) {
    return out.Expect(i, std::copysign(kInf, near));
  }
  if (SizeOf(out.dtype) < SizeOf(Working(result))) tolerance += Ulp(out.dtype, near) / 2;
  out.Expect(i, right, tolerance);
}

// Correct rounding, with room for that of the reference.
inline constexpr double kRounded = 0.501;

// Floats are mostly within `reach` of zero, and integers often small.
inline Distribution DataFor(Call& c, aclDataType dtype, double reach = 9) {
  if (!c.large() && c.Chance(IsInteger(dtype) ? 0.5 : 0.2)) return AnyBits();
  return Uniform(-reach, reach);
}

// A dtype of the list, and FLOAT more often than the others.
inline aclDataType PickType(Call& c, const DTypes& dtypes) {
  return c.Chance(0.25) ? ACL_FLOAT : c.Pick(dtypes);
}

// Declares self, or selfRef.
inline Argument& Self(Call& c, bool in_place, aclDataType dtype, const Shape& shape,
                      double reach = 9) {
  c.Rounds(30);
  const Distribution data = DataFor(c, dtype, reach);
  Argument& self =
      in_place ? c.InOut("selfRef", dtype, shape, data) : c.In("self", dtype, shape, data);
  return self.WithSpecials().RefusesDTypes({ACL_COMPLEX64, ACL_UINT32});
}

// Declares out, mostly in the result's dtype and else in any that may hold it.
inline Argument& OutFor(Call& c, aclDataType result, const Shape& shape) {
  const aclDataType any = c.Pick(kWithBool);
  Argument& out =
      c.Out("out", Category(any) >= Category(result) && c.Chance(0.4) ? any : result, shape);
  if (Category(result) > 0) out.RefusesDTypes({IsInteger(result) ? ACL_BOOL : ACL_INT64});
  return out;
}

// A dtype for a further operand: often that of the first, and in place of no higher category.
inline aclDataType PartnerType(Call& c, const Argument& self, const DTypes& dtypes) {
  const aclDataType any = c.Pick(dtypes);
  const bool fits = !self.IsWritten() || Category(any) <= Category(self.dtype);
  return fits && c.Chance(0.5) ? any : self.dtype;
}

// Declares an operand that broadcasts with self to `shape`.
inline Argument& Other(Call& c, const char* name, const Argument& self, const Shape& shape,
                       const DTypes& dtypes, double reach = 9) {
  const aclDataType dtype = PartnerType(c, self, dtypes);
  const Shape own = self.shape == shape && c.Chance(0.6) ? c.BroadcastSource(shape) : shape;
  Argument& other = c.In(name, dtype, own, DataFor(c, dtype, reach)).WithSpecials();
  if (self.rank() > 0 && self.shape.back() > 1) other.RefusesShapes({{self.shape.back() + 1}});
  return other;
}

// Declares a scalar that every dtype holds, if it is an integer.
inline Argument& AnyScalar(Call& c, const char* name, const Argument& self, const DTypes& dtypes) {
  const aclDataType dtype = PartnerType(c, self, dtypes);
  Real value = IsInteger(dtype) ? Real(c.Between(0, dtype == ACL_BOOL ? 1 : 7)) : 8 * c.Unit() - 4;
  if (!IsInteger(dtype) && c.Chance(0.1)) value = c.Pick({0.0, -0.0, kInf, -kInf, kNan});
  return c.Scalar(name, value, dtype).RefusesDTypes({ACL_COMPLEX64});
}

// Declares a DOUBLE scalar that is ordinary, or of any size that the tensors' dtype has, or beyond.
// It has the digits of a float, so only its range tells whether it was narrowed.
inline Real ExtremeScalar(Call& c, const char* name, aclDataType dtype) {
  const double narrow = AnyMagnitude(ACL_FLOAT, c);
  const double any = c.Pick({1.0, -1.0, 0.625, 100.0, narrow, narrow * c.Pick({0x1p-120, 0x1p120}),
                             AnyMagnitude(dtype, c), AnyMagnitude(ACL_DOUBLE, c)});
  int exponent = 0;
  const double fraction = std::trunc(std::frexp(any, &exponent) * 0x1p24) * 0x1p-24;
  return c.Scalar(name, std::ldexp(fraction, exponent), ACL_DOUBLE).value;
}

}  // namespace foothill::test::recipes
