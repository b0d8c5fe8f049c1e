#pragma once

#include "plan/steps/kinds.h"

namespace foothill {

inline constexpr Kinds<> kReductionKinds;

}  // namespace foothill
