#pragma once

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
    return CopySign(MulAdd(rest, scale, scale - V(1)) / MulAdd(rest, scale, scale + V(1)), x);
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

// x times the normal distribution function. With t = 1 / (c + |x|), its tail beyond |x| is
// exp(-x^2 / 2) t times a polynomial in |x| t, so negative arguments keep their relative accuracy.
struct Gelu : Elementwise<Domain::kReal, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V size = Min(Abs(x), V(40));
    const V t = V(1) / (size + V(kIsDouble<V> ? 5 : 3));
    const V tail = t * Ratio(size * t) * BoundedExp<Precision::kFull>(size * As<V>(-0.5) * size);
    return x * Where(x < V(0), tail, V(1) - tail);
  }

 private:
  template <class V>
  FOOTHILL_MATH static V Ratio(V u) {
    if constexpr (kIsDouble<V>) {
      return Polynomial(
          u, 2.5, -7.4735570100358375, 13.802885979933281, -16.783646114129358, 12.966371640791728,
          -4.999911669482849, -0.7505072593382469, 1.5103421908490708, -0.06491662139823288,
          -0.4325434258297008, 0.024069965536735516, 0.09268354001022146, 0.13191202477790784,
          -0.2716886277211204, 0.342432816977109, -0.41334299285275106, 0.3658109835722062,
          -0.20120004216051346, 0.06231009185082267, -0.008706759974314394, 0.00014356826341729793);
    } else {
      return Polynomial(u, 1.5F, -2.09050441F, 1.0698539F, 0.197753087F, -0.210148394F,
                        -0.255435824F, 0.230504155F, -0.0425099246F);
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
