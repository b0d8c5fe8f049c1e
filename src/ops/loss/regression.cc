// The losses of the difference between self and target.

#include <cmath>

#include "aclnnop/aclnn_l1_loss.h"
#include "aclnnop/aclnn_l1_loss_backward.h"
#include "aclnnop/aclnn_mse_loss_backward.h"
#include "aclnnop/aclnn_smooth_l1_loss.h"
#include "aclnnop/aclnn_smooth_l1_loss_backward.h"
#include "api/operator.h"
#include "ops/loss/pointwise.h"
#include "plan/complex.h"

namespace foothill::loss {
namespace {

constexpr DTypeSet kRealOrComplex = kRealTypes | kComplexTypes;

Status CheckRealResult(const View& view) {
  if (!IsComplex(view)) return {};
  return Invalid(view.name, " has dtype ", view.dtype, "; expected one of ", kRealTypes,
                 ", since neither self nor target is complex");
}

Status CheckSmoothness(double beta) {
  return beta >= 0 ? Status() : Invalid("beta is ", beta, "; expected 0 or more");
}

// A beta of 0 gives the plain L1 loss.
Status AddSmoothL1(PlanBuilder& plan, const View& self, const View& target, int64_t reduction,
                   double beta, const View& out) {
  Program p(ResultType(self, target));
  const Value x = p.Load(self);
  const Value y = p.Load(target);
  const Value loss =
      beta == 0 ? Abs(x - y) : Apply(Opcode::kSmoothL1, {x, y}, {Scalar::Real(beta)});
  return AddLoss(plan, reduction, p, loss, out);
}

// For a loss whose slope is `factor` times the error, once that is clamped to the limit.
Status AddQuadraticGradient(PlanBuilder& plan, const PointwiseGradient& gradient, const View& self,
                            const View& target, double limit, double factor, const View& out) {
  const DType type = ResultType(self, target);
  const double scale = gradient.share() * factor;
  Program p(type, ComputeTypeOf(type, {scale}));
  const Value result =
      Apply(Opcode::kErrorGrad, {p.Load(self), p.Load(target), p.Load(gradient.gradient())},
            {Scalar::Real(limit), Scalar::Real(scale)});
  return gradient.Store(plan, p, result, self, out);
}

Status AddL1Gradient(PlanBuilder& plan, const PointwiseGradient& gradient, const View& self,
                     const View& target, const View& out) {
  Program p(ResultType(self, target));
  const Value slope = Apply(Opcode::kSign, {p.Load(self) - p.Load(target)});
  return gradient.StoreSlope(plan, p, slope, self, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnMseLossBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kNumberTypes), Int(reduction, 0, 2), Out(gradInput, kRealTypes)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {}, reduction));
  return AddQuadraticGradient(plan, gradient, self, target, HUGE_VAL, 2, gradInput);
}

FOOTHILL_OPERATOR(aclnnL1Loss, In(self, kRealOrComplex), In(target, kNumberTypes | kComplexTypes),
                  Int(reduction, 0, 2), Out(out, kRealOrComplex)) {
  if (!AnyComplex(self, target)) {
    FOOTHILL_TRY(CheckRealResult(out));
    return AddSmoothL1(plan, self, target, reduction, 0, out);
  }
  ComplexProgram p({self, target}, out);
  const Value distance = Abs(p.Load(self) - p.Load(target));
  if (reduction == kNone) return p.Map(plan, distance);
  FOOTHILL_TRY(AddLoss(plan, reduction, p.program(), distance, RealPart(out)));
  if (IsComplex(out)) plan.Add(Fill{}, {}, {ImaginaryPart(out)});
  return {};
}

FOOTHILL_OPERATOR(aclnnL1LossBackward, In(gradOutput, kRealOrComplex), In(self, kRealOrComplex),
                  In(target, kNumberTypes | kComplexTypes), Int(reduction, 0, 2),
                  Out(gradInput, kRealOrComplex)) {
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {}, reduction));
  if (!AnyComplex(self, target)) {
    FOOTHILL_TRY(CheckRealResult(gradOutput));
    FOOTHILL_TRY(CheckRealResult(gradInput));
    return AddL1Gradient(plan, gradient, self, target, gradInput);
  }
  ComplexProgram p({self, target}, gradInput);
  const Complex slope = Sign(p.Load(self) - p.Load(target));
  const Value scale = p.Load(RealPart(gradient.gradient())).real * gradient.share();
  return p.Map(plan, Complex{slope.real * scale, slope.imaginary * scale, slope.part_type});
}

FOOTHILL_OPERATOR(aclnnSmoothL1Loss, In(self, kRealTypes), In(target, kNumberTypes),
                  Int(reduction, 0, 2), Real(beta), Out(out, kRealTypes)) {
  FOOTHILL_TRY(CheckSmoothness(beta));
  return AddSmoothL1(plan, self, target, reduction, beta, out);
}

FOOTHILL_OPERATOR(aclnnSmoothL1LossBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(target, kNumberTypes), Int(reduction, 0, 2), Real(beta),
                  Out(gradInput, kRealTypes)) {
  FOOTHILL_TRY(CheckSmoothness(beta));
  PointwiseGradient gradient;
  FOOTHILL_TRY(gradient.Check(gradOutput, self, target, {}, reduction));
  if (beta == 0) return AddL1Gradient(plan, gradient, self, target, gradInput);
  return AddQuadraticGradient(plan, gradient, self, target, beta, 1 / beta, gradInput);
}

}  // namespace foothill::loss
