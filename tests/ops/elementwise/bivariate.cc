#include <cmath>

#include "aclnnop/aclnn_atan2.h"
#include "aclnnop/aclnn_logaddexp.h"
#include "aclnnop/aclnn_logaddexp2.h"
#include "aclnnop/aclnn_polar.h"
#include "aclnnop/aclnn_x_log_y_scalar_other.h"
#include "aclnnop/aclnn_x_log_y_scalar_self.h"
#include "aclnnop/aclnn_x_log_y_tensor.h"
#include "elementwise/operands.h"
#include "harness/complex.h"

namespace foothill::test {
namespace {

// Ends the row of a function whose result is floating-point, whatever its operands are.
void OfTwoReals(Call& c, int form, double ulps, Real (*function)(Real, Real)) {
  Pair x(c, form, (form & kInPlace) != 0 ? kReals : kWithBool, kWithBool);
  x.result = Floating(x.result);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(Working(x.result),
            [&](int64_t i, Real a, Real b) { ExpectNear(out, i, x.result, function(a, b), ulps); });
}

Real AngleOf(Real y, Real x) { return std::atan2(y, x); }
OP_TEST(aclnnAtan2) { OfTwoReals(c, kPlain, 2.5, AngleOf); }
OP_TEST(aclnnInplaceAtan2) { OfTwoReals(c, kInPlace, 2.5, AngleOf); }

Real XLogY(Real x, Real y) { return x == 0 && !std::isnan(y) ? 0 : x * std::log(y); }
OP_TEST(aclnnXLogYTensor) { OfTwoReals(c, kPlain, 4.5, XLogY); }
OP_TEST(aclnnXLogYScalarSelf) { OfTwoReals(c, kScalarSelf, 4.5, XLogY); }
OP_TEST(aclnnXLogYScalarOther) { OfTwoReals(c, kScalar, 4.5, XLogY); }
OP_TEST(aclnnInplaceXLogYScalarOther) { OfTwoReals(c, kInPlace | kScalar, 4.5, XLogY); }

void LogAddExp(Call& c, Real log_of_base) {
  Pair x(c, kPlain, kReals, kWithBool);
  c.Refuses("other", [&] { x.self.dtype = x.other.dtype = ACL_INT32; });
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(Working(x.result), [&](int64_t i, Real a, Real b) {
    if (std::isnan(a) || std::isnan(b)) return out.Expect(i, kNan);
    const Real gap = a == b ? 0 : std::min<Real>(std::fabs(a - b), 2000);
    const Real rest = std::log1p(std::exp(-gap * log_of_base)) / log_of_base;
    // The rounding of the gap grows in the exponential.
    const Real slack = (8 + 2 * gap) * Ulp(Working(x.result), static_cast<double>(rest));
    ExpectNear(out, i, x.result, std::max(a, b) + rest, kRounded, static_cast<double>(slack));
  });
}
OP_TEST(aclnnLogAddExp) { LogAddExp(c, 1); }
OP_TEST(aclnnLogAddExp2) { LogAddExp(c, std::log(Real{2})); }

OP_TEST(aclnnPolar) {
  const Broadcast shapes = c.BroadcastShapes();
  auto& length = c.In("abs", c.DType(kReals), shapes.first, Uniform(-9, 9)).RefusesAllBut(kReals);
  auto& angle = c.In("angle", c.DType(kReals), shapes.second, Uniform(-99, 99));
  auto& out = c.Out(
      "out",
      length.dtype == ACL_DOUBLE || angle.dtype == ACL_DOUBLE ? ACL_COMPLEX128 : c.Pick(kComplexes),
      shapes.result);
  out.ExactShape().RefusesAllBut(kComplexes);
  if (!c.Run()) return;
  const std::vector<Real> r = length.BroadcastTo(out.shape), t = angle.BroadcastTo(out.shape);
  for (int64_t i = 0; i < out.count(); ++i)
    ExpectComplexNear(out, i, out.dtype, r[i] * std::polar<Real>(1, t[i]), 2.5, std::fabs(r[i]));
}

}  // namespace
}  // namespace foothill::test
