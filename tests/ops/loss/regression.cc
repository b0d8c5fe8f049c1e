#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_l1_loss.h"
#include "aclnnop/aclnn_l1_loss_backward.h"
#include "aclnnop/aclnn_mse_loss_backward.h"
#include "aclnnop/aclnn_smooth_l1_loss.h"
#include "aclnnop/aclnn_smooth_l1_loss_backward.h"
#include "harness/complex.h"
#include "loss/pointwise.h"

namespace foothill::test {
namespace {

using LossPoint = PointwiseLoss::Point;
using LossTerm = PointwiseLoss::Term;

PointwiseLoss RegressionCall(Call& c, bool is_gradient) {
  return {
      c, is_gradient, {.target_dtypes = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE, ACL_INT16}}};
}

Real SignOfError(const LossPoint& p) {
  return static_cast<int>(p.x > p.t) - static_cast<int>(p.x < p.t);
}

Real DeclareSmoothness(Call& c) {
  return c.Float("beta", c.Pick({1.0, 0.3, 7.0, 0.0})).Refuses({-1, kNan}).value;
}

OP_TEST(aclnnMseLossBackward) {
  RegressionCall(c, true).ExpectGradient(
      4, [](const LossPoint& p) { return LossTerm{2 * (p.x - p.t)}; });
}

OP_TEST(aclnnL1Loss) {
  RegressionCall(c, false).ExpectLoss(
      1, [](const LossPoint& p) { return LossTerm{std::fabs(p.x - p.t)}; });
}

OP_TEST(aclnnL1LossBackward) {
  RegressionCall(c, true).ExpectGradient(
      2, [](const LossPoint& p) { return LossTerm{SignOfError(p)}; });
}

OP_TEST(aclnnSmoothL1Loss) {
  PointwiseLoss call = RegressionCall(c, false);
  const Real beta = DeclareSmoothness(c);
  call.ExpectLoss(6, [=](const LossPoint& p) {
    const Real d = std::fabs(p.x - p.t);
    return LossTerm{d < beta ? d * d / (2 * beta) : d - beta / 2};
  });
}

OP_TEST(aclnnSmoothL1LossBackward) {
  PointwiseLoss call = RegressionCall(c, true);
  const Real beta = DeclareSmoothness(c);
  call.ExpectGradient(5, [=](const LossPoint& p) {
    return LossTerm{beta == 0 ? SignOfError(p) : std::clamp<Real>((p.x - p.t) / beta, -1, 1)};
  });
}

// The errors of a call in which target is complex.
class ComplexErrors {
 public:
  ComplexErrors(Call& c, const Shape& shape, aclDataType dtype)
      : self_(c.In("self", c.Pick({dtype, PartOf(dtype)}), shape, InBothParts(Uniform(-9, 9)))),
        target_(c.In("target", dtype, shape, InBothParts(Uniform(-9, 9)))) {}

  std::vector<Complex> Values() const {
    std::vector<Complex> errors = ComplexValues(self_, self_.shape);
    const std::vector<Complex> targets = ComplexValues(target_, self_.shape);
    for (size_t i = 0; i < errors.size(); ++i) errors[i] -= targets[i];
    return errors;
  }

 private:
  const Argument &self_, &target_;
};

OP_EXAMPLE(aclnnL1Loss, Complex) {
  c.Rounds(12);
  const aclDataType dtype = c.Pick(kComplexes);
  const Shape shape = c.FilledShape();
  const ComplexErrors call(c, shape, dtype);
  const int64_t reduction = c.Choice("reduction", 0, 2);
  auto& out = c.Out("out", dtype, reduction == 0 ? shape : Shape{});
  if (!c.Run()) return;
  const std::vector<Complex> errors = call.Values();
  std::vector<Real> sums(out.count());
  for (size_t i = 0; i < errors.size(); ++i) {
    sums[i % sums.size()] += std::abs(errors[i]) / (reduction == 1 ? Count(shape) : 1);
  }
  for (int64_t i = 0; i < out.count(); ++i) ExpectComplexNear(out, i, dtype, sums[i], 20, sums[i]);
}

OP_EXAMPLE(aclnnL1LossBackward, Complex) {
  c.Rounds(12);
  const aclDataType dtype = c.Pick(kComplexes);
  const Shape shape = c.FilledShape();
  auto& gradient =
      c.In("gradOutput", c.Pick({dtype, PartOf(dtype)}), shape, InBothParts(Uniform(1, 2)));
  const ComplexErrors call(c, shape, dtype);
  const Real divisor = c.Choice("reduction", 0, 2) == 1 ? Count(shape) : 1;
  auto& out = c.Out("gradInput", dtype, shape);
  if (!c.Run()) return;
  const std::vector<Complex> errors = call.Values(), gradients = ComplexValues(gradient, shape);
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real scale = gradients[i].real() / divisor;
    ExpectComplexNear(out, i, dtype, errors[i] / std::abs(errors[i]) * scale, 8, scale);
  }
}

}  // namespace
}  // namespace foothill::test
