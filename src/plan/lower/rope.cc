// One Map computes both partners, from a view of each.

#include "plan/iteration_space.h"
#include "plan/lower/lower.h"

namespace foothill {

Status Lower(const Step& step, const Rope& rope, PlanBuilder& plan) {
  const auto x = rope.Partners(step.inputs[0]);
  const auto cos = rope.Partners(step.inputs[1]);
  const auto sin = rope.Partners(step.inputs[2]);
  const auto out = rope.Partners(step.outputs[0]);

  Program p(CommonFloatType(step));
  const Value first = p.Load(x[0]);
  const Value second = p.Load(x[1]);
  const Value into_first = rope.transposed ? p.Load(sin[1]) : -p.Load(sin[0]);
  const Value into_second = rope.transposed ? -p.Load(sin[0]) : p.Load(sin[1]);
  return plan.Map(
      p,
      {first * p.Load(cos[0]) + second * into_first, second * p.Load(cos[1]) + first * into_second},
      {out[0], out[1]});
}

}  // namespace foothill
