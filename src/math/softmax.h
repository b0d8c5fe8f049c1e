#pragma once

#include <array>

#include "math/elementary.h"
#include "math/vocabulary.h"

// Functors of the Rowwise step. Along each row, a kernel sums Term(x), calls Finish once on the
// sum, and stores Result(x, term, finished); x holds one element of each input.
//
// kShifted: the kernel first subtracts the row's maximum from x[0]. While it is still looking for
// the maximum it may subtract a nearby value and rescale the sum later, so Term must be exp(x[0]).
// kKeepsTerms: Result reads the term and not x, so a kernel does well to keep the terms.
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

  // A result near 0 needs the sum's low bits, however few its own are.
  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V Term(const std::array<V, 1>& x) {
    return SumOfExponentials::Term<Precision::kFull>(x);
  }
  template <class V>
  FOOTHILL_MATH static V Finish(V sum) {
    return Where(sum > V(0), LogOfNormal(sum), sum);  // the sum is NaN, or 1 or more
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
};

struct LogSoftmaxBackward : Backward {
  template <Precision kPrecision, class V>
  FOOTHILL_MATH static V Term(const std::array<V, 2>& x) {
    return x[0];
  }
  template <class V>
  FOOTHILL_MATH static V Result(const std::array<V, 2>& x, V /*term*/, V sum) {
    return MulAdd(Exp(x[1]), -sum, x[0]);
  }
};

}  // namespace foothill::math
