#include <cmath>
#include <vector>

#include "aclnnop/aclnn_multilabel_margin_loss.h"
#include "harness/call.h"
#include "harness/extremes.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnMultilabelMarginLoss) {
  Shape shape = c.AnyShape(0, 2);
  if (!shape.empty()) shape.back() = std::max<int64_t>(shape.back(), 1);
  const int64_t classes = shape.empty() ? 1 : shape.back(), samples = Count(shape) / classes;
  auto& x = c.In("self", c.DType(kReals), shape, Uniform(-2, 2)).RefusesShapes({{2, 0}, {1, 1, 1}});
  x.WithSpecials(OneOf({kInf, -kInf, kNan})).WithExtremes(ExtremeFactors());
  // The labels end early enough for a cheap reference.
  const Distribution labels = Formula("labels", [](Draw& draw) {
    return draw.index == 9 || draw.rng.Chance(0.2)
               ? -1.0
               : static_cast<double>(draw.rng.Below(draw.length));
  });
  auto& target = c.In("target", c.Pick({ACL_INT64, ACL_INT32}), shape, labels).AsDrawn().Tied();
  target.RefusesDTypes({ACL_FLOAT});
  const int64_t reduction = c.Choice("reduction", 0, 2);
  const bool reduces = reduction != 0 || shape.size() < 2;
  auto& out = c.Out("output", c.DType(kReals), reduces ? Shape{} : Shape{samples});
  auto& flags =
      c.Out("isTarget", c.DType(kReals), samples == 0 && c.Chance(0.5) ? Shape{0} : shape);
  if (!c.Run()) return;

  std::vector<Real> sums(out.count()), errors(out.count());
  for (int64_t n = 0, first = 0; n < samples; ++n, first += classes) {
    std::vector<Real> own;
    std::vector<bool> is_label(classes);
    for (int64_t k = 0; k < classes && target[first + k] >= 0; ++k) {
      const auto label = static_cast<int64_t>(target[first + k]);
      is_label[label] = true;
      own.push_back(x[first + label]);
    }
    for (int64_t k = 0; k < classes; ++k) {
      flags.Expect(first + k, is_label[k] ? 1 : 0);
      const Real other = x[first + k];
      for (const Real score : own) {
        const Real term = 1 - score + other, size = 1 + std::fabs(score) + std::fabs(other);
        if (is_label[k]) break;
        if (term > 0) sums[reduces ? 0 : n] += term / classes;
        if (std::isfinite(size))
          errors[reduces ? 0 : n] += (std::ssize(own) + 40) * 0x1p-53 * size / classes;
      }
    }
  }
  const Real divisor = reduction == 1 ? samples : 1;
  for (int64_t i = 0; i < out.count(); ++i) {
    out.ExpectUlps(i, sums[i] / divisor, 0.51,
                   samples == 0 ? 0 : static_cast<double>(errors[i] / divisor));
  }
}

OP_EXAMPLE(aclnnMultilabelMarginLoss, ATargetThatIsNoClass) {
  c.Rounds(2);
  c.In("self", ACL_FLOAT, {2, 3}, Uniform(-2, 2));
  c.In("target", ACL_INT64, {2, 3}, Values({0, -1, 1, 2, -1, c.round() == 0 ? 3.0 : -2.0}));
  c.Value("reduction", 0);
  c.Out("output", ACL_FLOAT, {2});
  c.Out("isTarget", ACL_FLOAT, {2, 3});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

}  // namespace
}  // namespace foothill::test
