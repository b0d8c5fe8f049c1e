#pragma once

#include <array>

#include "math/elementary.h"
#include "math/vocabulary.h"

// Functors of the Softmax step. Along each row, a kernel sums Term(x), calls Finish once on the
// sum, and stores Result(x, term, finished); x holds one element of each input.
//
// kShifted: the kernel first subtracts the row's maximum from x[0]. While it is still looking for
// the maximum it may subtract a nearby value and rescale the sum later, so Term must be exp(x[0]).
// kKeepsTerms: Result reads the term and not x, so a kernel does well to keep the terms.
// kOmitsPeak: the sum leaves out the term of one greatest element, which would drown the others.
// Every term is kUnit times its exponential.
//
// A functor that is not shifted has a second form, for a row whose sum is not moderate. There a
// kernel sums ScaledTerm(x) and stores ScaledResult(x, sum).
namespace foothill::math {

struct SumOfExponentials {
  static constexpr int kInputs = 1;
  static constexpr bool kShifted = true;

  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V Term(const std::array<V, 1>& x) {
    return BoundedExp<kPrecision>(x[0]);
  }
};

struct Softmax : SumOfExponentials {
  static constexpr bool kKeepsTerms = true;
  static constexpr bool kOmitsPeak = false;

  template <class V>
  FOOTHILL_MATH static V Finish(V sum) {
    return V(1) / sum;
  }
  template <class V>
  FOOTHILL_MATH static V Result(const std::array<V, 1>& /*x*/, V term, V reciprocal) {
    return term * reciprocal;
  }
};

struct LogSoftmax : SumOfExponentials {
  static constexpr bool kKeepsTerms = false;
  static constexpr bool kOmitsPeak = true;
  // Exponentials that are each too small for the format may add up to a normal result.
  static constexpr float kUnit = 0x1p64F;

  // A result near 0 needs the sum's low bits, however few its own are.
  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V Term(const std::array<V, 1>& x) {
    return BoundedExp<Precision::kFull, 64>(x[0]);
  }
  template <class V>
  FOOTHILL_MATH static V Finish(V sum) {
    return Log1p(sum * V(1 / kUnit));
  }
  template <class V>
  FOOTHILL_MATH static V Result(const std::array<V, 1>& x, V /*term*/, V logarithm) {
    return x[0] - logarithm;
  }
};

// x is the gradient of the forward output, then that output.
struct Backward {
  static constexpr int kInputs = 2;
  static constexpr bool kShifted = false;
  static constexpr bool kKeepsTerms = false;
  static constexpr bool kOmitsPeak = false;

  // Whether the sum is less than a quarter of the largest value's ULP, so that adding it to any
  // number cannot overflow. NaN is not.
  template <class V>
  FOOTHILL_MATH static auto IsModerate(V sum) {
    return Abs(sum) < As<V>(kIsDouble<V> ? 0x1p969 : 0x1p102);
  }
  // A scaled term is the term times the square of this, which leaves room for any product.
  template <class V>
  FOOTHILL_MATH static V RootOfScale() {
    return As<V>(kIsDouble<V> ? 0x1p-540 : 0x1p-80);
  }
  template <class V>
  FOOTHILL_MATH static V ScaledDown(V value) {
    return value * RootOfScale<V>() * RootOfScale<V>();
  }

  template <class V>
  FOOTHILL_MATH static V Finish(V sum) {
    return sum;
  }
};

struct SoftmaxBackward : Backward {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V Term(const std::array<V, 2>& x) {
    return x[0] * x[1];
  }
  template <class V>
  FOOTHILL_MATH static V Result(const std::array<V, 2>& x, V /*term*/, V sum) {
    return x[1] * (x[0] - sum);
  }

  // Scaling the lesser factor might turn it into 0.
  template <class V>
  FOOTHILL_MATH static V ScaledTerm(const std::array<V, 2>& x) {
    return Where(Abs(x[0]) < Abs(x[1]), x[0] * ScaledDown(x[1]), ScaledDown(x[0]) * x[1]);
  }
  template <class V>
  FOOTHILL_MATH static V ScaledResult(const std::array<V, 2>& x, V sum) {
    const V up = V(1) / RootOfScale<V>();
    const V difference = ScaledDown(x[0]) - sum;
    return Where(Abs(x[1]) < V(1), x[1] * up * difference, x[1] * difference * up) * up;
  }
};

struct LogSoftmaxBackward : Backward {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V Term(const std::array<V, 2>& x) {
    return x[0];
  }
  template <class V>
  FOOTHILL_MATH static V Result(const std::array<V, 2>& x, V /*term*/, V sum) {
    using F = Format<ElementOf<V>>;
    const V size = Abs(x[1]);
    const auto ordinary = size < V(-F::kLogOfSmallestNormal);
    if (All(ordinary)) [[likely]] {
      return MulAdd(ExpInRange(x[1]), -sum, x[0]);
    }
    const V y = MulAdd(Exp(x[1]), -sum, x[0]);
    const auto in_reach = (!ordinary) & (size < V(F::kExpReach));
    if (All(!in_reach)) return y;
    return Where(in_reach, x[0] - TimesExtremeExp(V(1), sum, x[1]), y);
  }

  template <class V>
  FOOTHILL_MATH static V ScaledTerm(const std::array<V, 2>& x) {
    return ScaledDown(x[0]);
  }
  template <class V>
  FOOTHILL_MATH static V ScaledResult(const std::array<V, 2>& x, V sum) {
    const auto [fraction, exponent] = ScaledExp(x[1]);
    // Half of exp(x[1]) times the true sum. The whole may overflow where the result does not.
    const V half = Ldexp(fraction * sum, exponent + V(kIsDouble<V> ? 1079 : 159));
    return Where(IsModerate(half), x[0] - (half + half), (x[0] * As<V>(0.5) - half) * V(2));
  }
};

// One result of a row whose RunningSum has this level.
template <class Functor, class V>
FOOTHILL_MATH V ResultAtLevel(const std::array<V, Functor::kInputs>& x, V term, V finished,
                              V level) {
  const V y = Functor::Result(x, term, finished);
  if constexpr (!Functor::kShifted) {
    if (!All(level == V(0))) [[unlikely]] {
      return Where(level == V(0), y, Functor::ScaledResult(x, finished));
    }
  }
  return y;
}

// Calls function(functor) with the functor of a Softmax step's form.
template <class Form, class Function>
auto WithSoftmaxFunctor(Form form, const Function& function) {
  if (form == Form::kForward) return function(Softmax());
  if (form == Form::kLogForward) return function(LogSoftmax());
  if (form == Form::kBackward) return function(SoftmaxBackward());
  return function(LogSoftmaxBackward());
}

}  // namespace foothill::math
