#pragma once

#include <cstdint>

// The further kernel tables of one family, each as X(Kind, member).
#define FOOTHILL_LINALG_TABLES(X)

namespace foothill {
struct Step;
}  // namespace foothill

// The Run, Cost and ScratchBytes of its further kinds of step, which are declared above.
namespace foothill::cpu {
struct Job;
}  // namespace foothill::cpu
