#pragma once

#include <functional>

#include "base/status.h"
#include "plan/plan.h"

// A call is refused if it would write two results to one byte. Views that are interleaved but share
// no byte are accepted.
namespace foothill {

// Checks that no two elements of a view that is written have the same address.
Status CheckDistinctElements(const View& view);

// Checks that no two of the plan's outputs share a byte. address_of(slot) may be null, which
// overlaps nothing.
Status CheckDisjointOutputs(const Plan& plan, const std::function<const void*(int)>& address_of);

}  // namespace foothill
