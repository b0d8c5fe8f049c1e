#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/product.h.
namespace foothill::cpu {}  // namespace foothill::cpu
