#pragma once

#include <cmath>

#include "math/arithmetic.h"
#include "math/elementary.h"

// The Map functors of the activation functions.
namespace foothill::math {

// t / (t + 2) with t = exp(2 |x|) - 1, which does not cancel near 0.
struct Tanh : Elementwise<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V twice = Abs(x + x);
    const auto [scale, rest] = SplitExp(Where(twice > V(40), V(40), twice), V(0));
    const V t = MulAdd(rest, scale, scale - V(1));
    return CopySign(t / (t + V(2)), x);
  }
};

struct Sigmoid : Elementwise<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return V(1) / ExpPlusOne(-x);
  }
};

struct Silu : Elementwise<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x / ExpPlusOne(-x);
  }
};

struct SwiGlu : Elementwise<Domain::kReal, 2> {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V gate, V value) const {
    return Silu().Apply<kPrecision>(gate) * value;
  }
};

// x times the normal distribution function. In float, its tail beyond |x| is exp(-x^2 / 2) times a
// polynomial in |x| / (3 + |x|) over 3 + |x|, so negative arguments keep their relative accuracy.
struct Gelu : Elementwise<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    if constexpr (kIsDouble<V>) {
      return x * 0.5 * EachLane([](double a) { return std::erfc(a); }, x * -0.7071067811865476);
    } else {
      const V size = Min(Abs(x), V(20));
      const V t = 1.0F / (size + 3.0F);
      const V ratio = t * Polynomial(size * t, 1.5F, -2.09050441F, 1.0698539F, 0.197753087F,
                                     -0.210148394F, -0.255435824F, 0.230504155F, -0.0425099246F);
      const V tail = ratio * BoundedExp<Precision::kFull>(x * -0.5F * x);
      return x * Where(x < 0.0F, tail, 1.0F - tail);
    }
  }
};

// x (1 + tanh z) / 2 with z = sqrt(2 / pi) (x + 0.044715 x^3), which is x / (1 + exp(-2 z)).
struct TanhGelu : Elementwise<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    constexpr double kSlope = -1.5957691216057308;
    return x / ExpPlusOne(x * MulAdd(x * x, As<V>(kSlope * 0.044715), As<V>(kSlope)));
  }
};

struct Hardsigmoid : Light<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Confined(x + V(3), V(0), V(6)) * As<V>(1.0 / 6);  // 6 gives exactly 1
  }
};

struct Hardswish : Light<Domain::kReal, 1> {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x * Hardsigmoid().Apply<kPrecision>(x);
  }
};

struct LeakyRelu : Light<Domain::kReal, 1> {
  double slope = 0;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x > V(0), x, x * As<V>(slope));
  }
};

struct Elu : Elementwise<Domain::kReal, 1> {
  double positive_scale = 1;
  double negative_scale = 1;
  double input_scale = 1;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x > V(0), x * As<V>(positive_scale),
                 ExpMinusOne(x * As<V>(input_scale)) * As<V>(negative_scale));
  }
};

// ln(1 + exp(z)) / beta with z = beta x, as max(z, 0) + ln(1 + exp(-|z|)), which cannot overflow.
struct Softplus : Elementwise<Domain::kReal, 1> {
  double beta = 1;
  double threshold = 20;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V z = x * As<V>(beta);
    const V small = GradualExp(-Abs(z));
    const V sum = small + V(1);
    // The second term makes up for the rounding of the sum.
    const V log = LogOfNormal(sum) + (small - (sum - V(1))) / sum;
    return Where(z > As<V>(threshold), x, (Where(z < V(0), V(0), z) + log) / As<V>(beta));
  }
};

}  // namespace foothill::math
