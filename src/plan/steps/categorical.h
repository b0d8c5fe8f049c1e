#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Turns numbers in [0, 1) into categories. The inputs are weights of shape (rows, categories) and
// DOUBLE numbers of the INT64 output's shape, (rows, samples). A number u gives the first category
// at which the running sum of its row exceeds u times the total, so never one of weight 0. The
// launch fails if a weight is negative or not finite, or if a row is all zeros. Unlike other steps,
// it may by then have written the samples of other rows.
struct Categorical {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kMostCategories = int64_t{1} << 24;
};

inline bool Fits(const Operands& x, const Categorical& /*kind*/) {
  return x.Count(2, 1) && x.rank() == 2 && x.AgreeBeside(2U) && !x.in[0].Empty() &&
         x.in[0].shape[1] <= Categorical::kMostCategories && x.in[1].shape == x.out[0].shape &&
         x.in[1].dtype == DType::kDouble && x.out[0].dtype == DType::kInt64;
}

}  // namespace foothill
