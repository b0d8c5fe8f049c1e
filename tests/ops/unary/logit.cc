#include "unary/logit.h"

#include <cfloat>
#include <cmath>

#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_logit_grad.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

Bounded WithinUlps(double value, aclDataType dtype, double in_float) {
  return {value, (dtype == ACL_FLOAT ? in_float : 0.51) * Ulp(dtype, value)};
}

Bounded LogitGrad(Real input, Real dy, double eps, aclDataType dtype) {
  const auto low = static_cast<float>(eps);
  const double x = input == 0 ? 0 : static_cast<double>(input);
  if (low < 0 && (x < 0 || x > 1)) return {kNan};
  if (low >= 0 && (x < low || x > 1 - low)) return {0, DBL_MIN};
  return WithinUlps(static_cast<double>(dy) / (x * (1 - x)), dtype, 3);
}

Argument& NearTheUnitInterval(Call& c, const char* name) {
  c.Exhaustive();
  const Distribution data = Uniform(-0.02, 1.02);
  Argument& x =
      c.In(name, c.DType(kFloats), c.AnyShape(), c.large() ? Mix(data, Specials(), 0.05) : data);
  return x.WithSpecials().RefusesAllBut(kFloats).ExactShape();
}

Argument& Eps(Call& c) {
  return c.Value("eps", c.Pick({-1.0, -1.0, -1.0, 0.0, 1e-9, 1e-6, 1e-3, 0.25}));
}

OP_TEST(aclnnLogit) {
  const Argument& x = NearTheUnitInterval(c, "input");
  const Argument& eps = Eps(c);
  Argument& out = c.Out("out", x.dtype, x.shape).RefusesAllBut({x.dtype}).ExactShape();
  if (!c.Run()) return;
  for (int64_t i = 0, n = out.count(); i < n; ++i) out.Expect(i, Logit(x[i], eps.value, x.dtype));
}

OP_TEST(aclnnLogitGrad) {
  const Argument& x = NearTheUnitInterval(c, "x");
  Argument& dy = c.In("dy", x.dtype, x.shape, Uniform(-4, 4)).WithSpecials();
  const Argument& eps = Eps(c);
  Argument& dx = c.Out("dx", x.dtype, x.shape);
  for (Argument* tensor : {&dy, &dx}) tensor->RefusesAllBut({x.dtype}).ExactShape();
  if (!c.Run()) return;
  for (int64_t i = 0, n = dx.count(); i < n; ++i) {
    dx.Expect(i, LogitGrad(x[i], dy[i], eps.value, x.dtype));
  }
}

}  // namespace

Bounded Logit(Real x, double eps, aclDataType dtype) {
  const auto low = static_cast<float>(eps);
  const float high = 1 - low;
  auto z = static_cast<double>(x);
  if (low >= 0 && !std::isnan(z)) z = z < low || low == 1 ? low : std::min<double>(z, high);
  // Near 0.5 the quotient is so close to 1 that even its rounding to double would show.
  const bool central = z > 0.25 && z < 0.75;
  const double y = central ? std::log1p((2 * z - 1) / (1 - z)) : std::log(z / (1 - z));
  return WithinUlps(y, dtype, 2);
}

}  // namespace foothill::test
