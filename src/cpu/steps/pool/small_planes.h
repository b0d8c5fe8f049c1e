#pragma once

#include "cpu/drivers.h"

namespace foothill::cpu {

// Runs a Pool step on many small planes. For any other, it does nothing and returns false.
bool PoolSmallPlanes(const Job& job, const Pool& pool);

}  // namespace foothill::cpu
