#pragma once

#include <cstdint>

#include "plan/builder.h"
#include "plan/checks.h"

// What the losses share.
namespace foothill::loss {

// The values of the argument `reduction`.
inline constexpr int64_t kNone = 0;
inline constexpr int64_t kMean = 1;
inline constexpr int64_t kSum = 2;

// Stores a program's losses in `out`, or their mean or sum.
inline Status AddLoss(PlanBuilder& plan, int64_t reduction, const Program& p, const Value& term,
                      const View& out) {
  if (reduction == kNone) return plan.Map(p, term, out);
  return plan.Reduce(reduction == kMean ? Reduction::Mean() : Reduction::Sum(), kAllAxes, p, term,
                     out);
}

// Checks a tensor that holds one number, and drops its axis if it has one.
inline Status ResolveNumber(const View& view, View* number) {
  if (view.shape.rank > 1 || view.shape.Count() != 1) {
    return Invalid(view.name, " has shape ", view.shape, "; expected () or (1)");
  }
  *number = view.AtLeast1D().At(0, 0);
  return {};
}

}  // namespace foothill::loss
