#pragma once

#include "unary/expected.h"

// The activations and derivatives that the rows of several files need.
namespace foothill::test::unary {

Expected Silu(Real x);
Expected Gelu(Real x);
Expected TanhGelu(Real x);

// Declares `approximate`, and tells whether it asks for the tanh form.
bool Approximates(Call& c);

// Rounded once to the working precision. A long double would round a product of doubles twice.
Real WorkingProduct(aclDataType dtype, Real a, Real b);

// The derivative of an activation, as a sum of two terms that may cancel.
struct Slope {
  Real first;
  Real second;
  double ulps;             // of the sum of their magnitudes
  double flushed = 0x1p7;  // it may be 0 below so many of the smallest normal (8 times in double)
};

Slope SiluSlope(Real x);
Slope GeluSlope(Real x);
Slope TanhGeluSlope(Real x);

// Checks dy times the slope.
void ExpectSlope(Argument& out, int64_t i, Real dy, const Slope& slope);

}  // namespace foothill::test::unary
