#include "foothill/double_operators.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "harness/call.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

Argument& Probabilities(Call& c, const char* name) {
  return c.In(name, ACL_DOUBLE, c.AnyShape(), Uniform(-0.02, 1.02))
      .WithSpecials()
      .RefusesAllBut({ACL_DOUBLE});
}

double DoubleEps(Call& c) {
  return static_cast<double>(c.Value("eps", c.Pick({-1.0, -1.0, 0.0, 1e-12, 0.25, 0.75})).value);
}

OP_TEST(aclnnDoubleLogit) {
  const Argument& x = Probabilities(c, "input");
  const double eps = DoubleEps(c);
  Argument& out = c.Out("out", ACL_DOUBLE, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    Real z = x[i];
    if (eps >= 0) z = z < eps ? eps : z > 1 - eps ? 1 - eps : z;
    const bool central = z > 0.25 && z < 0.75;
    out.ExpectUlps(i, central ? std::log1p((2 * z - 1) / (1 - z)) : std::log(z / (1 - z)), 4);
  }
}

OP_TEST(aclnnDoubleLogitGrad) {
  const Argument& x = Probabilities(c, "x");
  const Argument& dy = c.In("dy", ACL_DOUBLE, x.shape, Uniform(-4, 4)).ExactShape();
  const double eps = DoubleEps(c);
  Argument& dx = c.Out("dx", ACL_DOUBLE, x.shape);
  if (!c.Run()) return;
  const double low = std::max(eps, 0.0);
  for (int64_t i = 0; i < dx.count(); ++i) {
    if (x[i] < low || x[i] > 1 - low) {
      dx.Expect(i, eps >= 0 ? 0 : kNan);
    } else {
      dx.ExpectUlps(i, dy[i] / (std::fabs(x[i]) * (1 - x[i])), 3);
    }
  }
}

OP_TEST(aclnnDoubleNanMedian) {
  const Argument& x = Probabilities(c, "self");
  Argument& out = c.Out("out", ACL_DOUBLE, {}).RefusesShapes({{0}, {2}});
  c.AllowWorkspace(x.count() + (1 << 20));
  if (!c.Run()) return;
  std::vector<Real> numbers;
  for (int64_t i = 0; i < x.count(); ++i) {
    if (!std::isnan(x[i])) numbers.push_back(x[i]);
  }
  std::ranges::stable_sort(numbers);
  out.Expect(0, numbers.empty() ? kNan : numbers[(numbers.size() - 1) / 2]);
}

OP_TEST(aclnnDoubleExponential) {
  Argument& self = c.InOut("selfRef", ACL_DOUBLE, c.AnyShape(), Uniform(-1, 1));
  const Argument& rate = c.Value("lambda", c.Pick({1.0, 0.3, 1e200})).Refuses({0, -1, kNan});
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;
  for (int64_t i = 0; i < self.count(); ++i) {
    const Real u = std::max(stream.Fraction(i, ACL_DOUBLE), 0x1p-54);
    self.ExpectUlps(i, -std::log1p(-u) / rate.value, 3);
  }
}

}  // namespace
}  // namespace foothill::test
