#pragma once

#include <cmath>

#include "math/arctangent.h"
#include "math/functor.h"

// The functors of the trigonometric functions and their inverses.
namespace foothill::math {

// An angle as a number of quarter turns, and the sine and cosine of what is left.
template <class V>
struct ReducedAngle {
  static constexpr int kSignBit = 8 * sizeof(ElementOf<V>) - 1;
  static constexpr double kRounder = kIsDouble<V> ? 0x1.8p52 : 0x1.8p23;
  static constexpr double kQuarterTurn = 0x1.921fb54442d18p0;
  static constexpr double kQuarterTurnLow = kIsDouble<V> ? 0x1.1a62633145c07p-54 : -0x1.777a5cp-25;
  // How far Of can go.
  static constexpr double kReach = kIsDouble<V> ? 0x1p40 : 0x1p20;

  // The angle `size`, which is not negative, plus some quarter turns. It needs kFused<V>.
  FOOTHILL_MATH static ReducedAngle Of(V size, int more_turns) {
    const V rounder = As<V>(kRounder + more_turns);
    const V turns = MulAdd(size, As<V>(0.6366197723675814), rounder);
    const V n = rounder - turns;
    const V r = MulAdd(n, As<V>(kQuarterTurnLow), MulAdd(n, As<V>(kQuarterTurn), size));
    return With(turns,
                MulAdd(n, As<V>(kIsDouble<V> ? -0x1.f1976b7ed8fbcp-110 : -0x1.ee59dap-50), r));
  }

  // For a rest of at most pi / 4.
  FOOTHILL_MATH static ReducedAngle With(V turns, V r) {
    const V z = r * r;
    V odd;
    V even;
    if constexpr (kIsDouble<V>) {
      odd = Polynomial(z, -0.16666666666666638, 0.008333333333323709, -0.00019841269830647755,
                       2.7557313938068467e-06, -2.5050791575855677e-08, 1.5898511980715653e-10);
      even = Polynomial(z, 1.0, -0.5, 0.04166666666666666, -0.001388888888888332,
                        2.480158729482816e-05, -2.755731579734831e-07, 2.087590798999059e-09,
                        -1.1368683511905318e-11);
    } else {
      odd = Polynomial(z, -0.166666508F, 0.00833189022F, -0.000194783948F);
      even = Polynomial(z, 1.0F, -0.5F, 0.0416666418F, -0.00138871395F, 2.44083822e-05F);
    }
    return {turns, MulAdd(odd, z * r, r), even};
  }

  // Adding sign bits flips them.
  FOOTHILL_MATH V Sine() const {
    const auto half_turn = (Bits(turns) << (kSignBit - 1)) & Bits(As<V>(-0.0));
    return FromBits(Bits(Where(IsOdd(), cosine, sine)) + half_turn);
  }
  FOOTHILL_MATH V Tangent() const {
    return Where(IsOdd(), -cosine, sine) / Where(IsOdd(), sine, cosine);
  }
  FOOTHILL_MATH auto IsOdd() const { return FromSigned(Bits(turns) << kSignBit) < V(0); }

  V turns;  // plus kRounder, which leaves their number in the lowest bits
  V sine;
  V cosine;
};

// Form::OfModerate(x) where a ReducedAngle can be had. Elsewhere, or without fused arithmetic, the
// C library does the work in Form::Exact.
template <class Form, class V>
FOOTHILL_MATH V OfAnyAngle(const Form& form, V x) {
  const auto exact = [form](double angle) { return static_cast<ElementOf<V>>(form.Exact(angle)); };
  if constexpr (kFused<V>) {
    const auto far = Abs(x) > As<V>(ReducedAngle<V>::kReach);
    const V y = form.OfModerate(x);
    if (All(!far)) [[likely]] {
      return y;
    }
    return Where(far, EachLane(exact, Where(far, x, V(0))), y);
  } else {
    return EachLane(exact, x);
  }
}

// The cosine is the sine of one more quarter turn.
template <>
struct Functor<Opcode::kSinCos> {
  bool cosine;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return OfAnyAngle(*this, x);
  }

