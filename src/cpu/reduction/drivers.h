#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/reduction.h.
namespace foothill::cpu {}  // namespace foothill::cpu
