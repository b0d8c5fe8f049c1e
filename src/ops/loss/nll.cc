#include "aclnnop/aclnn_nll_loss.h"
#include "aclnnop/aclnn_nll_loss2d.h"
#include "aclnnop/aclnn_nll_loss2d_backward.h"
#include "aclnnop/aclnn_nll_loss_backward.h"
#include "api/operator.h"
#include "ops/loss/reduction.h"

namespace foothill::loss {
namespace {

constexpr DTypeSet kTargetTypes = {DType::kInt64, DType::kInt32, DType::kUint8};

// The arguments that the loss and its gradient share.
struct LikelihoodCall {
  // Self has the axes of the samples, with that of the classes as its second or only one.
  int ClassAxis() const { return self.shape.rank == 1 ? 0 : 1; }

  // `losses` is the loss or its gradient.
  Status Resolve(const View& losses, const View& total_weight) {
    for (const View* view : {&weight, &losses, &total_weight}) {
      FOOTHILL_TRY(CheckSameDType(*view, self));
    }
    FOOTHILL_TRY(ClassAxis() == 0 ? ResolveNumber(target, &target)
                                  : CheckShape(target, self.shape.Without(1),
                                               "the shape of self without its classes"));
    FOOTHILL_TRY(CheckShape(weight, Shape::Of({self.shape[ClassAxis()]}),
                            "one element for each class of self"));
    loss = losses;
    FOOTHILL_TRY(IsReduced() ? ResolveNumber(losses, &loss) : CheckSameShape(losses, target));
    return ResolveNumber(total_weight, &total);
  }

  bool IsReduced() const { return reduction != kNone || target.shape.rank == 0; }

  const View& self;
  View target;
  const View& weight;
  int64_t reduction;
  int64_t ignore_index;
  View loss = {};
  View total = {};
};

Status AddLikelihood(PlanBuilder& plan, LikelihoodCall call, const View& out,
                     const View& total_weight) {
  FOOTHILL_TRY(call.Resolve(out, total_weight));
  View x = call.self;
  for (int axis = call.ClassAxis() + 1; axis < x.shape.rank; ++axis)
    x = x.Transpose(axis - 1, axis);
  Likelihood kind = {Likelihood::Form::kEach, call.ignore_index};
  if (call.IsReduced()) {
    kind.form = call.reduction == kMean ? Likelihood::Form::kMean : Likelihood::Form::kSum;
  }
  plan.Add(kind, {x, call.target, call.weight}, {call.loss, call.total});
  return {};
}

Status AddLikelihoodGradient(PlanBuilder& plan, const View& grad_output, LikelihoodCall call,
                             const View& total_weight, const View& grad_input) {
  FOOTHILL_TRY(call.Resolve(grad_output, total_weight));
  FOOTHILL_TRY(CheckSameDType(grad_input, call.self));
  FOOTHILL_TRY(CheckSameShape(grad_input, call.self));
  Indexing in_self(1U << call.ClassAxis(), 0, 0);
  Indexing in_weight(1, 0, call.target.shape.rank);
  in_self.ignored = in_weight.ignored = call.ignore_index;
  // Looking up the weights checks every target before anything is written.
  View slopes;
  FOOTHILL_TRY(plan.AddTemporary(call.weight.name, call.weight.dtype, call.target.shape, &slopes));
  plan.Add(Gather{in_weight}, {call.weight, call.target}, {slopes});
  if (grad_input.Empty()) return {};

  Program p(call.self.dtype);
  const Value gradient = p.Load(call.loss);
  const Value factor = call.reduction == kMean ? gradient / p.Load(call.total) : gradient;
  FOOTHILL_TRY(plan.Map(p, -factor * p.Load(slopes), slopes));
  plan.Add(Fill{}, {}, {grad_input});
  plan.Add(Scatter{in_self}, {slopes, call.target}, {grad_input});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnNLLLoss, In(self, kRealTypes), In(target, kTargetTypes),
                  In(weight, kRealTypes), Int(reduction, 0, 2), Int(ignoreIndex),
                  Out(out, kRealTypes), Out(totalWeight, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  return AddLikelihood(plan, {self, target, weight, reduction, ignoreIndex}, out, totalWeight);
}

FOOTHILL_OPERATOR(aclnnNLLLoss2d, In(self, kRealTypes, kChannelsFirst), In(target, kTargetTypes),
                  In(weight, kRealTypes), Int(reduction, 0, 2), Int(ignoreIndex),
                  Out(out, kRealTypes), Out(totalWeight, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(self, 4, 4));
  return AddLikelihood(plan, {self, target, weight, reduction, ignoreIndex}, out, totalWeight);
}

FOOTHILL_OPERATOR(aclnnNLLLossBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kTargetTypes), In(weight, kRealTypes), Int(reduction, 0, 2),
                  Int(ignoreIndex), In(totalWeight, kRealTypes), Out(gradInput, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(self, 1, 2));
  return AddLikelihoodGradient(plan, gradOutput, {self, target, weight, reduction, ignoreIndex},
                               totalWeight, gradInput);
}

FOOTHILL_OPERATOR(aclnnNLLLoss2dBackward, In(gradOutput, kRealTypes),
                  In(self, kRealTypes, kChannelsFirst), In(target, kTargetTypes),
                  In(weight, kRealTypes), Int(reduction, 0, 2), Int(ignoreIndex),
                  In(totalWeight, kRealTypes), Out(gradInput, kRealTypes, kChannelsFirst)) {
  FOOTHILL_TRY(CheckRank(self, 4, 4));
  return AddLikelihoodGradient(plan, gradOutput, {self, target, weight, reduction, ignoreIndex},
                               totalWeight, gradInput);
}

}  // namespace foothill::loss
