#pragma once

#include <cstdint>
#include <vector>

#include "harness/case.h"

// Runs a case and checks it. Each function fails the running test, with a description of the case,
// at the first thing that is wrong.
namespace foothill::test {

// The outputs of a call whose values are specified.
using Outputs = std::vector<Array>;

// Checks that the call succeeds and changes no byte but those of its outputs' elements.
Outputs Execute(Case c);

// Also has the row check every element of the outputs.
Outputs Verify(Case c);

// Also compares the first output with `values`, whose last entry stands for all further elements.
void VerifyGives(const Case& c, const std::vector<Real>& values, double relative_error = 0);

inline constexpr int64_t kBeyond32Bits = (int64_t{1} << 32) + 5;

// Verifies the case that repeats `period` along axis 0 until that axis has `length`, at little more
// than the cost of a copy. The tensors must be dense and of one shape, and may have an offset. The
// last one is the output.
void VerifyRepeated(Case period, int64_t length);

}  // namespace foothill::test
