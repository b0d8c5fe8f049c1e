#pragma once

#include "plan/steps/kinds.h"

namespace foothill {

// Moves the bits of the input to the output. They have one shape and one dtype.
struct Copy {};

inline constexpr Kinds<Copy> kMovementKinds;

}  // namespace foothill