  FOOTHILL_MATH double Exact(double x) const { return cosine ? std::cos(x) : std::sin(x); }
  template <class V>
  FOOTHILL_MATH V OfModerate(V x) const {
    const V y = ReducedAngle<V>::Of(Abs(x), cosine ? 1 : 0).Sine();
    return FromBits(Bits(y) + (Bits(x) & Bits(As<V>(cosine ? 0.0 : -0.0))));
  }
};

template <>
struct Functor<Opcode::kTan> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return OfAnyAngle(*this, x);
  }

  FOOTHILL_MATH static double Exact(double x) { return std::tan(x); }
  template <class V>
  FOOTHILL_MATH static V OfModerate(V x) {
    return ReducedAngle<V>::Of(Abs(x), 0).Tangent() * CopySign(V(1), x);
  }
};

// Quarter turns come off x before it is multiplied by pi, which is exact for every x.
template <>
struct Functor<Opcode::kSinc> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    using Angle = ReducedAngle<V>;
    const V pi = As<V>(2 * Angle::kQuarterTurn);
    const V within_turn = MulAdd(Round(x * As<V>(0.5)), V(-2), x);
    const V turns = MulAdd(within_turn, V(2), As<V>(Angle::kRounder));
    const V rest = MulAdd(turns - As<V>(Angle::kRounder), As<V>(-0.5), within_turn);
    return Where(x == V(0), V(1), Angle::With(turns, rest * pi).Sine() / (x * pi));
  }
};

// Beyond 1/2 they come from acos |x| = 2 asin(sqrt((1 - |x|) / 2)).
template <>
struct Functor<Opcode::kAsinAcos> {
  bool cosine;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const V high = As<V>(ReducedAngle<V>::kQuarterTurn);
    const V low = As<V>(ReducedAngle<V>::kQuarterTurnLow);
    const auto outer = Abs(x) > As<V>(0.5);
    const V z = Where(outer, MulAdd(Abs(x), As<V>(-0.5), As<V>(0.5)), x * x);
    const V root = Sqrt(z);
    const V s = CopySign(Where(outer, root + root, x), x);
    const V angle = MulAdd(Tail(z), z * s, s);
    if (!cosine) return CopySign(Where(outer, (high - Abs(angle)) + low, angle), x);
    const V turns = Where(outer, Where(x < V(0), V(2), V(0)), V(1));
    return MulAdd(turns, low, MulAdd(turns, high, Where(outer, angle, -angle)));
  }

 private:
  // (asin(s) - s) / s^3, given z = s^2, which is at most 1/4.
  template <class V>
  FOOTHILL_MATH static V Tail(V z) {
    if constexpr (kIsDouble<V>) {
      return Polynomial(z, 0.16666666666665406, 0.07500000000335101, 0.04464285683105815,
                        0.03038195899692208, 0.0223717618113127, 0.01735964424884176,
                        0.013885856581683516, 0.01216504090053214, 0.006546235643823274,
                        0.019478022070293, -0.016145358394133603, 0.03185833708891584);
    } else {
      return Polynomial(z, 0.166667536F, 0.0749527663F, 0.0454714522F, 0.0241787955F,
                        0.0421625003F);
    }
  }
};

template <>
struct Functor<Opcode::kAtan> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    const auto steep = Abs(x) > V(1);
    const V angle = AtanOfFraction(Where(steep, V(1) / Abs(x), Abs(x)));
    const V complement =
        (As<V>(ReducedAngle<V>::kQuarterTurn) - angle) + As<V>(ReducedAngle<V>::kQuarterTurnLow);
    return CopySign(Where(steep, complement, angle), x);
  }
};

}  // namespace foothill::math
