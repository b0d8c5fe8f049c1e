#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_softmax_cross_entropy_with_logits.h"
#include "harness/call.h"
#include "harness/extremes.h"

namespace foothill::test {
namespace {

struct Entropy {
  Entropy(Call& c, const DTypes& dtypes, const Shape& shape, const Distribution& scores,
          const Distribution& targets)
      : x(c.In("features", dtypes.front(), shape, scores).RefusesShapes({{3}})),
        labels(c.In("labels", c.Pick(dtypes), shape, targets).Tied()),
        loss(c.Out("loss", c.Pick(dtypes), {shape[0]})),
        gradient(c.Out("backprop", c.Pick(dtypes), shape)) {}

  static Real Unit(const Argument& out) { return out.dtype == ACL_DOUBLE ? 0x1p-52 : 0x1p-23; }

  void Expect() const {
    for (int64_t row = 0; row < loss.count(); ++row) ExpectRow(row);
  }

  void ExpectRow(int64_t row) const {
    const int64_t first = row * x.shape[1], end = first + x.shape[1];
    int64_t peak = first;
    for (int64_t i = first; i < end; ++i) peak = x[i] > x[peak] ? i : peak;
    Real rest = 0, sum = 0, bound = 0;
    for (int64_t i = first; i < end; ++i) rest += i == peak ? 0 : std::exp(x[i] - x[peak]);
    const Real logarithm = first < end && !std::isfinite(x[peak]) ? kNan : std::log1p(rest);
    for (int64_t i = first; i < end; ++i) {
      const Real size = x[peak] - x[i] + logarithm;
      sum += labels[i] * size;
      const Real usual = 16 + (loss.dtype == ACL_DOUBLE ? 20 : 11) * size;
      const Real near_zero = size > 0 ? size * (52 - std::log(size)) : 0;
      bound += std::fabs(labels[i]) * (size < 1 ? std::min(usual, near_zero) : usual);

      const Real p = std::exp(-size);
      Real right = p - labels[i];
      Real units = p * (16 + (x[peak] - x[i]));
      if (p > 0.5 && labels[i] == 1) {
        right = std::expm1(-size);
        units = std::min(units, near_zero);
      }
      const Real error = p == 0 ? 0 : Unit(gradient) * units;
      const Real subnormal = Ulp(gradient.dtype == ACL_DOUBLE ? ACL_DOUBLE : ACL_FLOAT, 0);
      gradient.ExpectUlps(
          i, right, 0.51,
          static_cast<double>(error + subnormal) + SubnormalSlack(gradient.dtype, right));
    }
    loss.ExpectUlps(row, sum, 0.51,
                    static_cast<double>(Unit(loss) * bound) + SubnormalSlack(loss.dtype, sum));
  }

  Argument &x, &labels, &loss, &gradient;
};

Distribution OneHot() {
  return Formula("one-hot", [](Draw& d) { return d.index == d.slice % d.length ? 1 : 0; });
}

OP_TEST(aclnnSoftmaxCrossEntropyWithLogits) {
  c.Rounds(60, 2);
  const aclDataType usual = c.Pick(kReals);
  const Shape shape = c.large() && c.round() == 1 ? Shape{7, 40009} : c.AnyShape(2, 2);
  const Entropy call(c, {usual, usual, usual, usual, c.Pick(kReals)}, shape, Uniform(-20, 20),
                     c.Pick({Probabilities(), OneHot()}));
  call.x.WithSpecials(OneOf({-kInf, -kInf, kInf, kNan}));
  if (c.Run()) call.Expect();
}

OP_TEST(aclnnSoftmaxCrossEntropyWithLogits, Extremes) {
  c.Rounds(150);
  const aclDataType dtype = c.Pick({ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE, ACL_DOUBLE, ACL_BF16});
  const double lead = c.Pick({10, 40, 90, 150, 712, 1200});
  const Distribution confident = Formula("confident", [lead](Draw& d) {
    return d.rng.Unit() + (d.index == d.slice % d.length ? lead : 0);
  });
  const Distribution weighted = Formula("one-hot of any size", [](Draw& d) {
    return d.index == d.slice % d.length ? AnyMagnitude(d.dtype, d.rng) : 0;
  });
  const Shape shape = c.large() ? Shape{9, 9001} : c.FilledShape(2, 2);
  const Distribution scores = c.Pick({Extremes(c), Extremes(c), confident, Uniform(-3, 3)});
  const Entropy call(c, {dtype}, shape, scores,
                     c.Pick({OneHot(), Probabilities(), weighted, Extremes(c)}));
  if (c.Run()) call.Expect();
}

OP_EXAMPLE(aclnnSoftmaxCrossEntropyWithLogits, ADistanceThatOverflows) {
  const Entropy call(c, {ACL_FLOAT}, {1, 2}, Values({1e32, -0x1.fffffep127}), Values({1, 0}));
  if (!c.Run()) return;
  call.Expect();
  call.loss.Expect(0, 0);
}

OP_EXAMPLE(aclnnSoftmaxCrossEntropyWithLogits, ResultsNearZeroKeepTheirDigits) {
  const Entropy call(c, {ACL_FLOAT}, {1, 2}, Values({18, 0}), Values({1, 0}));
  if (!c.Run()) return;
  call.loss.ExpectUlps(0, 1.5229980e-8, 3);
  call.gradient.ExpectUlps(0, -1.5229980e-8, 3);
  call.gradient.ExpectUlps(1, 1.5229980e-8, 3);
}

}  // namespace
}  // namespace foothill::test
