#include "aclnnop/aclnn_multilabel_margin_loss.h"
#include "api/operator.h"
#include "ops/loss/reduction.h"

namespace foothill::loss {
namespace {

// One sample becomes a batch of one.
View AsSamples(const View& view) {
  return view.shape.rank < 2 ? view.AtLeast1D().Unsqueeze(0) : view;
}

bool HasDenseRows(const View& matrix, DType dtype) {
  return matrix.dtype == dtype && (matrix.shape[1] == 1 || matrix.strides[1] == 1);
}

Status AddMargins(PlanBuilder& plan, View x, View targets, const View& is_target,
                  const View& losses) {
  const DType type = ComputeTypeOf(x.dtype);
  if (!HasDenseRows(x, type)) FOOTHILL_TRY(plan.AddCopy(x, type, &x));
  if (!HasDenseRows(targets, DType::kInt64)) {
    FOOTHILL_TRY(plan.AddCopy(targets, DType::kInt64, &targets));
  }
  View flags = is_target;
  const bool stages_flags = !HasDenseRows(is_target, type);
  if (stages_flags) FOOTHILL_TRY(plan.AddTemporary(is_target.name, type, x.shape, &flags));
  plan.Add(MultilabelMargin{}, {x, targets}, {flags, losses});
  if (stages_flags) plan.Add(Copy{}, {flags}, {is_target});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnMultilabelMarginLoss, In(self, kRealTypes),
                  In(target, DTypeSet({DType::kInt64, DType::kInt32})), Int(reduction, 0, 2),
                  Out(output, kRealTypes), Out(isTarget, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(self, 0, 2));
  const View x = AsSamples(self);
  if (x.shape[1] == 0)
    return Invalid("self has shape ", self.shape, "; expected at least one class");
  const auto check_like_self = [&](const View& view) {
    return view.AtLeast1D().shape == self.AtLeast1D().shape ? Status() : CheckSameShape(view, self);
  };
  FOOTHILL_TRY(check_like_self(target));
  if (!self.Empty() || !isTarget.Empty()) FOOTHILL_TRY(check_like_self(isTarget));

  const Shape samples = Shape::Of({x.shape[0]});
  const bool reduces = reduction != kNone || self.shape.rank < 2;
  View losses = output;
  FOOTHILL_TRY(reduces ? plan.AddTemporary(output.name, DType::kDouble, samples, &losses)
                       : CheckShape(output, samples, "one element for each row of self"));
  if (!self.Empty()) {
    FOOTHILL_TRY(AddMargins(plan, x, AsSamples(target), AsSamples(isTarget), losses));
  }
  if (!reduces) return {};
  Program p(DType::kDouble);
  return AddLoss(plan, reduction == kMean ? kMean : kSum, p, p.Load(losses), output);
}

}  // namespace foothill::loss
