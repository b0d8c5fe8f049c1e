#pragma once

#include <cmath>
#include <vector>

#include "harness/call.h"
#include "harness/extremes.h"

// Declares the operands that the elementwise operators have in common.
namespace foothill::test {

inline const DTypes kWithBits = {ACL_BOOL, ACL_UINT8, ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64};

// Floats are mostly within `reach` of zero, and integers often small.
inline Distribution DataFor(Call& c, aclDataType dtype, double reach = 9) {
  if (!c.large() && c.Chance(IsInteger(dtype) ? 0.5 : 0.2)) return AnyBits();
  return Uniform(-reach, reach);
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

// For an operand that the operator's row for complex numbers covers.
inline void MayBeComplex(Argument& operand) { std::erase(operand.bad_dtypes, ACL_COMPLEX64); }

// Declares out, mostly in the result's dtype and else in any that may hold it.
inline Argument& OutFor(Call& c, aclDataType result, const Shape& shape) {
  const aclDataType any = c.DType(kWithBool, result, 0.6);
  Argument& out =
      c.Out("out", Category(any) >= Category(result) ? any : result, shape).ExactShape();
  if (Category(result) > 0) out.RefusesDTypes({IsInteger(result) ? ACL_BOOL : ACL_INT64});
  return out;
}

// Where integers alone give a floating-point result, a DOUBLE out makes it DOUBLE.
inline aclDataType Defaulted(aclDataType result, aclDataType tensors, const Argument& out) {
  return IsInteger(tensors) && !IsInteger(result) && out.dtype == ACL_DOUBLE ? ACL_DOUBLE : result;
}

// The promoted dtype of three tensors, among which those of rank 0 count for less.
inline aclDataType ResultOfThree(const Argument& a, const Argument& b, const Argument& c) {
  aclDataType with_axes = ACL_BOOL, without = ACL_BOOL;
  for (const Argument* x : {&a, &b, &c}) {
    aclDataType& group = x->rank() > 0 ? with_axes : without;
    group = Promoted(group, x->dtype);
  }
  return Category(without) > Category(with_axes) ? without : with_axes;
}

// A dtype for a further operand: often that of the first, and in place of no higher category.
inline aclDataType PartnerType(Call& c, const Argument& self, const DTypes& dtypes) {
  const aclDataType any = c.DType(dtypes, self.dtype, 0.5);
  const bool fits = !self.IsWritten() || Category(any) <= Category(self.dtype);
  return fits ? any : self.dtype;
}

// Declares an operand that broadcasts with self.
inline Argument& Other(Call& c, const char* name, const Argument& self, const Shape& shape,
                       const DTypes& dtypes) {
  const aclDataType dtype = PartnerType(c, self, dtypes);
  Argument& other = c.In(name, dtype, shape, DataFor(c, dtype)).WithSpecials();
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

// kScalar makes other a scalar, and kScalarSelf makes self one.
enum Form : uint8_t { kPlain = 0, kInPlace = 1, kScalar = 2, kScalarSelf = 4 };

inline Broadcast ShapesFor(Call& c, int form) {
  return form >= kScalar ? Broadcast(c.AnyShape()) : c.BroadcastShapes(form == kInPlace);
}

// Declares self and other, which may have another name.
struct Pair {
  Pair(Call& c, int form, const DTypes& first, const DTypes& second, const char* name = "other")
      : Pair(c, form, first, second, name, ShapesFor(c, form)) {}
  Pair(Call& c, int form, const DTypes& first, const DTypes& second, const char* name,
       const Broadcast& shapes)
      : shape(shapes.result),
        self(form == kScalarSelf ? AnyScalar(c, "self", Argument(), first)
                                 : Self(c, (form & kInPlace) != 0, c.DType(first), shapes.first)),
        other((form & kScalar) != 0
                  ? AnyScalar(c, name, self, second)
                  : Other(c, name, self, form == kScalarSelf ? shape : shapes.second, second)),
        result(self.IsTensor() ? ResultOf(self, other) : ResultOf(other, self)) {}

  // The promoted dtype of the tensors alone.
  aclDataType TensorsType() const {
    if (!self.IsTensor()) return other.dtype;
    return other.IsTensor() ? ResultOf(self, other) : self.dtype;
  }

  Argument& Out(Call& c) {
    Argument& out = self.IsWritten() ? self : OutFor(c, result, shape);
    result = Defaulted(result, TensorsType(), out);
    return out;
  }

  // For an operator that needs a number for one of them.
  void RefusesTwoBools(Call& c) const {
    c.Refuses("BOOL", [this] { self.dtype = other.dtype = ACL_BOOL; });
  }

  template <class Body>
  void ForEach(aclDataType dtype, const Body& body) const {
    const std::vector<Real> a = Entering(self, shape, dtype), b = Entering(other, shape, dtype);
    for (int64_t i = 0; i < std::ssize(a); ++i) body(i, a[i], b[i]);
  }

  Shape shape;
  Argument& self;
  Argument& other;
  aclDataType result;
};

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

}  // namespace foothill::test
