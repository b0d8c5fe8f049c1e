#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/call.h"
#include "harness/extremes.h"

// What the references of the products share. Their bounds assume no overflow or underflow, so their
// extreme calls have ExtremeFactors.
namespace foothill::test {

inline std::vector<Real> ValuesOf(const Argument& tensor) {
  return tensor.BroadcastTo(tensor.shape);
}

// The dtypes of two factors and their product, and data that suits them.
struct ProductTypes {
  explicit ProductTypes(Call& c) {
    const bool mixed = c.Chance(0.4);
    const auto any = [&] { return c.Pick(c.Chance(0.8) ? kReals : kIntegers); };
    a = any();
    b = mixed ? any() : a;
    const bool whole = IsInteger(a) && IsInteger(b) && (!mixed || c.Chance(0.7));
    out = mixed ? c.Pick(whole ? kIntegers : kReals) : a;
  }
  ProductTypes(aclDataType left, aclDataType right, aclDataType result)
      : a(left), b(right), out(result) {}

  Distribution Data(aclDataType dtype) const {
    return IsInteger(out) ? AnyBits() : IsInteger(dtype) ? Uniform(-9, 9) : Uniform(-1, 1);
  }
  // The relative error of one rounding in the type that is computed in.
  double Roundoff() const {
    return a == ACL_DOUBLE || b == ACL_DOUBLE || out == ACL_DOUBLE ? 0x1p-53 : 0x1p-24;
  }

  aclDataType a;
  aclDataType b;
  aclDataType out;
};

// A sum of products, with its error bound. For an integer output it wraps around.
class SumOfProducts {
 public:
  explicit SumOfProducts(Argument& out) : out_(out), wraps_(IsInteger(out.dtype)) {}

  void Add(Real a, Real b, Real scale = 1) {
    if (wraps_) {
      bits_ += static_cast<uint64_t>(static_cast<int64_t>(a)) * static_cast<int64_t>(b) *
               static_cast<int64_t>(scale);
    } else {
      sum_ += a * b * scale;
      size_ += __builtin_fabsl(a * b * scale);
      ++terms_;
    }
  }

  void Expect(int64_t number, double roundoff) const {
    if (wraps_) return out_.ExpectBits(number, {bits_});
    if (!std::isfinite(sum_)) return out_.Expect(number, sum_);
    out_.ExpectUlps(number, sum_, 0.5,
                    static_cast<double>((terms_ + 4) * size_) * roundoff + 1e-300);
  }

 private:
  Argument& out_;
  bool wraps_;
  uint64_t bits_ = 0;
  Real sum_ = 0;
  Real size_ = 0;
  int64_t terms_ = 0;
};

// A length that is 0 now and then, but not in the first calls, from which refusals are derived.
inline int64_t LengthOrNone(Call& c, int64_t limit) {
  return c.round() >= 6 && c.Chance(0.03) ? 0 : c.Length(limit);
}

// The strides of a stack of matrices with dense columns, as weights have.
inline Shape ByColumns(const Shape& shape) {
  Shape strides(shape.size(), 1);
  strides.back() = shape[shape.size() - 2];
  int64_t step = strides.back() * shape.back();
  for (size_t axis = shape.size() - 2; axis-- > 0; step *= shape[axis]) strides[axis] = step;
  return strides;
}

inline Shape Joined(Shape first, const Shape& second) {
  for (const int64_t size : second) first.push_back(size);
  return first;
}

// Two shapes that together broadcast to `stack`.
inline std::pair<Shape, Shape> BroadcastSources(Call& c, const Shape& stack) {
  Shape a = c.BroadcastSource(stack);
  Shape b = stack;
  for (size_t back = 1; back <= a.size(); ++back) {
    if (a[a.size() - back] > 1 && c.Chance(0.5)) b[b.size() - back] = 1;
  }
  if (c.Chance(0.5)) a.swap(b);
  return {a, b};
}

// One element of one BFLOAT16 factor becomes subnormal, and the rest of that factor 0. The others
// hold `large`, which must make its products normal.
inline void PlantSubnormal(Call& c, const std::vector<Argument*>& factors, double large) {
  for (Argument* factor : factors) factor->WithSpecials({}).data = Values({large});
  Argument& tiny = *factors[c.round() % factors.size()];
  const int64_t place = c.Pick({int64_t{0}, c.Below(tiny.count()), tiny.count() - 1});
  const double value = c.Pick({0x1p-133, -0x1p-130, 0x7Fp-133});
  tiny.data = Formula("one subnormal", [=](Draw& draw) {
    return draw.slice * draw.length + draw.index == place ? value : 0;
  });
}

}  // namespace foothill::test
