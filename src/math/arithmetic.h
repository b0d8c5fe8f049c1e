#pragma once

#include <type_traits>

#include "math/functor.h"

// The functors of arithmetic.
namespace foothill::math {

// a + alpha b
template <>
struct Functor<Opcode::kAdd> {
  static constexpr bool kModular = true;

  Constant alpha;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    // No vector unit multiplies bytes in one instruction.
    if constexpr (sizeof(ElementOf<V>) == 1) {
      if (alpha.integer == 1) return a + b;
    }
    const V sum = MulAdd(b, As<V>(alpha), a);
    if constexpr (!kFused<V> && std::is_floating_point_v<ElementOf<V>>) {
      // The product alone may overflow.
      if (alpha.real > 1 || alpha.real < -1) {
        const V half = MulAdd(b, As<V>(alpha.real / 2), a * As<V>(0.5));
        return Where(Abs(sum) < V(kInfinity), sum, half + half);
      }
    }
    return sum;
  }
};

template <>
struct Functor<Opcode::kMul> {
  static constexpr bool kModular = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a * b;
  }
};

template <>
struct Functor<Opcode::kDiv> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a / b;
  }
};

// scale x + shift
template <>
struct Functor<Opcode::kAffine> {
  static constexpr bool kModular = true;

  Constant scale;
  Constant shift;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return MulAdd(x, As<V>(scale), As<V>(shift));
  }
};

template <>
struct Functor<Opcode::kDivScalar> {
  double divisor;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x / As<V>(divisor);
  }
};

template <>
struct Functor<Opcode::kScalarDiv> {
  double dividend;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return As<V>(dividend) / x;
  }
};

template <>
struct Functor<Opcode::kAddcmul> {
  static constexpr bool kModular = true;

  Constant scale;
  Constant addend_scale;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b, V c) const {
    return MulAdd(As<V>(scale) * b, c, As<V>(addend_scale) * a);
  }
};

template <>
struct Functor<Opcode::kAddcdiv> {
  double scale;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b, V c) const {
    return a + As<V>(scale) * b / c;
  }
};

// Most of a step of Adam.
template <>
struct Functor<Opcode::kOverRoot> {
  double scale;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b, V c) const {
    return As<V>(scale) * a / (Sqrt(b) + c);
  }
};

// It steps from `end` unless the weight is small, so that weights of 0 and 1 are both exact.
template <>
struct Functor<Opcode::kLerp> {
  double weight;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V start, V end) const {
    const bool from_start = weight < 0.5 && weight > -0.5;
    return MulAdd(As<V>(from_start ? weight : weight - 1), end - start, from_start ? start : end);
  }
};

template <>
struct Functor<Opcode::kBlend> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V start, V end, V weight) const {
    const auto from_start = Abs(weight) < As<V>(0.5);
    const V blend = MulAdd(Where(from_start, weight, weight - V(1)), end - start,
                           Where(from_start, start, end));
    // Which of several NaNs is passed on would otherwise depend on the loop, and so on the address.
    return Where(blend == blend, blend, V(kNaN));
  }
};

template <>
struct Functor<Opcode::kFloor> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return CopySign(Floor(x), x);
  }
};

template <>
struct Functor<Opcode::kCeil> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return CopySign(Ceil(x), x);
  }
};

template <>
struct Functor<Opcode::kAbs> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Abs(x);
  }
};

// 0 for NaN.
template <>
struct Functor<Opcode::kSign> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x > V(0), V(1), Where(x < V(0), V(-1), V(0)));
  }
};

template <>
struct Functor<Opcode::kMinimum> {
  static constexpr bool kAnyWidth = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where((b < a) | !(b == b), b, a);  // NOLINT(misc-redundant-expression)
  }
};

template <>
struct Functor<Opcode::kMaximum> {
  static constexpr bool kAnyWidth = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where((a < b) | !(b == b), b, a);  // NOLINT(misc-redundant-expression)
  }
};

// `high` wins where the bounds cross. Neither is NaN.
template <>
struct Functor<Opcode::kClamp> {
  Constant low;
  Constant high;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Clamp(x, As<V>(low), As<V>(high));
  }
};

template <>
struct Functor<Opcode::kClampTensor> {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH V Apply(V x, V low, V high) const {
    const V raised = Functor<Opcode::kMaximum>().Apply<kPrecision>(x, low);
    return Functor<Opcode::kMinimum>().Apply<kPrecision>(raised, high);
  }
};

// Beyond beta the first factor is exactly 1, so one formula serves both sides.
template <>
struct Functor<Opcode::kSmoothL1> {
  double beta;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x, V y) const {
    const V distance = Abs(x - y);
    const V near = Where(distance < As<V>(beta), distance, As<V>(beta));
    return near / As<V>(beta) * MulAdd(near, As<V>(-0.5), distance);
  }
};

template <>
struct Functor<Opcode::kThreshold> {
  Constant limit;
  Constant value;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x <= As<V>(limit), As<V>(value), x);
  }
};

}  // namespace foothill::math
