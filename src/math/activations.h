#pragma once

#include "math/elementary.h"
#include "math/functor.h"

// The functors of the activation functions.
namespace foothill::math {

// t / (t + 2) with t = exp(2 |x|) - 1, which does not cancel near 0.
template <>
struct Functor<Opcode::kTanh> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V twice = Abs(x + x);
    const auto [scale, rest] = SplitExp(Where(twice > V(40), V(40), twice), V(0));
    return CopySign(MulAdd(rest, scale, scale - V(1)) / MulAdd(rest, scale, scale + V(1)), x);
  }
};

template <>
struct Functor<Opcode::kSigmoid> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return V(1) / ExpPlusOne(-x);
  }
};

// An activation that decays exponentially below 0 has two forms. Central(x) holds where Margin(x)
// is positive. Elsewhere, TailTimes(x, factor) gives the activation times a factor, even if the
// activation alone would underflow.

// x / (1 + exp(z)), where z is Form::Exponent(x).
template <class Form>
struct SigmoidWeighted {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    using F = Format<ElementOf<V>>;
    const auto central = Form::Exponent(x) < V(-F::kLogOfSmallestNormal);
    if (All(central)) [[likely]] {
      return Central(x);
    }
    const V y = Where(central, Central(Where(central, x, V(0))), x * V(0));
    const auto in_reach = (!central) & (Form::Exponent(x) < V(F::kExpReach));
    if (All(!in_reach)) return y;
    return Where(in_reach, TailTimes(x, V(1)), y);
  }

  template <class V>
  FOOTHILL_MATH static V Margin(V x) {
    return V(-Format<ElementOf<V>>::kLogOfSmallestNormal) - Form::Exponent(x);
  }
  template <class V>
  FOOTHILL_MATH static V Central(V x) {
    return x / ExpPlusOneInRange(Max(Form::Exponent(x), V(-64)));
  }
  template <class V>
  FOOTHILL_MATH static V TailTimes(V x, V factor) {
    return TimesExtremeExp(x, factor, -Form::Exponent(x));
  }
};

template <>
struct Functor<Opcode::kSilu> : SigmoidWeighted<Functor<Opcode::kSilu>> {
  template <class V>
  FOOTHILL_MATH static V Exponent(V x) {
    return -x;
  }
};

// x times the normal distribution function. With t = 1 / (c + |x|), its tail beyond |x| is
// exp(-x^2 / 2) t times a polynomial in |x| t, so negative arguments keep their relative accuracy.
template <>
struct Functor<Opcode::kGelu> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Central(x);
  }

  template <class V>
  FOOTHILL_MATH static V Margin(V x) {
    return x + V(kIsDouble<V> ? 37.5F : 13);
  }
  // It also holds in the tail, but may give 0 for a subnormal result.
  template <class V>
  FOOTHILL_MATH static V Central(V x) {
    const V size = Min(Abs(x), V(40));
    const V tail = ScaledTail(size) * BoundedExp<Precision::kFull>(size * As<V>(-0.5) * size);
    return x * Where(x < V(0), tail, V(1) - tail);
  }
  // By the asymptotic series of the tail.
  template <class V>
  FOOTHILL_MATH static V TailTimes(V x, V factor) {
    using T = ElementOf<V>;
    const V series = Polynomial(V(1) / (x * x), T{1}, T{-1}, T{3}, T{-15}, T{105}, T{-945});
    return TimesExtremeExp(series * As<V>(-0.3989422804014327), factor, x * As<V>(-0.5) * x);
  }
  // The tail of the distribution beyond `size`, divided by exp(-size^2 / 2).
  template <class V>
  FOOTHILL_MATH static V ScaledTail(V size) {
    const V t = V(1) / (size + V(kIsDouble<V> ? 5 : 3));
    return t * Ratio(size * t);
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
template <>
struct Functor<Opcode::kTanhGelu> : SigmoidWeighted<Functor<Opcode::kTanhGelu>> {
  static constexpr double kLinear = -1.5957691216057308;
  static constexpr double kCubic = kLinear * 0.044715;

  template <class V>
  FOOTHILL_MATH static V Exponent(V x) {
    return x * MulAdd(x * x, As<V>(kCubic), As<V>(kLinear));
  }
};

// x tanh(ln(1 + e)) with e = exp(x), which is x n / (n + 2) with n = e (e + 2).
template <>
struct Functor<Opcode::kMish> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V e = Power(x);
    const V n = e * (e + V(2));
    return x * (n / (n + V(2)));
  }

  // exp(x), but no larger than it takes for the tanh to be 1.
  template <class V>
  FOOTHILL_MATH static V Power(V x) {
    return GradualExp(Min(x, V(21)));
  }
};

