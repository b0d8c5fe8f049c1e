#pragma once

#include <cstdint>
#include <vector>

#include "harness/case.h"
#include "harness/element.h"

// Runs a case and judges it. Each function fails the running test, with a description of the case,
// at the first thing that is wrong.
namespace foothill::test {

// The outputs of a call, each slice by slice.
using Outputs = std::vector<Array>;

// Checks that the call succeeds and changes no byte but those of its outputs' elements.
Outputs Execute(const Case& c);

// Also compares every element of the outputs with the reference.
Outputs Verify(const Case& c);

// Also compares the first output with `values`, whose last entry stands for all further elements.
void VerifyGives(const Case& c, const std::vector<Real>& values, double relative_error = 0);

// Verifies the case that repeats `period` along axis 0 until that axis has `length`, at little more
// than the cost of a copy. The tensors must be dense and of one shape, and may have an offset.
void VerifyRepeated(const Case& period, int64_t length);

// Whether `found`, of type `dtype`, is a right result.
bool Matches(Real found, const Expected& expected, aclDataType dtype);

}  // namespace foothill::test
