#pragma once

#include <cstdint>
#include <span>

#include "base/scalar.h"
#include "base/status.h"
#include "plan/builder.h"

// Padding and sliding windows, for any planner.
namespace foothill::movement {

// Copies `self` into `out`, from the index `corner` on, and fills the rest. It lies wholly inside.
void AddPadded(PlanBuilder& plan, const View& self, const Shape& corner, const Scalar& filler,
               View out);

// A window that slides along one axis. Its padding is 0 or more, and the rest 1 or more.
struct Window {
  int64_t size = 1;
  int64_t dilation = 1;
  int64_t padding = 0;
  int64_t stride = 1;
};

// Gives a view of all the windows over the last axes of `self`, one of `windows` for each. It has
// the other axes, then those within a window, then the windows' places, and at most kMaxRank in
// all. With any padding, it is a view of a temporary.
Status Unfold(PlanBuilder& plan, const View& self, std::span<const Window> windows,
              const Scalar& filler, View* unfolded);

}  // namespace foothill::movement
