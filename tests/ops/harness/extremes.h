#pragma once

#include "harness/distributions.h"

// Finite floating-point inputs at the ends of the range.
namespace foothill::test {

Real SmallestNormal(aclDataType dtype);

// A number of any sign and exponent that the dtype has, subnormals included.
double AnyMagnitude(aclDataType dtype, Rng& rng);

// Numbers that are all near the largest value, all subnormal, all of one random size or widely
// mixed. One such kind is drawn for the whole tensor, or one for each slice, and then some slices
// are ordinary or constant.
Distribution Extremes(Rng& rng);

// Numbers of widely mixed sizes, of which no product of two overflows or underflows the type that
// it is computed in, and no sum of a few thousand products.
Distribution ExtremeFactors();

// The error that a result may have for being subnormal in the type that it is computed in.
double SubnormalSlack(aclDataType dtype, Real right);

}  // namespace foothill::test
