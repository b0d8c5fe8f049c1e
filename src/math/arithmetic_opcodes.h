#pragma once

// Further rows of FOOTHILL_OPCODES.
// clang-format off
#define FOOTHILL_ARITHMETIC_OPCODES(X)                                                             \
  X(Quotient, 2, 1, kNumber, kHeavy)      /* a, b; whether a / b is floored, or else truncated */  \
  X(Remainder, 2, 1, kNumber, kHeavy)     /* the same: what that quotient leaves, as fmod does */  \
  X(Gcd, 2, 0, kInteger, kLight)                                                                   \
  X(Atan2, 2, 0, kReal, kHeavy)           /* y, x */                                               \
  X(Blend, 3, 0, kReal, kLight)           /* start, end, weight: as Lerp */
// clang-format on
