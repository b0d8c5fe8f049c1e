// One Map computes both partners, from a view of each.

#include "plan/iteration_space.h"
#include "plan/lower/lower.h"

namespace foothill {

Status Lower(const Step& step, const Rope& rope, PlanBuilder& plan) {
  const int axis = step.outputs[0].shape.rank - 1;
  const int64_t half = step.outputs[0].shape[axis] / 2;
  const auto partners = [&](const View& view) {
    const auto part = [&](int64_t i) {
      return rope.pairs ? view.Slice(axis, i, half, 2) : view.Narrow(axis, i * half, half);
    };
    return std::array{part(0), part(1)};
  };
  const auto x = partners(step.inputs[0]);
  const auto cos = partners(step.inputs[1]);
  const auto sin = partners(step.inputs[2]);
  const auto out = partners(step.outputs[0]);

  Program p(CommonFloatType(step));
  const Value first = p.Load(x[0]);
  const Value second = p.Load(x[1]);
  return plan.Map(p,
                  {first * p.Load(cos[0]) - second * p.Load(sin[0]),
                   second * p.Load(cos[1]) + first * p.Load(sin[1])},
                  {out[0], out[1]});
}

}  // namespace foothill
