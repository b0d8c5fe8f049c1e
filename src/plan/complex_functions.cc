#include "plan/complex_functions.h"

#include <cmath>
#include <numbers>

#include "plan/functions.h"

namespace foothill {
namespace {

// Mirrors in the diagonal, which turns an odd hyperbolic function into its circular twin and back.
Complex Mirrored(const Complex& z) { return {z.imaginary, z.real, z.part_type}; }

Complex BothScaledBy(double factor, const Complex& z) {
  return {ScaledBy(factor, z.real), ScaledBy(factor, z.imaginary), z.part_type};
}

Complex WithPartsOf(DType type, const Complex& z) {
  return {Convert(z.real, type), Convert(z.imaginary, type), type, z.is_real};
}

Value OnePlus(double sign, const Value& x) {
  return Apply(Opcode::kAffine, {x}, {Scalar::Real(sign), Scalar::Integer(1)});
}

// The imaginary part of a function that is real on the real axis, even where it overflows.
Value OffTheAxis(const Complex& z, const Value& imaginary) {
  return Where(z.imaginary == 0, z.imaginary, imaginary);
}

// root^2 (cos y + i sin y) for the imaginary part y of z. Both parts may fit although root^2 does
// not.
Complex FromRootOfSize(const Value& root, const Complex& z) {
  return {root * Cos(z.imaginary) * root, OffTheAxis(z, root * Sin(z.imaginary) * root),
          z.part_type};
}

// ln |z| less the logarithm of its larger part, given the sizes of both parts.
Value LogOfExcess(const Value& a, const Value& b) {
  const Value smaller = Minimum(a, b);
  const Value ratio = UnlessEqual(smaller, 0, 0, smaller / Maximum(a, b));
  return ScaledBy(0.5, Log1p(ratio * ratio));
}

// With A half the sum of the distances from z to 1 and -1, asin z = asin(x / A) + i acosh(A). As in
// the method of Hull, Fairgrieve and Tang, A - 1 and A - |x| are sums of terms that do not cancel.
struct ArcParts {
  Value adjacent;  // sqrt(A^2 - x^2)
  Value height;    // acosh(A)
};

ArcParts ArcPartsOf(const Complex& z) {
  const Value x = Abs(z.real);
  const Value y = Abs(z.imaginary);
  const Value to_far = OnePlus(1, x);
  const Value to_near = OnePlus(-1, x);
  const Value far = Hypot(to_far, y);
  const Value near = Hypot(to_near, y);
  const Value common = y / Sqrt(far + to_far);
  const Value large = Sqrt(near + Abs(to_near));
  const Value small = UnlessEqual(y, 0, 0, y / large);
  const Value inside = to_near > 0;
  const Value above_one = Hypot(common, Where(inside, small, large));  // sqrt(2 (A - 1))
  const Value above_x = Hypot(common, Where(inside, large, small));    // sqrt(2 (A - |x|))
  return {above_x * Sqrt(ScaledBy(0.25, far + near) + ScaledBy(0.5, x)),
          ScaledBy(2, Asinh(ScaledBy(0.5, above_one)))};
}

}  // namespace

Complex Reciprocal(const Complex& z) {
  // A dividend of constants alone could not be taken apart, so its 1 is any number to the power 0.
  const Value one = Apply(Opcode::kIntegerPow, {z.real}, {Scalar::Integer(0)});
  return Complex{one, one - one, z.part_type, true} / z;
}

Complex Rsqrt(const Complex& z) {
  const Complex root = Sqrt(z);
  const Value size = Hypot(root.real, root.imaginary);
  return {UnlessEqual(size, 0, HUGE_VAL, root.real / size / size), -root.imaginary / size / size,
          z.part_type};
}

Complex Exp(const Complex& z) { return FromRootOfSize(Exp(ScaledBy(0.5, z.real)), z); }

Complex Exp2(const Complex& z) {
  return FromRootOfSize(Exp2(ScaledBy(0.5, z.real)), BothScaledBy(std::numbers::ln2, z));
}

// exp(x) cos y - 1 is (exp(x) - 1) cos y - 2 sin^2(y / 2).
Complex Expm1(const Complex& z) {
  const Value half = Sin(ScaledBy(0.5, z.imaginary));
  return {Addcmul(Expm1(z.real) * Cos(z.imaginary), half, half, Scalar::Integer(-2)),
          Exp(z).imaginary, z.part_type};
}

Complex Log(const Complex& z) {
  const Value a = Abs(z.real);
  const Value b = Abs(z.imaginary);
  return {Log(Maximum(a, b)) + LogOfExcess(a, b), Atan2(z.imaginary, z.real), z.part_type};
}

Complex Log2(const Complex& z) { return BothScaledBy(std::numbers::log2e, Log(z)); }
Complex Log10(const Complex& z) { return BothScaledBy(std::numbers::log10e, Log(z)); }

Complex Log1p(const Complex& z) {
  const Value sum = OnePlus(1, z.real);
  const Value a = Abs(sum);
  const Value b = Abs(z.imaginary);
  return {Where(sum >= b, Log1p(z.real), Log(Maximum(a, b))) + LogOfExcess(a, b),
          Atan2(z.imaginary, sum), z.part_type};
}

// In terms of e = exp(-|x|), e - 1 and 1 + cos y, nothing overflows, and nothing cancels at a pole.
Complex Sigmoid(const Complex& z) {
  const Value below = -Abs(z.real);
  const Value e = Exp(below);
  const Value less = Expm1(below);
  const Value half = Cos(ScaledBy(0.5, z.imaginary));
  const Value term = ScaledBy(2, half * half) * e;
  const Value norm = Addcmul(term + term, less, less, Scalar::Integer(1));
  return {(term + Where(z.real < 0, e * less, -less)) / norm, e * Sin(z.imaginary) / norm,
          z.part_type};
}

Complex Sinh(const Complex& z) {
  return {Sinh(z.real) * Cos(z.imaginary), OffTheAxis(z, Cosh(z.real) * Sin(z.imaginary)),
          z.part_type};
}

Complex Cosh(const Complex& z) {
  const Value sine = Sinh(z.real);
  return {Cosh(z.real) * Cos(z.imaginary),
          Where(z.imaginary == 0, CopySign(1, sine), sine) * Sin(z.imaginary), z.part_type};
}

// Beyond an x of 40, the result is 1 to all its digits.
Complex Tanh(const Complex& z) {
  const Value x = Apply(Opcode::kClamp, {z.real}, {Scalar::Integer(-40), Scalar::Integer(40)});
  const Value s = Sinh(x);
  const Value c = Cos(z.imaginary);
  const Value norm = Addcmul(s * s, c, c, Scalar::Integer(1));
  return {s * Cosh(x) / norm, UnlessEqual(Abs(x), 40, 0, c * Sin(z.imaginary) / norm), z.part_type};
}

Complex Sin(const Complex& z) { return Mirrored(Sinh(Mirrored(z))); }
Complex Cos(const Complex& z) { return Cosh(Mirrored(Conjugate(z))); }
Complex Tan(const Complex& z) { return Mirrored(Tanh(Mirrored(z))); }

Complex Sinc(const Complex& z) {
  const Complex angle = BothScaledBy(std::numbers::pi, z);
  const Complex quotient = Sin(angle) / angle;
  const Value size = Abs(z.real) + Abs(z.imaginary);
  return {UnlessEqual(size, 0, 1, quotient.real), UnlessEqual(size, 0, 0, quotient.imaginary),
          z.part_type};
}

Complex Asin(const Complex& z) {
  const auto [adjacent, height] = ArcPartsOf(z);
  return {Atan2(z.real, adjacent), CopySign(height, z.imaginary), z.part_type};
}

Complex Acos(const Complex& z) {
  const auto [adjacent, height] = ArcPartsOf(z);
  return {Atan2(adjacent, z.real), -CopySign(height, z.imaginary), z.part_type};
}

Complex Acosh(const Complex& z) {
  const auto [adjacent, height] = ArcPartsOf(z);
  return {height, CopySign(Atan2(adjacent, z.real), z.imaginary), z.part_type};
}

// (ln(1 + z) - ln(1 - z)) / 2. The squares of the two distances differ by 4 |x|, and the two angles
// have one sign.
Complex Atanh(const Complex& z) {
  const Value y = z.imaginary;
  const Value x = Abs(z.real);
  const Value to_far = OnePlus(1, x);
  const Value to_near = OnePlus(-1, x);
  const Value near = Hypot(to_near, y);
  const Value excess = ScaledBy(4, x / (Hypot(to_far, y) + near)) / near;
  return {CopySign(ScaledBy(0.5, Log1p(excess)), z.real),
          ScaledBy(0.5, Atan2(y, to_far) + Atan2(y, to_near)), z.part_type};
}

Complex Asinh(const Complex& z) { return Mirrored(Asin(Mirrored(z))); }
Complex Atan(const Complex& z) { return Mirrored(Atanh(Mirrored(z))); }

Complex Pow(const Complex& base, const Complex& exponent) {
  Complex logarithm = Log(WithPartsOf(DType::kDouble, base));
  // A finite stand-in for ln(0) makes no NaN with a part of the exponent that is 0.
  logarithm.real = UnlessEqual(logarithm.real, -HUGE_VAL, -0x1p500, logarithm.real);
  const Complex power = Exp(logarithm * WithPartsOf(DType::kDouble, exponent));
  const Value size = Abs(exponent.real) + Abs(exponent.imaginary);
  const Complex result = WithPartsOf(base.part_type, power);
  return {UnlessEqual(size, 0, 1, result.real), UnlessEqual(size, 0, 0, result.imaginary),
          base.part_type};
}

}  // namespace foothill
