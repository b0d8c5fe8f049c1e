#pragma once

#include "cpu/drivers.h"

// The drivers of the step kinds in plan/steps/movement.h.
namespace foothill::cpu {

void Run(const Job& job, const Copy& copy);

}  // namespace foothill::cpu
