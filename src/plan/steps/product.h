#pragma once

#include "plan/steps/kinds.h"

namespace foothill {

inline constexpr Kinds<> kProductKinds;

}  // namespace foothill
