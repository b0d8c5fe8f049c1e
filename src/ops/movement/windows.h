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

// The windows over the last axes of `self`, one of `windows` for each, have this shape: the other
// axes, then those within a window, then the windows' places. That is at most kMaxRank in all.
Status MeasureWindows(const View& self, std::span<const Window> windows, Shape* shape);

// The view of that shape, for an input that has been padded.
View Unfold(const View& padded, std::span<const Window> windows, const Shape& shape);

}  // namespace foothill::movement
