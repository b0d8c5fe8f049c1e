#pragma once

#include <algorithm>
#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Factors each matrix of the input (..., M, N), which has a floating-point or complex dtype. Every
// output is absent or a stack of matrices with the same leading axes. It is complex if the input
// is, except for logarithms and singular values. The outputs' shapes say how many columns of an
// orthonormal factor are wanted. A matrix without a result fails the launch.
struct Factorize {
  static constexpr Traits kTraits = {.in_place = false};

  enum class Result : uint8_t {
    kInverse,
    kSlogdet,   // the sign and the logarithm, each (..., 1, 1)
    kCholesky,  // the lower factor, from the lower triangle
    kQr,        // R and Q
    kSvd,       // the singular values (..., 1, K), U and V
  };
  Result result = Result::kInverse;
};

inline bool Fits(const Operands& x, const Factorize& /*kind*/) {
  if (x.in.size() != 1 || x.in[0].shape.rank < 2) return false;
  const Shape& input = x.in[0].shape;
  return std::all_of(x.out.begin(), x.out.end(), [&](const View& view) {
    const int64_t* const sizes = view.shape.sizes.data();
    return view.Empty() || (view.shape.rank == input.rank &&
                            std::equal(sizes, sizes + input.rank - 2, input.sizes.begin()));
  });
}

}  // namespace foothill
