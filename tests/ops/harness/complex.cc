#include "harness/complex.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <string>

#include "harness/extremes.h"

namespace foothill::test {
namespace {

Complex ElementAt(const Array& array, int64_t number) {
  if (!IsComplex(array.dtype())) return array[number];
  const aclDataType part = PartOf(array.dtype());
  const uint8_t* const element = &array.bytes()[number * SizeOf(array.dtype())];
  return {Decode(part, element), Decode(part, element + SizeOf(part))};
}

// A tensor with axes outranks one without, and that a scalar.
int PromotionRank(const Argument& a) {
  return IsInteger(a.dtype) || !a.IsTensor() ? 0 : a.rank() == 0 ? 1 : 2;
}

}  // namespace

aclDataType PartOf(aclDataType dtype) {
  return dtype == ACL_COMPLEX64 ? ACL_FLOAT : dtype == ACL_COMPLEX128 ? ACL_DOUBLE : dtype;
}

aclDataType ComplexResultOf(const Argument& a, const Argument& b) {
  const int top = std::max({PromotionRank(a), PromotionRank(b), 1});
  const auto widens = [&](const Argument& x) {
    return PromotionRank(x) == top && PartOf(x.dtype) == ACL_DOUBLE;
  };
  return widens(a) || widens(b) ? ACL_COMPLEX128 : ACL_COMPLEX64;
}

Distribution InBothParts(const Distribution& part) {
  return {part.name + " in both parts", [draw_part = part.draw](Draw& draw) {
            const aclDataType dtype = draw.dtype;
            if (!IsComplex(dtype)) return draw_part(draw);
            draw.dtype = PartOf(dtype);
            const uint64_t real = draw_part(draw).low;
            const uint64_t imaginary = draw_part(draw).low;
            draw.dtype = dtype;
            return dtype == ACL_COMPLEX128 ? Element{real, imaginary}
                                           : Element{(real & UINT32_MAX) | imaginary << 32};
          }};
}

Distribution ComplexData(Call& c, double share_of_extremes) {
  const Distribution usual = Mix(Uniform(-9, 9), OneOf({0, -0.0, 1, -1}), 0.1);
  if (!c.Chance(share_of_extremes)) return InBothParts(usual);
  const Distribution extreme = Extremes(c);
  return InBothParts({extreme.name, [usual, extreme](Draw& draw) {
                        return (IsInteger(draw.dtype) ? usual : extreme).draw(draw);
                      }});
}

Argument& ComplexScalar(Call& c, const char* name) {
  const aclDataType dtype = c.Pick({ACL_COMPLEX128, ACL_COMPLEX128, ACL_COMPLEX64, ACL_DOUBLE});
  const auto part = [&] { return c.Chance(0.2) ? c.Pick({0.0, 1.0}) : 8 * c.Unit() - 4; };
  Argument& scalar = c.Scalar(name, part(), dtype);
  if (IsComplex(dtype)) scalar.imaginary = RoundedTo(PartOf(dtype), part());
  return scalar;
}

std::vector<Complex> ComplexValues(const Argument& a, const Shape& shape) {
  std::vector<Complex> values(Count(shape), Complex(a.value, a.imaginary));
  if (!a.IsTensor()) return values;
  View view{.dtype = a.dtype, .shape = {}, .strides = {}};
  view.Reshape(a.shape);
  const Array wide = Gather(view.BroadcastTo(shape), a.before.bytes().data());
  for (int64_t i = 0; i < std::ssize(values); ++i) values[i] = ElementAt(wide, i);
  return values;
}

std::vector<Complex> ComplexValues(const Argument& a, const Shape& shape, aclDataType dtype) {
  std::vector<Complex> values = ComplexValues(a, shape);
  const aclDataType part = PartOf(dtype);
  for (Complex& z : values) z = {RoundedTo(part, z.real()), RoundedTo(part, z.imag())};
  return values;
}

void ExpectComplex(Argument& out, int64_t number, Complex right, double tolerance) {
  out.checked.at(number) = 1;
  const Complex found = ElementAt(out.after, number);
  const auto check = [&](const char* part, Real its, Real wanted) {
    if (Matches(its, {wanted, tolerance}, PartOf(out.dtype))) return;
    throw std::runtime_error(std::string("the ") + part + " part of element " +
                             std::to_string(number) + " of " + out.name +
                             Mismatch(its, {wanted, tolerance}));
  };
  check("real", found.real(), right.real());
  if (IsComplex(out.dtype)) check("imaginary", found.imag(), right.imag());
}

void ExpectComplexNear(Argument& out, int64_t number, aclDataType result, Complex right,
                       double ulps, Real size) {
  // Beyond the range of double, a size is taken in smaller units.
  const Real unit = std::max<Real>(1, std::exp2(std::logb(size) - Info(result).max_exponent));
  const auto near = static_cast<double>(size / unit);
  Real tolerance = ulps * Ulp(PartOf(result), near) * unit;
  if (SizeOf(PartOf(out.dtype)) < SizeOf(PartOf(result)))
    tolerance += Ulp(PartOf(out.dtype), near) / 2 * unit;
  ExpectComplex(out, number, right, static_cast<double>(tolerance));
}

}  // namespace foothill::test
