#include <utility>

#include "aclnnop/aclnn_reflection_pad1d.h"
#include "aclnnop/aclnn_reflection_pad1d_backward.h"
#include "aclnnop/aclnn_reflection_pad2d.h"
#include "aclnnop/aclnn_reflection_pad2d_backward.h"
#include "aclnnop/aclnn_reflection_pad3d.h"
#include "aclnnop/aclnn_reflection_pad3d_backward.h"
#include "aclnnop/aclnn_replication_pad1d.h"
#include "aclnnop/aclnn_replication_pad1d_backward.h"
#include "aclnnop/aclnn_replication_pad2d.h"
#include "aclnnop/aclnn_replication_pad2d_backward.h"
#include "aclnnop/aclnn_replication_pad3d.h"
#include "aclnnop/aclnn_replication_pad3d_backward.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/padding/borders.h"
#include "plan/complex.h"

namespace foothill {
namespace {

using movement::kAnyType;

constexpr DTypeSet kPadGradientTypes = kRealTypes | kComplexTypes;
constexpr Borders::Source kMirror = Borders::Source::kMirror;
constexpr Borders::Source kEdge = Borders::Source::kEdge;

Status PlanPad(PlanBuilder& plan, Borders borders, const View& self, const IntArray& padding,
               const View& out) {
  FOOTHILL_TRY(borders.Read(self, padding));
  FOOTHILL_TRY(movement::CheckResult(out, self, borders.padded(), "the padded shape of self"));
  return borders.ForEachBox(self, out, [&](const View& inner, const View& outer, uint32_t) {
    plan.Add(Copy{}, {inner.BroadcastTo(outer.shape)}, {outer});
    return Status();
  });
}

// Adds the gradient of one box to `sums`.
Status AddBoxGradient(PlanBuilder& plan, const View& box, uint32_t repeated, const View& sums) {
  View terms = box;
  if (repeated != 0) {
    FOOTHILL_TRY(plan.AddTemporary(box.name, sums.dtype, sums.shape, &terms));
    Program p(sums.dtype);
    FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), {repeated, true}, p, p.Load(box), terms));
  }
  Program p(sums.dtype);
  return plan.Map(p, p.Load(sums) + p.Load(terms), sums);
}

Status PlanPadGradient(PlanBuilder& plan, Borders borders, const View& gradient, const View& self,
                       const IntArray& padding, const View& out) {
  FOOTHILL_TRY(borders.Read(self, padding));
  FOOTHILL_TRY(CheckShape(gradient, borders.padded(), "the padded shape of self"));
  FOOTHILL_TRY(movement::CheckResult(out, gradient, self.shape, "the shape of self"));
  if (out.Empty()) return {};
  const View target = IsComplex(out) ? PairsOf(out) : out;
  const DType compute_type = ComputeTypeOf(target.dtype);
  View sums = target;
  if (target.dtype != compute_type) {
    FOOTHILL_TRY(plan.AddTemporary(out.name, compute_type, target.shape, &sums));
  }
  // Unless elements are cut off, the first box covers them all.
  bool is_set = borders.Cuts();
  if (is_set) plan.Add(Fill{}, {}, {sums});
  const auto add = [&](const View& inner, const View& outer, uint32_t repeated) {
    if (std::exchange(is_set, true)) return AddBoxGradient(plan, outer, repeated, inner);
    plan.Add(Copy{}, {outer}, {inner});
    return Status();
  };
  FOOTHILL_TRY(borders.ForEachBox(sums, IsComplex(out) ? PairsOf(gradient) : gradient, add));
  if (target.dtype != compute_type) plan.Add(Copy{}, {sums}, {target});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnReflectionPad1d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  return PlanPad(plan, {kMirror, 1}, self, padding, out);
}

FOOTHILL_OPERATOR(aclnnReflectionPad1dBackward, In(gradOutput, kPadGradientTypes, kChannelsFirst),
                  In(self, kPadGradientTypes, kChannelsFirst), Ints(padding),
                  Out(gradInput, kPadGradientTypes, kChannelsFirst)) {
  return PlanPadGradient(plan, {kMirror, 1}, gradOutput, self, padding, gradInput);
}

FOOTHILL_OPERATOR(aclnnReflectionPad2d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  return PlanPad(plan, {kMirror, 2}, self, padding, out);
}

FOOTHILL_OPERATOR(aclnnReflectionPad2dBackward, In(gradOutput, kPadGradientTypes, kChannelsFirst),
                  In(self, kPadGradientTypes, kChannelsFirst), Ints(padding),
                  Out(gradInput, kPadGradientTypes, kChannelsFirst)) {
  return PlanPadGradient(plan, {kMirror, 2}, gradOutput, self, padding, gradInput);
}

FOOTHILL_OPERATOR(aclnnReflectionPad3d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  return PlanPad(plan, {kMirror, 3}, self, padding, out);
}

FOOTHILL_OPERATOR(aclnnReflectionPad3dBackward, In(gradOutput, kPadGradientTypes, kChannelsFirst),
                  In(self, kPadGradientTypes, kChannelsFirst), Ints(padding),
                  Out(gradInput, kPadGradientTypes, kChannelsFirst)) {
  return PlanPadGradient(plan, {kMirror, 3}, gradOutput, self, padding, gradInput);
}

FOOTHILL_OPERATOR(aclnnReplicationPad1d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  return PlanPad(plan, {kEdge, 1}, self, padding, out);
}

FOOTHILL_OPERATOR(aclnnReplicationPad1dBackward, In(gradOutput, kPadGradientTypes, kChannelsFirst),
                  In(self, kPadGradientTypes, kChannelsFirst), Ints(padding),
                  Out(gradInput, kPadGradientTypes, kChannelsFirst)) {
  return PlanPadGradient(plan, {kEdge, 1}, gradOutput, self, padding, gradInput);
}

FOOTHILL_OPERATOR(aclnnReplicationPad2d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  return PlanPad(plan, {kEdge, 2}, self, padding, out);
}

FOOTHILL_OPERATOR(aclnnReplicationPad2dBackward, In(gradOutput, kPadGradientTypes, kChannelsFirst),
                  In(self, kPadGradientTypes, kChannelsFirst), Ints(padding),
                  Out(gradInput, kPadGradientTypes, kChannelsFirst)) {
  return PlanPadGradient(plan, {kEdge, 2}, gradOutput, self, padding, gradInput);
}

FOOTHILL_OPERATOR(aclnnReplicationPad3d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  return PlanPad(plan, {kEdge, 3}, self, padding, out);
}

FOOTHILL_OPERATOR(aclnnReplicationPad3dBackward, In(gradOutput, kPadGradientTypes, kChannelsFirst),
                  In(self, kPadGradientTypes, kChannelsFirst), Ints(padding),
                  Out(gradInput, kPadGradientTypes, kChannelsFirst)) {
  return PlanPadGradient(plan, {kEdge, 3}, gradOutput, self, padding, gradInput);
}

}  // namespace foothill
