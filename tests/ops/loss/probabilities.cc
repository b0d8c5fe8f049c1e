#include <algorithm>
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
#include "loss/pointwise.h"

namespace foothill::test::probabilities {
namespace {

using Point = PointwiseLoss::Point;
using Term = PointwiseLoss::Term;

Term SumOf(Real a, Real b, Real factor) {
  return {(a + b) * factor, (std::fabs(a) + std::fabs(b)) * std::fabs(factor)};
}
Real Softplus(Real x) { return std::max<Real>(x, 0) + std::log1p(std::exp(-std::fabs(x))); }
Real Sigmoid(Real x) { return 1 / (1 + std::exp(-x)); }

Distribution Fractions() { return Mix(Uniform(0, 1), OneOf({0, 1}), 0.2); }
Distribution ExtremeFractions() { return OneOf({0, 1e-40, 1e-20, 1e-7, 1 - 0x1p-11, 1 - 0x1p-24}); }

PointwiseLoss EntropyCall(Call& c, bool is_gradient) {
  return {c,
          is_gradient,
          {Fractions(), Fractions(), OneOf({kNan, -1, 2}), ExtremeFractions(), kReals, 1}};
}

OP_TEST(aclnnBinaryCrossEntropy) {
  EntropyCall(c, false).ExpectLoss(8, [](const Point& p) {
    return SumOf(p.t * std::max<Real>(std::log(p.x), -100),
                 (1 - p.t) * std::max<Real>(std::log1p(-p.x), -100), -p.weight);
  });
}

OP_TEST(aclnnBinaryCrossEntropyBackward) {
  EntropyCall(c, true).ExpectGradient(8, [](const Point& p) {
    return Term{p.weight * (p.x - p.t) / std::max<Real>(p.x * (1 - p.x), 1e-12F)};
  });
}

PointwiseLoss LogitsCall(Call& c, bool is_gradient) {
  return {
      c,
      is_gradient,
      {Uniform(-30, 30), Fractions(), OneOf({kNan, 0}), OneOf({1e-30, 1, -200, 6e4}), kReals, 2}};
}

OP_TEST(aclnnBinaryCrossEntropyWithLogits) {
  LogitsCall(c, false).ExpectLoss(12, [](const Point& p) {
    return SumOf((1 - p.t) * Softplus(p.x), p.positive_weight * p.t * Softplus(-p.x), p.weight);
  });
}

OP_TEST(aclnnBinaryCrossEntropyWithLogitsBackward) {
  LogitsCall(c, true).ExpectGradient(12, [](const Point& p) {
    const Real negative = (1 - p.t) * Sigmoid(p.x), positive = p.positive_weight * p.t;
    return Term{(negative - positive * Sigmoid(-p.x)) * p.weight,
                (std::fabs(negative) + std::fabs(positive)) * p.weight};
  });
}

// `term` also gets whether the target is a logarithm.
void DivergenceCall(Call& c, bool is_gradient, bool of_target,
                    const std::function<Term(const Point&, bool)>& term) {
  const bool is_log = c.Chance(0.5);
  PointwiseLoss call(c, is_gradient,
                     {Uniform(-9, 0), is_log ? Uniform(-9, 0) : Fractions(), OneOf({kNan, 0, -1}),
                      is_log ? OneOf({-80, -1e-30, 9}) : ExtremeFractions()});
  c.Value("logTarget", is_log);
  const auto formula = [&](const Point& p) { return term(p, is_log); };
  is_gradient ? call.ExpectGradient(8, formula, of_target) : call.ExpectLoss(8, formula);
}

OP_TEST(aclnnKlDiv) {
  DivergenceCall(c, false, false, [](const Point& p, bool is_log) {
    return is_log ? Term{std::exp(p.t) * (p.t - p.x)}
                  : SumOf(p.t == 0 ? 0 : std::log(p.t), -p.x, p.t);
  });
}

OP_TEST(aclnnKlDivBackward) {
  DivergenceCall(c, true, false,
                 [](const Point& p, bool is_log) { return Term{is_log ? -std::exp(p.t) : -p.t}; });
}

OP_TEST(aclnnKlDivTargetBackward) {
  DivergenceCall(c, true, true, [](const Point& p, bool is_log) {
    if (is_log) return SumOf(p.t - p.x, 1, std::exp(p.t));
    const Term term = SumOf(p.t == 0 ? kNan : std::log(p.t), -p.x, 1);
    return Term{term.value + 1, term.size + 1};
  });
}

PointwiseLoss SoftMarginCall(Call& c, bool is_gradient) {
  return {c,
          is_gradient,
          {Uniform(-30, 30),
           Mix(OneOf({-1, 1}), Uniform(-2, 2), 0.2),
           OneOf({kNan, 0}),
           OneOf({1e-30, -1, 200}),
           {ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE, ACL_INT64}}};
}

// The rounding of the product is magnified where the result is small.
Term WithRoundedMargin(Real value, const Point& p) {
  return {value, std::fabs(value) * (1 + std::max<Real>(p.x * p.t, 0) / 8)};
}

OP_TEST(aclnnSoftMarginLoss) {
  SoftMarginCall(c, false).ExpectLoss(
      10, [](const Point& p) { return WithRoundedMargin(Softplus(-p.x * p.t), p); });
}

OP_TEST(aclnnSoftMarginLossBackward) {
  SoftMarginCall(c, true).ExpectGradient(
      10, [](const Point& p) { return WithRoundedMargin(-p.t * Sigmoid(-p.x * p.t), p); });
}

}  // namespace
}  // namespace foothill::test::probabilities
