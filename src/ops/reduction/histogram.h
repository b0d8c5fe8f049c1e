#pragma once

#include <cstdint>
#include <optional>

#include "plan/builder.h"

namespace foothill {

// Sets each element of the 1-D `totals` to the sum of the weights whose places name it. If the
// weights are not Given(), each is 1. A place that is neither in range nor `ignored` fails the
// launch.
Status AddTally(PlanBuilder& plan, const View& places, View weights, const View& totals,
                std::optional<int64_t> ignored = {});

}  // namespace foothill
