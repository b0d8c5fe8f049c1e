#include <cmath>
#include <vector>

#include "aclnnop/aclnn_apply_adam_w_v2.h"
#include "aclnnop/aclnn_fused_sgd.h"
#include "foreach/lists.h"

namespace foothill::test {
namespace {

// The states of an optimiser stay far from the ends of the range.
Argument& Moderate(Argument& tensor) {
  return tensor.WithExtremes(tensor.data).RefusesAllBut(kReals);
}

// `terms` is the sum of the magnitudes that the result is made of.
void ExpectUpdate(Argument& state, int64_t i, Real right, double ulps, Real terms) {
  ExpectNear(state, i, state.dtype, right, kRounded,
             ulps * Ulp(Working(state.dtype), static_cast<double>(terms)));
}

OP_TEST(aclnnApplyAdamWV2) {
  const aclDataType dtype = c.DType(kReals);
  const Shape shape = c.AnyShape();
  const bool amsgrad = c.Chance(0.4);
  auto& var = Moderate(c.InOut("varRef", dtype, shape, Uniform(-2, 2)));
  auto& mean = Moderate(c.InOut("expAvgRef", dtype, shape, Uniform(-1, 1))).Tied();
  auto& square = Moderate(c.InOut("expAvgSqRef", dtype, shape, Uniform(0, 1))).Tied();
  auto& peak = Moderate(c.InOut("maxExpAvgSqRef", dtype, shape, Uniform(0, 1))).Tied();
  peak.Optional(amsgrad || c.Chance(0.3)).wanted = amsgrad;
  auto& grad = Moderate(c.In("grad", dtype, shape, Uniform(-3, 3))).Tied();
  auto& step =
      c.In("step", c.Pick({ACL_FLOAT, ACL_INT64}), Shape(c.Below(2), 1), OneOf({0, 1, 9, 5000}));
  step.WithExtremes(step.data).RefusesShapes({{0}, {2}});
  const Real lr = c.Float("lr", c.Pick({1e-3, 0.25})).value;
  const Real beta1 = c.Float("beta1", c.Pick({0.9, 0.3, 0.0})).value;
  const Real beta2 = c.Float("beta2", c.Pick({0.999, 0.5})).value;
  const Real decay = c.Float("weightDecay", c.Pick({0.0, 0.1})).value;
  const Real eps = c.Float("eps", c.Pick({1e-8, 0.1})).value;
  c.Value("amsgrad", Real(amsgrad));
  const bool maximize = c.Flag("maximize");
  if (!c.Run()) return;
  const Real first = 1 - std::pow(beta1, step[0] + 1), second = 1 - std::pow(beta2, step[0] + 1);
  if (peak.given && !amsgrad) peak.ExpectUnchanged();
  for (int64_t i = 0; i < var.count(); ++i) {
    const Real g = maximize ? -grad[i] : grad[i];
    const Real m = beta1 * mean[i] + (1 - beta1) * g, m_terms = std::fabs(mean[i]) + std::fabs(g);
    ExpectUpdate(mean, i, m, 2, m_terms);
    Real v = beta2 * square[i] + (1 - beta2) * g * g;
    // Where the tensor lies over another, it may be negative, and the sum may cancel.
    const Real v_terms = beta2 * std::fabs(square[i]) + (1 - beta2) * g * g;
    const Real growth = v < v_terms ? v_terms / std::fabs(v) : 1;
    ExpectUpdate(square, i, v, 3, v_terms);
    if (amsgrad) {
      v = std::max(v, peak[i]);
      ExpectUpdate(peak, i, v, 3, v_terms);
    }
    const Real rate = lr / first / (std::sqrt(v / second) + eps);
    ExpectUpdate(var, i, var[i] * (1 - lr * decay) - rate * m, 8,
                 std::fabs(var[i]) + rate * m_terms * growth);
  }
}

OP_TEST(aclnnFusedSgd) {
  const std::vector<Entry> entries = DrawEntries(c, kReals);
  const auto list = [&](const char* name) {
    std::vector<Argument*> items;
    items.reserve(entries.size());
    c.List(name);
    for (const auto& [dtype, shape] : entries)
      items.push_back(&Moderate(c.InOutItem(dtype, shape, Uniform(-3, 3))).Tied());
    return items;
  };
  const bool has_momentum = c.Chance(0.8);
  const auto params = list("params"), grads = list("grads");
  std::vector<Argument*> buffers;
  if (has_momentum) {
    buffers = list("momentumBuffers");
  } else {
    c.Null("momentumBuffers");
  }
  // Dividing by these is exact in every dtype.
  auto& scale = Moderate(c.In("gradScale", ACL_FLOAT, Shape(c.Below(2), 1), OneOf({0.5, 0.125})));
  scale.Optional(c.Chance(0.4)).RefusesShapes({{0}, {2}});
  const Real decay = c.Float("weightDecay", c.Pick({0.0, 0.1})).value;
  const Real momentum = c.Float("momentum", has_momentum ? 0.9 : 0).value;
  const Real lr = c.Float("lr", 0.3).value;
  const Real dampening = c.Float("dampening", c.Pick({0.0, 0.2})).value;
  const bool nesterov = c.Flag("nesterov"), maximize = c.Flag("maximize");
  const bool is_first = c.Flag("isFirstStep");
  if (!c.Run()) return;
  for (size_t k = 0; k < entries.size(); ++k) {
    Argument& x = *params[k];
    for (int64_t i = 0; i < x.count(); ++i) {
      const Real unscaled = (*grads[k])[i] / (scale.given ? scale[0] : 1);
      grads[k]->Expect(i, unscaled);
      Real g = (maximize ? -unscaled : unscaled) + decay * x[i];
      Real terms = std::fabs(unscaled) + std::fabs(x[i]);
      if (has_momentum) {
        const Real old = (*buffers[k])[i];
        const Real buffer = is_first ? g : momentum * old + (1 - dampening) * g;
        terms += std::fabs(old);
        ExpectUpdate(*buffers[k], i, buffer, 4, terms);
        g = nesterov ? g + momentum * buffer : buffer;
      }
      ExpectUpdate(x, i, x[i] - lr * g, 4, terms);
    }
  }
}

}  // namespace
}  // namespace foothill::test