// activation(gate) value. Next to 0 the activation is half the gate, which may underflow too.
template <class Activation>
struct Gated {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V gate, V value) const {
    const V tiny = V(2 * Format<ElementOf<V>>::kSmallestNormal);
    if (All(Min(Activation::Margin(gate), Abs(gate)) > tiny)) [[likely]] {
      return Activation::Central(gate) * value;
    }
    const auto central = Activation::Margin(gate) > V(0);
    const auto ordinary = central & (Abs(gate) > tiny);
    const V y = Where(ordinary, Activation::Central(Where(ordinary, gate, V(1))) * value,
                      gate * (value * As<V>(0.5)));
    if (All(central)) return y;
    return Where(central, y, Activation::TailTimes(gate, value));
  }
};
template <>
struct Functor<Opcode::kSwiGlu> : Gated<Functor<Opcode::kSilu>> {};
template <>
struct Functor<Opcode::kGeGlu> : Gated<Functor<Opcode::kGelu>> {};
template <>
struct Functor<Opcode::kTanhGeGlu> : Gated<Functor<Opcode::kTanhGelu>> {};

template <>
struct Functor<Opcode::kGlu> {
  double scale;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V gate, V value) const {
    return value / ExpPlusOne(gate * As<V>(-scale));
  }
};

template <>
struct Functor<Opcode::kHardsigmoid> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Clamp(x + V(3), V(0), V(6)) * As<V>(1.0 / 6);  // 6 gives exactly 1
  }
};

template <>
struct Functor<Opcode::kHardswish> {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x * Functor<Opcode::kHardsigmoid>().Apply<kPrecision>(x);
  }
};

template <>
struct Functor<Opcode::kLeakyRelu> {
  double slope;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x > V(0), x, x * As<V>(slope));
  }
};

template <>
struct Functor<Opcode::kSoftshrink> {
  double lambda;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x - Clamp(x, As<V>(-lambda), As<V>(lambda));
  }
};

template <>
struct Functor<Opcode::kElu> {
  double positive_scale;
  double negative_scale;
  double input_scale;
  // Whether negative_scale may bring a term back that has overflowed or underflowed. If so, the two
  // scales are also given with fractions from 1 to 2.
  bool rescales;
  double negative_fraction;
  double negative_exponent;
  double input_fraction;
  double input_exponent;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V z = x * As<V>(input_scale);
    const V term = ExpMinusOne(z);
    V y = term * As<V>(negative_scale);
    if (rescales) [[unlikely]] {
      const auto tiny = Abs(z) < V(Format<ElementOf<V>>::kSmallestNormal);
      const auto huge = z > V(80);
      const Scaled<V> power = ScaledExp(z);
      const V fraction =
          Where(tiny, x * As<V>(0x1p64) * As<V>(input_fraction), Where(huge, power.fraction, term));
      const V exponent = Where(tiny, As<V>(input_exponent - 64), Where(huge, power.exponent, V(0)));
      y = Ldexp(fraction * As<V>(negative_fraction), exponent + As<V>(negative_exponent));
    }
    return Where(x > V(0), x * As<V>(positive_scale), y);
  }
};

// ln(1 + exp(z)) / beta with z = beta x, as max(z, 0) + ln(1 + exp(-|z|)), which cannot overflow.
template <>
struct Functor<Opcode::kSoftplus> {
  double beta;
  double threshold;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V z = x * As<V>(beta);
    const V y = Where(z > As<V>(threshold), x,
                      (Where(z < V(0), V(0), z) + Log1p(GradualExp(-Abs(z)))) / As<V>(beta));
    // Only a small beta can bring an exponential back that has underflowed.
    if (beta >= 1 || beta <= -1) [[likely]] {
      return y;
    }
    const auto far = (z < V(Format<ElementOf<V>>::kLogOfSmallestNormal)) & (z <= As<V>(threshold));
    if (All(!far)) return y;
    return Where(far, TimesExtremeExp(V(1), V(1) / As<V>(beta), z), y);
  }
};

}  // namespace foothill::math
