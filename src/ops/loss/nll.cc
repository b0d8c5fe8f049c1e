#include "aclnnop/aclnn_nll_loss.h"
#include "aclnnop/aclnn_nll_loss_backward.h"
#include "api/operator.h"

namespace foothill::nll {
namespace {

constexpr DTypeSet kTargetTypes = {DType::kInt64, DType::kInt32, DType::kUint8};
constexpr int64_t kNone = 0;
constexpr int64_t kMean = 1;

// The samples of a call. `self` has their axes, with that of the classes as its second or only one.
struct Samples {
  View target;
  Indexing in_self = Indexing(0);
  View weights;  // 0 for an ignored sample
};

// Checks a tensor that holds one number, and drops its axis if it has one.
Status ResolveNumber(const View& view, View* number) {
  if (view.shape.rank > 1 || view.shape.Count() != 1) {
    return Invalid(view.name, " has shape ", view.shape, "; expected () or (1)");
  }
  *number = view.AtLeast1D().At(0, 0);
  return {};
}

// Checks the loss or its gradient.
Status ResolveLoss(const View& view, const Samples& samples, int64_t reduction, View* loss) {
  if (reduction != kNone || samples.target.shape.rank == 0) return ResolveNumber(view, loss);
  *loss = view;
  return CheckSameShape(view, samples.target);
}

// Checks the arguments, and looks up the weights, which also checks every target.
Status AddSamples(PlanBuilder& plan, const View& self, const View& target, const View& weight,
                  int64_t ignore_index, Samples* samples) {
  FOOTHILL_TRY(CheckSameDType(weight, self));
  const int classes = self.shape.rank == 1 ? 0 : 1;
  samples->target = target;
  FOOTHILL_TRY(classes == 0 ? ResolveNumber(target, &samples->target)
                            : CheckShape(target, self.shape.Without(classes),
                                         "the shape of self without its classes"));
  FOOTHILL_TRY(
      CheckShape(weight, Shape::Of({self.shape[classes]}), "one element for each class of self"));
  const Shape& shape = samples->target.shape;
  samples->in_self = Indexing(1U << classes, 0, 0);
  Indexing in_weight(1, 0, shape.rank);
  samples->in_self.ignored = in_weight.ignored = ignore_index;
  FOOTHILL_TRY(plan.AddTemporary(weight.name, weight.dtype, shape, &samples->weights));
  plan.Add(Gather{in_weight}, {weight, samples->target}, {samples->weights});
  return {};
}

Status PlanLoss(PlanBuilder& plan, const View& self, const Samples& samples, int64_t reduction,
                int64_t ignore_index, const View& out, const View& total_weight) {
  View loss;
  View total;
  FOOTHILL_TRY(CheckSameDType(out, self));
  FOOTHILL_TRY(CheckSameDType(total_weight, self));
  FOOTHILL_TRY(ResolveLoss(out, samples, reduction, &loss));
  FOOTHILL_TRY(ResolveNumber(total_weight, &total));
  View picked;
  FOOTHILL_TRY(plan.AddTemporary(self.name, self.dtype, samples.target.shape, &picked));
  plan.Add(Gather{samples.in_self}, {self, samples.target}, {picked});

  Program p(self.dtype);
  const Value weight = p.Load(samples.weights);
  const Value term =
      Where(p.Load(samples.target, DType::kInt64) == ignore_index, 0, -p.Load(picked) * weight);
  if (reduction == kNone && samples.target.shape.rank > 0) {
    FOOTHILL_TRY(plan.Map(p, term, loss));
    plan.Add(Fill{}, {}, {total});
    return {};
  }
  if (reduction != kMean) {
    FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), kAllAxes, p, term, loss));
    return plan.Reduce(Reduction::Sum(), kAllAxes, p, weight, total);
  }

  // Neither sum is rounded to a narrow dtype before the division.
  View terms;
  View weights;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, {}, &terms));
  FOOTHILL_TRY(plan.AddTemporary(total.name, DType::kDouble, {}, &weights));
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), kAllAxes, p, term, terms));
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), kAllAxes, p, weight, weights));
  Program mean(DType::kDouble);
  const Value divisor = mean.Load(weights);
  return plan.Map(mean, {mean.Load(terms) / divisor, divisor}, {loss, total});
}

Status PlanGradient(PlanBuilder& plan, const View& grad_output, const View& self,
                    const Samples& samples, int64_t reduction, const View& total_weight,
                    const View& grad_input) {
  View gradient;
  View total;
  FOOTHILL_TRY(CheckSameDType(grad_output, self));
  FOOTHILL_TRY(CheckSameDType(total_weight, self));
  FOOTHILL_TRY(CheckSameDType(grad_input, self));
  FOOTHILL_TRY(ResolveLoss(grad_output, samples, reduction, &gradient));
  FOOTHILL_TRY(ResolveNumber(total_weight, &total));
  FOOTHILL_TRY(CheckSameShape(grad_input, self));
  if (grad_input.Empty()) return {};

  Program p(self.dtype);
  const Value factor = reduction == kMean ? p.Load(gradient) / p.Load(total) : p.Load(gradient);
  FOOTHILL_TRY(plan.Map(p, -factor * p.Load(samples.weights), samples.weights));
  plan.Add(Fill{}, {}, {grad_input});
  plan.Add(Scatter{samples.in_self}, {samples.weights, samples.target}, {grad_input});
  return {};
}

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnNLLLoss, In(self, kRealTypes), In(target, kTargetTypes),
                      In(weight, kRealTypes), Int(reduction, 0, 2), Int(ignoreIndex),
                      Out(out, kRealTypes), Out(totalWeight, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  Samples samples;
  FOOTHILL_TRY(AddSamples(plan, self, target, weight, ignoreIndex, &samples));
  return PlanLoss(plan, self, samples, reduction, ignoreIndex, out, totalWeight);
}

FOOTHILL_CPU_OPERATOR(aclnnNLLLossBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                      In(target, kTargetTypes), In(weight, kRealTypes), Int(reduction, 0, 2),
                      Int(ignoreIndex), In(totalWeight, kRealTypes), Out(gradInput, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  Samples samples;
  FOOTHILL_TRY(AddSamples(plan, self, target, weight, ignoreIndex, &samples));
  return PlanGradient(plan, gradOutput, self, samples, reduction, totalWeight, gradInput);
}

}  // namespace foothill::nll
