#pragma once

#include <type_traits>

#include "base/scalar.h"
#include "math/vocabulary.h"

// Map functors of a few instructions. kLight tells a back end that moving the data is most of the
// work, so that 16-bit floats deserve kernels of their own. kModular tells it that the low bits of
// a whole result depend on the low bits of the inputs alone.
namespace foothill::math {

template <Domain kItsDomain, int kCount, bool kIsLight = false>
struct Elementwise {
  static constexpr Domain kDomain = kItsDomain;
  static constexpr int kInputs = kCount;
  static constexpr bool kLight = kIsLight;
};

template <Domain kDomain, int kInputs>
using Light = Elementwise<kDomain, kInputs, true>;

// For an integer type, the number is no real one, and wraps around.
template <class V>
FOOTHILL_MATH V As(const Scalar& number) {
  using T = ElementOf<V>;
  return V(std::is_integral_v<T> ? static_cast<T>(number.integer) : static_cast<T>(number.real));
}

// a + alpha b
struct Plus : Light<Domain::kNumber, 2> {
  static constexpr bool kModular = true;

  Scalar alpha;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    // No vector unit multiplies bytes in one instruction.
    if (sizeof(ElementOf<V>) == 1 && alpha.integer == 1) return a + b;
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

struct Times : Light<Domain::kNumber, 2> {
  static constexpr bool kModular = true;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a * b;
  }
};

struct Over : Light<Domain::kReal, 2> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return a / b;
  }
};

// scale x + shift. The defaults change nothing, not even the sign of zero.
struct Affine : Light<Domain::kNumber, 1> {
  static constexpr bool kModular = true;

  Scalar scale = Scalar::Integer(1);
  Scalar shift = {Scalar::Kind::kInteger, 0, -0.0};

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return MulAdd(x, As<V>(scale), As<V>(shift));
  }
};

struct OverConstant : Light<Domain::kReal, 1> {
  double divisor = 1;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return x / As<V>(divisor);
  }
};

struct Magnitude : Light<Domain::kNumber, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Abs(x);
  }
};

// 0 for NaN.
struct Signum : Light<Domain::kNumber, 1> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x > V(0), V(1), Where(x < V(0), V(-1), V(0)));
  }
};

// `high` wins where the bounds cross. Neither is NaN.
struct Clamp : Light<Domain::kNumber, 1> {
  Scalar low;
  Scalar high;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Confined(x, As<V>(low), As<V>(high));
  }
};

struct Threshold : Light<Domain::kNumber, 1> {
  Scalar limit;
  Scalar value;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x <= As<V>(limit), As<V>(value), x);
  }
};

// The comparisons give 1 or 0.
struct Exceeds : Light<Domain::kNumber, 1> {
  Scalar limit;

  template <Precision, class V>
  FOOTHILL_MATH V Apply(V x) const {
    return Where(x > As<V>(limit), V(1), V(0));
  }
};

struct Equals : Light<Domain::kNumber, 2> {
  template <Precision, class V>
  FOOTHILL_MATH V Apply(V a, V b) const {
    return Where(a == b, V(1), V(0));
  }
};

}  // namespace foothill::math
