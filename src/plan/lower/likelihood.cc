// One Gather picks each sample's element and another its weight. Their products are formed in
// double.

#include "plan/lower/lower.h"

namespace foothill {

Status Lower(const Step& step, const Likelihood& kind, PlanBuilder& plan) {
  const View& x = step.inputs[0];
  const View& targets = step.inputs[1];
  const View& loss = step.outputs[0];
  const View& total_weight = step.outputs[1];
  const int rank = targets.shape.rank;
  const auto pick = [&](const View& table, Indexing indexing, View* picked) {
    FOOTHILL_TRY(plan.AddTemporary(table.name, table.dtype, targets.shape, picked));
    indexing.ignored = kind.ignored;
    plan.Add(Gather{indexing}, {table, targets}, {*picked});
    return Status();
  };
  View elements, weights;
  FOOTHILL_TRY(pick(x, {1U << rank, rank, 0}, &elements));
  FOOTHILL_TRY(pick(step.inputs[2], {1, 0, rank}, &weights));

  Program p(DType::kDouble);
  const Value each = Where(p.Load(targets, DType::kInt64) == kind.ignored, p.Hold(0),
                           -p.Load(elements) * p.Load(weights));
  if (kind.form == Likelihood::Form::kEach) {
    FOOTHILL_TRY(plan.Map(p, each, loss));
    plan.Add(Fill{}, {}, {total_weight});
    return {};
  }
  View sum, weight;
  FOOTHILL_TRY(plan.AddTemporary(loss.name, DType::kDouble, {}, &sum));
  FOOTHILL_TRY(plan.AddTemporary(total_weight.name, DType::kDouble, {}, &weight));
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), kAllAxes, p, each, sum));
  Program q(DType::kDouble);
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), kAllAxes, q, q.Load(weights), weight));
  Program r(DType::kDouble);
  const Value divisor = r.Load(weight);
  const Value result = kind.form == Likelihood::Form::kMean ? r.Load(sum) / divisor : r.Load(sum);
  return plan.Map(r, {result, divisor}, {loss, total_weight});
}

}  // namespace foothill
