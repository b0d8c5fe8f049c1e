#include "plan/outputs.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <vector>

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

// Two outputs can share a byte only if their ranges [begin, end) overlap.
struct PlacedOutput {
  const View* view;
  uintptr_t base;
  uintptr_t begin;
  uintptr_t end;
};

constexpr size_t kFewOutputs = 8;

// It is exact, and too slow for every pair.
Status CheckDisjoint(const Plan& plan, const PlacedOutput& a, const PlacedOutput& b) {
  if (IsAllowed(plan, *a.view, a.base, *b.view, b.base) ||
      !Footprint::OfView(a.base, *a.view).MayOverlap(Footprint::OfView(b.base, *b.view))) {
    return {};
  }
  return Invalid(b.view->name, " shares memory with ", a.view->name,
                 "; expected outputs that have no byte in common");
}

void SortByBegin(std::span<PlacedOutput> outputs) {
  std::ranges::sort(outputs, {}, &PlacedOutput::begin);
}

// Interleaved outputs, such as the columns of a matrix, all have overlapping extents. This replaces
// each by its range modulo the longest stride of the first, in which such outputs lie apart.
void FoldExtents(std::span<PlacedOutput> outputs) {
  const auto step = [](const View& view, int axis) -> uintptr_t {
    return std::abs(view.strides[axis]) * SizeOf(view.dtype);
  };
  const uintptr_t origin = outputs[0].begin;
  uintptr_t period = 1;
  for (int axis = 0; axis < outputs[0].view->shape.rank; ++axis) {
    period = std::max(period, step(*outputs[0].view, axis));
  }
  for (PlacedOutput& output : outputs) {
    const View& view = *output.view;
    output.begin = (output.begin - origin) % period;
    output.end = output.begin + SizeOf(view.dtype);
    for (int axis = 0; axis < view.shape.rank; ++axis) {
      output.end += step(view, axis) % period * (view.shape[axis] - 1);
    }
    if (output.end > period) output.begin = 0;  // It wraps around, and so may meet any other.
  }
  SortByBegin(outputs);
}

// The outputs are sorted.
Status CheckNeighbours(const Plan& plan, std::span<const PlacedOutput> outputs) {
  for (auto a = outputs.begin(); a != outputs.end(); ++a) {
    for (auto b = a + 1; b != outputs.end() && b->begin < a->end; ++b) {
      const bool in_order = a->view->slot < b->view->slot;
      FOOTHILL_TRY(CheckDisjoint(plan, in_order ? *a : *b, in_order ? *b : *a));
    }
  }
  return {};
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

Status CheckDisjointOutputs(const Plan& plan, const std::function<const void*(int)>& address_of) {
  if (plan.written.size() < 2) return {};
  std::array<PlacedOutput, kFewOutputs> few;
  std::vector<PlacedOutput> many(plan.written.size() > few.size() ? plan.written.size() : 0);
  PlacedOutput* const outputs = many.empty() ? few.data() : many.data();
  size_t count = 0;
  for (const auto& [slot, bytes] : plan.written) {
    const auto base = reinterpret_cast<uintptr_t>(address_of(slot));
    if (base == 0) continue;
    outputs[count++] = {&plan.arguments[slot], base, base + bytes.begin, base + bytes.end};
  }
  std::span rest(outputs, count);
  SortByBegin(rest);
  while (!rest.empty()) {
    // The outputs whose extents form one chain of overlaps.
    size_t length = 1;
    for (uintptr_t end = rest[0].end; length < rest.size() && rest[length].begin < end; ++length) {
      end = std::max(end, rest[length].end);
    }
    if (length > kFewOutputs) FoldExtents(rest.first(length));
    FOOTHILL_TRY(CheckNeighbours(plan, rest.first(length)));
    rest = rest.subspan(length);
  }
  return {};
}

}  // namespace foothill
