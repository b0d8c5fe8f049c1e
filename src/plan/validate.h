#pragma once

#include <span>

#include "base/status.h"
#include "plan/plan.h"

// Finds the mistakes of planners and lowerings, which no caller can cause. It takes time, so it
// runs only under the checker. A failure is ACL_ERROR_INTERNAL_ERROR.
namespace foothill {

// Checks the operands against what the step's header says of them.
Status Validate(const Step& step);

// The same for every step. It also checks that each operand lies within its argument or its
// temporary, and that no temporary is read before it is written.
Status Validate(const Plan& plan, std::span<const Extent> temporaries);

}  // namespace foothill
