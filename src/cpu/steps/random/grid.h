#pragma once

#include "cpu/drivers.h"

namespace foothill::cpu {

void FillFromGrid(const Job& job, const Random& random,
                  const distributions::GridExponential& exponential);

}  // namespace foothill::cpu
