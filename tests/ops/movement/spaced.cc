// The operators that spread a number of values between two ends.

#include <cmath>

#include "aclnnop/aclnn_linspace.h"
#include "aclnnop/aclnn_logspace.h"
#include "harness/complex.h"
#include "movement/reference.h"

namespace foothill::test {
namespace {

// Declares `start`, `end` and `steps`.
struct Spacing {
  Spacing(Call& c, aclDataType dtype, double least, double most) : shape(c.AnyShape()) {
    for (Complex* point : {&start, &end}) {
      Argument& scalar =
          c.Scalar(point == &start ? "start" : "end", least + (most - least) * c.Unit(),
                   IsComplex(dtype) ? ACL_COMPLEX128 : c.Pick({ACL_DOUBLE, ACL_INT64}));
      if (IsComplex(dtype)) scalar.imaginary = 4 * c.Unit() - 2;
      const bool is_integer = IsInteger(PartOf(dtype));
      if (is_integer && scalar.dtype == ACL_DOUBLE) scalar.Refuses({kNan, 0x1p70});
      const aclDataType held = Count(shape) == 1 ? ACL_DOUBLE : PartOf(dtype);
      *point = {Converted(scalar.value, ACL_DOUBLE, held),
                Converted(scalar.imaginary, ACL_DOUBLE, held)};
    }
    steps = Count(shape);
    c.Value("steps", steps).Refuses({-1, steps + 1.0L});
  }

  Complex At(int64_t i) const {
    return i == 0 ? start : start + (end - start) * (i / (steps - 1.0L));
  }
  // Of a value before it is rounded to the output.
  double Error() const { return static_cast<double>(0x1p-51 * (std::abs(start) + std::abs(end))); }

  Shape shape;
  int64_t steps = 0;
  Complex start;
  Complex end;
};

DTypes SpacedDTypes() {
  DTypes dtypes = AllDTypes();
  std::erase(dtypes, ACL_BOOL);
  return dtypes;
}

// Within `error`, and then rounded or truncated to the output.
void ExpectSpaced(Argument& out, int64_t i, Complex right, double error) {
  if (IsComplex(out.dtype)) {
    const double unit = Ulp(PartOf(out.dtype), static_cast<double>(std::abs(right)));
    return ExpectComplex(out, i, right, error + unit / 2);
  }
  if (!IsInteger(out.dtype)) return out.ExpectUlps(i, right.real(), 0.5, error);
  const Real lower = std::trunc(right.real() - error);
  out.Expect(i, out.Found(i) == lower ? lower : std::trunc(right.real() + error));
}

OP_TEST(aclnnLinspace) {
  const aclDataType dtype = c.DType(SpacedDTypes());
  const Spacing spacing(c, dtype, dtype == ACL_UINT8 ? 0 : -99, 99);
  auto& out = c.Out("out", dtype, spacing.shape).RefusesDTypes({ACL_BOOL});
  if (!c.Run()) return;
  const double error = spacing.Error();
  for (int64_t i = 0; i < spacing.steps; ++i) ExpectSpaced(out, i, spacing.At(i), error);
}

OP_EXAMPLE(aclnnLinspace, BothEndsAreExact) {
  c.Scalar("start", 0.1, ACL_DOUBLE);
  c.Scalar("end", 1e-20, ACL_DOUBLE);
  c.Value("steps", 2);
  auto& out = c.Out("out", ACL_DOUBLE, {2});
  if (!c.Run()) return;
  out.Expect(0, 0.1);
  out.Expect(1, 1e-20);
}

OP_TEST(aclnnLogSpace) {
  const aclDataType dtype = c.DType(SpacedDTypes());
  const Spacing spacing(c, dtype, dtype == ACL_UINT8 ? 0 : -2, 2.05);
  const double base = c.Pick({10.0, 2.0, 0.3, IsComplex(dtype) ? -2.0 : 1.0});
  c.Value("base", base);
  auto& out = c.Out("out", dtype, spacing.shape).RefusesDTypes({ACL_BOOL});
  if (!c.Run()) return;
  const Complex logarithm = std::log(Complex(base));
  const Real relative =
      2 * spacing.Error() * std::abs(logarithm) + (Contains(kFloats, dtype) ? 0x1p-30 : 0x1p-50);
  for (int64_t i = 0; i < spacing.steps; ++i) {
    const Complex exponent = spacing.At(i) * logarithm;
    const Real size = std::exp(exponent.real());
    ExpectSpaced(out, i, IsComplex(dtype) ? std::polar(size, exponent.imag()) : size,
                 static_cast<double>(relative * size));
  }
}

// The least error would show, since the powers are truncated.
OP_EXAMPLE(aclnnLogSpace, IntegerPowersAreExact) {
  const Shape bases = {10, 2, 3, -2, 7};
  c.Rounds(std::ssize(bases));
  c.Scalar("start", 0, ACL_INT64);
  c.Scalar("end", 15, ACL_INT64);
  c.Value("steps", 16);
  c.Value("base", bases[c.round()]);
  auto& out = c.Out("out", ACL_INT64, {16});
  if (!c.Run()) return;
  for (int64_t i = 0, power = 1; i < 16; ++i, power *= bases[c.round()]) out.Expect(i, power);
}

}  // namespace
}  // namespace foothill::test
