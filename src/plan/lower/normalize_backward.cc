// With z = (x - mean) rstd and g = dy weight, the gradient of x is
// rstd (g - mean(g) - z mean(g z)). Each mean, and each gradient of a factor, is a Reduce.

#include "plan/lower/lower.h"
#include "plan/widest_float_type.h"

namespace foothill {
namespace {

// The mean of a term over each run, and over the runs that are coupled with it.
Status AddMeanOfRuns(PlanBuilder& plan, const Step& step, const NormalizeBackward& kind,
                     const Program& p, const Value& term, View* means) {
  const char* const name = step.inputs[0].name;
  const DType type = WidestFloatType(step);
  FOOTHILL_TRY(plan.AddTemporary(name, type, step.inputs[3].shape, means));
  FOOTHILL_TRY(
      plan.Reduce(Reduction::Mean(), {~uint32_t{0} << kind.first_axis, true}, p, term, *means));
  if (kind.coupled == 1) return {};
  const int64_t count = means->shape.Count() / kind.coupled;
  const View rows = means->Reshape(Shape::Of({count, kind.coupled})).value_or(*means);
  View joint;
  FOOTHILL_TRY(plan.AddTemporary(name, type, Shape::Of({count, 1}), &joint));
  Program runs(type);
  FOOTHILL_TRY(plan.Reduce(Reduction::Mean(), Axes::One(1, true), runs, runs.Load(rows), joint));
  plan.Add(Copy{}, {joint.BroadcastTo(rows.shape)}, {rows});
  return {};
}

}  // namespace

Status Lower(const Step& step, const NormalizeBackward& kind, PlanBuilder& plan) {
  const View& dy = step.inputs[0];
  const View& x = step.inputs[1];
  const View& mean = step.inputs[2];
  const View& rstd = step.inputs[3];
  const View& weight = step.inputs[4];
  const DType type = WidestFloatType(step);
  const auto z_in = [&](Program& p) {
    return (mean.Empty() ? p.Load(x) : p.Load(x) - p.Load(mean)) * p.Load(rstd);
  };
  const bool weighs_terms = !weight.Empty() && (!kind.one_weight_per_run || kind.coupled > 1);
  const auto g_in = [&](Program& p) {
    return weighs_terms ? p.Load(dy) * p.Load(weight) : p.Load(dy);
  };

  const Axes along = {~uint32_t{0} << kind.first_axis, true};
  const Axes shared = {kind.one_weight_per_run ? along.bits : ~along.bits, true};
  if (!step.outputs[1].Empty()) {
    Program p(type);
    FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), shared, p, p.Load(dy) * z_in(p), step.outputs[1]));
  }
  if (!step.outputs[2].Empty()) {
    Program p(type);
    FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), shared, p, p.Load(dy), step.outputs[2]));
  }
  if (step.outputs[0].Empty()) return {};
  // A back end may have a kernel for the gradient of x alone.
  if (!step.outputs[1].Empty() || !step.outputs[2].Empty()) {
    plan.Add(kind, step.inputs, {step.outputs[0], kAbsent, kAbsent});
    return {};
  }

  View shift, slope;
  if (!mean.Empty()) {
    Program p(type);
    FOOTHILL_TRY(AddMeanOfRuns(plan, step, kind, p, g_in(p), &shift));
  }
  Program products(type);
  FOOTHILL_TRY(AddMeanOfRuns(plan, step, kind, products, g_in(products) * z_in(products), &slope));
  Program p(type);
  const Value centred = mean.Empty() ? g_in(p) : g_in(p) - p.Load(shift);
  const Value scale = weight.Empty() || weighs_terms ? p.Load(rstd) : p.Load(rstd) * p.Load(weight);
  return plan.Map(p, (centred - z_in(p) * p.Load(slope)) * scale, step.outputs[0]);
}

}  // namespace foothill
