#include "plan/outputs.h"

#include "base/footprint.h"
#include "plan/checks.h"

namespace foothill {
namespace {

// Only the difference between two indices matters. So if any two elements coincide, then so do two
// that have index 0 on all axes before the first on which they differ, where one has index 0 too.
bool HasCoincidingElements(View view) {
  const auto base = static_cast<uintptr_t>(-view.Bytes().begin);
  for (int axis = 0; axis < view.shape.rank; ++axis) {
    if (view.shape[axis] == 1) continue;
    const View others = view.Narrow(axis, 1, view.shape[axis] - 1);
    view = view.Narrow(axis, 0, 1);
    if (Footprint::OfView(base, view).MayOverlap(Footprint::OfView(base, others))) return true;
  }
  return false;
}

uintptr_t FirstElement(const View& view, uintptr_t base) {
  return base + view.offset * SizeOf(view.dtype);
}

bool IsAllowed(const Plan& plan, const View& a, uintptr_t a_base, const View& b, uintptr_t b_base) {
  const std::optional<Plan::AllowedOverlap>& allowed = plan.allowed_overlap;
  return allowed && allowed->first_slot == a.slot && allowed->second_slot == b.slot &&
         FirstElement(a, a_base) + allowed->distance == FirstElement(b, b_base) &&
         SizeOf(a.dtype) == SizeOf(b.dtype) && a.shape == b.shape && a.strides == b.strides;
}

}  // namespace

Status CheckDistinctElements(const View& view) {
  if (!view.MayOverlapItself()) return {};
  for (int axis = 0; axis < view.shape.rank; ++axis) {
    if (view.shape[axis] > 1 && view.strides[axis] == 0) {
      return Invalid(view.name, " has stride 0 on axis ", axis, " of length ", view.shape[axis],
                     "; expected a nonzero stride, since it is written");
    }
  }
  if (!HasCoincidingElements(view)) return {};
  return Invalid(view.name, " has shape ", view.shape, " and strides ",
                 Shape{view.shape.rank, view.strides},
                 ", so its elements overlap; expected an address of its own for each element, "
                 "since it is written");
}

Status CheckDisjoint(const Plan& plan, const View& a, uintptr_t a_base, const View& b,
                     uintptr_t b_base) {
  if (IsAllowed(plan, a, a_base, b, b_base) ||
      !Footprint::OfView(a_base, a).MayOverlap(Footprint::OfView(b_base, b))) {
    return {};
  }
  return Invalid(b.name, " shares memory with ", a.name,
                 "; expected outputs that have no byte in common");
}

}  // namespace foothill
