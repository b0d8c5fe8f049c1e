#pragma once

#include <cstdint>

#include "harness/case.h"

namespace foothill::test {

// The random word that an element of the exponential fill is made from.
uint32_t ExponentialWord(int64_t seed, int64_t offset, int64_t index);

// A case that fills the whole tensor.
Case Fill(aclDataType dtype, const Shape& shape, double lambda = 1, int64_t seed = 5,
          int64_t offset = 0);

// Verifies a fill of one dense axis that is too long for Verify. It checks the guards, that no
// element is left out, and the values at both ends and at some 100,000 places between.
void VerifyLongFill(Case c);

}  // namespace foothill::test
