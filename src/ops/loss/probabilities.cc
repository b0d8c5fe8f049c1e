// The pointwise losses of probabilities and of logits.

#include <cmath>

#include "aclnnop/aclnn_binary_cross_entropy.h"
#include "aclnnop/aclnn_binary_cross_entropy_backward.h"
#include "aclnnop/aclnn_binary_cross_entropy_with_logits.h"
#include "aclnnop/aclnn_binary_cross_entropy_with_logits_backward.h"
#include "aclnnop/aclnn_kl_div.h"
#include "aclnnop/aclnn_kl_div_backward.h"
#include "aclnnop/aclnn_kl_div_target_backward.h"
#include "aclnnop/aclnn_soft_margin_loss.h"
#include "aclnnop/aclnn_soft_margin_loss_backward.h"
#include "api/operator.h"
#include "ops/loss/pointwise.h"

namespace foothill::loss {
namespace {

// ln(1 + exp(x)), which is x to the last place beyond the threshold.
Value Softplus(const Value& x) {
  return Apply(Opcode::kSoftplus, {x}, {Scalar::Real(1), Scalar::Real(40)});
}

// NaN stays.
Value AtLeast(const Value& x, double least) {
  return Apply(Opcode::kClamp, {x}, {Scalar::Real(least), Scalar::Real(HUGE_VAL)});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnBinaryCrossEntropy, In(self, kRealTypes), In(target, kRealTypes),
                  In(weight, kRealTypes, kOptional), Int(reduction, 0, 2), Out(out, kRealTypes)) {
  Shape shape;
  FOOTHILL_TRY(CheckPair(self, target, {&weight}, &shape));
  Program p(ResultType(self, target));
  const Value x = p.Load(self);
  const Value t = p.Load(target);
  const Value term = (t - 1) * AtLeast(Log1p(-x), -100) - t * AtLeast(Log(x), -100);
  return AddLoss(plan, reduction, p, Weighted(p, term, weight), out);
}

FOOTHILL_OPERATOR(aclnnBinaryCrossEntropyBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kRealTypes), In(weight, kRealTypes, kOptional), Int(reduction, 0, 2),
                  Out(gradInput, kRealTypes)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {&weight}, reduction));
  Program p(ResultType(self, target));
  const Value x = p.Load(self);
  // PyTorch's limit is a float in every dtype.
  const Value slope = (x - p.Load(target)) / AtLeast((1 - x) * x, 1e-12F);
  return gradient.StoreSlope(plan, p, Weighted(p, slope, weight), self, gradInput);
}

FOOTHILL_OPERATOR(aclnnBinaryCrossEntropyWithLogits, In(self, kRealTypes), In(target, kRealTypes),
                  In(weight, kRealTypes, kOptional), In(posWeight, kRealTypes, kOptional),
                  Int(reduction, 0, 2), Out(out, kRealTypes)) {
  Shape shape;
  FOOTHILL_TRY(CheckPair(self, target, {&weight, &posWeight}, &shape));
  Program p(ResultType(self, target));
  const Value x = p.Load(self);
  const Value t = p.Load(target);
  // Both logarithms are sums of terms of one sign, so a small loss keeps its digits.
  const Value tail = Softplus(-Abs(x));
  const Value term =
      (1 - t) * (AtLeast(x, 0) + tail) + Weighted(p, t, posWeight) * (AtLeast(-x, 0) + tail);
  return AddLoss(plan, reduction, p, Weighted(p, term, weight), out);
}

FOOTHILL_OPERATOR(aclnnBinaryCrossEntropyWithLogitsBackward, In(gradOutput, kRealTypes),
                  In(self, kRealTypes), In(target, kRealTypes), In(weight, kRealTypes, kOptional),
                  In(posWeight, kRealTypes, kOptional), Int(reduction, 0, 2),
                  Out(gradInput, kRealTypes)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {&weight, &posWeight}, reduction));
  Program p(ResultType(self, target));
  const Value s = Sigmoid(p.Load(self));
  const Value t = p.Load(target);
  const Value slope = posWeight.Given() ? (1 - t) * s - p.Load(posWeight) * t * (1 - s) : s - t;
  return gradient.StoreSlope(plan, p, Weighted(p, slope, weight), self, gradInput);
}

FOOTHILL_OPERATOR(aclnnKlDiv, In(self, kRealTypes), In(target, kRealTypes), Int(reduction, 0, 2),
                  Bool(logTarget), Out(out, kRealTypes)) {
  Program p(ResultType(self, target));
  const Value x = p.Load(self);
  const Value t = p.Load(target);
  // A target of 0 gets the logarithm of 1.
  const Value term = logTarget ? (t - x) * Exp(t) : (Log(t + (t == 0)) - x) * t;
  return AddLoss(plan, reduction, p, term, out);
}

FOOTHILL_OPERATOR(aclnnKlDivBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kRealTypes), Int(reduction, 0, 2), Bool(logTarget),
                  Out(gradInput, kRealTypes)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {}, reduction));
  Program p(ResultType(self, target));
  const Value t = p.Load(target);
  return gradient.StoreSlope(plan, p, logTarget ? Exp(t) : t, self, gradInput, -1);
}

FOOTHILL_OPERATOR(aclnnKlDivTargetBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kRealTypes), Int(reduction, 0, 2), Bool(logTarget),
                  Out(gradTarget, kRealTypes)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {}, reduction));
  Program p(ResultType(self, target));
  const Value x = p.Load(self);
  const Value t = p.Load(target);
  // NOLINTNEXTLINE(misc-redundant-expression): the quotient is NaN for 0, as in PyTorch
  const Value slope = logTarget ? (t - x + 1) * Exp(t) : Log(t) - x + t / t;
  return gradient.StoreSlope(plan, p, slope, target, gradTarget);
}

FOOTHILL_OPERATOR(aclnnSoftMarginLoss, In(self, kRealTypes), In(target, kNumberTypes),
                  Int(reduction, 0, 2), Out(out, kRealTypes)) {
  Program p(ResultType(self, target));
  return AddLoss(plan, reduction, p, Softplus(-p.Load(self) * p.Load(target)), out);
}

FOOTHILL_OPERATOR(aclnnSoftMarginLossBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kNumberTypes), Int(reduction, 0, 2), Out(gradInput, kRealTypes)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {}, reduction));
  Program p(ResultType(self, target));
  const Value opposite = -p.Load(target);
  return gradient.StoreSlope(plan, p, Sigmoid(p.Load(self) * opposite) * opposite, self, gradInput);
}

}  // namespace foothill::loss
