#pragma once

#include <variant>

#include "base/status.h"
#include "plan/builder.h"
#include "plan/step.h"

// A lowering adds simpler steps in the place of one that a back end lacks, and they are lowered in
// turn. It must meet the operator's error bound. It must also read its inputs before it writes an
// output, because an in-place operator gives both the same slot.
namespace foothill {

Status Lower(const Step& step, const ApplyMask& kind, PlanBuilder& plan);
Status Lower(const Step& step, const Likelihood& kind, PlanBuilder& plan);
Status Lower(const Step& step, const Normalize& normalize, PlanBuilder& plan);
Status Lower(const Step& step, const NormalizeBackward& kind, PlanBuilder& plan);
// Not for uneven windows or the positions of maxima. It truncates an average of INT64.
Status Lower(const Step& step, const Pool& pool, PlanBuilder& plan);
Status Lower(const Step& step, const PoolBackward& kind, PlanBuilder& plan);
Status Lower(const Step& step, const Rope& rope, PlanBuilder& plan);
Status Lower(const Step& step, const Triangle& triangle, PlanBuilder& plan);
// For a norm alone.
Status Lower(const Step& step, const Reduce& reduce, PlanBuilder& plan);

template <class Kind>
concept Lowerable = requires(const Step& step, const Kind& kind, PlanBuilder& plan) {
  Lower(step, kind, plan);
};

inline bool HasLowering(const Step& step) {
  if (const auto* reduce = std::get_if<Reduce>(&step.kind)) return reduce->op == ReduceOp::kNorm;
  if (const auto* pool = std::get_if<Pool>(&step.kind))
    return step.outputs.size() == 1 && pool->IsEven();
  return std::visit([]<class Kind>(const Kind&) { return Lowerable<Kind>; }, step.kind);
}

// The step must have a lowering.
inline Status Lower(const Step& step, PlanBuilder& plan) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) {
        if constexpr (Lowerable<Kind>) return Lower(step, kind, plan);
        return Status();
      },
      step.kind);
}

}  // namespace foothill
