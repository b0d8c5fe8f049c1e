// The two operators of PyTorch's GradScaler.

#include <cmath>

#include "aclnnop/aclnn_amp_update_scale.h"
#include "aclnnop/aclnn_foreach_non_finite_check_and_unscale.h"
#include "ops/foreach/entries.h"

namespace foothill {
namespace {

constexpr DTypeSet kScaleTypes = {DType::kFloat};
constexpr DTypeSet kTrackerTypes = {DType::kInt32};

}  // namespace

// A tensor is finite if its greatest magnitude is. Each is unscaled right after that has been
// found, while it may still be in a cache.
FOOTHILL_OPERATOR(aclnnForeachNonFiniteCheckAndUnscale, InOutList(scaledGrads, kRealTypes),
                  InOut(foundInf, kScaleTypes), In(invScale, kScaleTypes)) {
  View found, factor, peaks, peak;
  FOOTHILL_TRY(OnlyElement(foundInf, &found));
  FOOTHILL_TRY(OnlyElement(invScale, &factor));
  const int64_t count = std::ssize(scaledGrads);
  FOOTHILL_TRY(plan.AddTemporary("scaledGrads", DType::kDouble, Shape::Of({count}), &peaks));
  FOOTHILL_TRY(plan.AddTemporary("scaledGrads", DType::kDouble, {}, &peak));
  const auto add_entry = [&](size_t i) {
    const View& gradient = scaledGrads[i];
    Program p(gradient.dtype);
    const Value x = p.Load(gradient);
    FOOTHILL_TRY(plan.Reduce(Reduction::Norm(HUGE_VAL), kAllAxes, p, x, peaks.At(0, i)));
    return plan.Map(p, x * p.Load(factor), gradient);
  };
  plan.Reserve(2 * count + 2);
  FOOTHILL_TRY(ForEachEntry(plan, {{"scaledGrads", scaledGrads}}, add_entry));
  Program p(DType::kDouble);
  FOOTHILL_TRY(plan.Reduce(Reduction::Max(), kAllAxes, p, p.Load(peaks), peak));
  return plan.Map(p, Where(p.Load(peak) < HUGE_VAL, p.Load(found), 1), found);
}

FOOTHILL_OPERATOR(aclnnAmpUpdateScale, In(scale, kScaleTypes), In(growthTracker, kTrackerTypes),
                  In(foundInf, kScaleTypes), Real(growthFactor), Real(backoffFactor),
                  Int(growthInterval), Out(scaleOut, kScaleTypes),
                  Out(growthTrackerOut, kTrackerTypes)) {
  View old_scale, old_tracker, found, new_scale, new_tracker;
  FOOTHILL_TRY(OnlyElement(scale, &old_scale));
  FOOTHILL_TRY(OnlyElement(growthTracker, &old_tracker));
  FOOTHILL_TRY(OnlyElement(foundInf, &found));
  FOOTHILL_TRY(OnlyElement(scaleOut, &new_scale));
  FOOTHILL_TRY(OnlyElement(growthTrackerOut, &new_tracker));

  Program p(DType::kDouble);
  const Value overflowed = p.Load(found) != 0;
  const Value successes = p.Load(old_tracker) + 1;
  const Value is_due = successes == static_cast<double>(growthInterval);
  const Value current = p.Load(old_scale);
  const Value grown = current * growthFactor;
  const Value grows =
      is_due & (Abs(Convert(Convert(grown, DType::kFloat), DType::kDouble)) < HUGE_VAL);
  FOOTHILL_TRY(plan.Map(p, Where(overflowed, current * backoffFactor, Where(grows, grown, current)),
                        new_scale));

  Program q(DType::kInt32, DType::kInt64);
  const Value count = q.Load(old_tracker) + 1;
  const Value restarts =
      (count == growthInterval) | Convert(q.Load(found, DType::kBool), DType::kInt64);
  return plan.Map(q, Where(restarts, 0, count), new_tracker);
}

}  // namespace foothill
