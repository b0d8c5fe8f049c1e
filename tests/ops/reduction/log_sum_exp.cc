#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_logsumexp.h"
#include "reduction/slices.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnLogSumExp) {
  const aclDataType dtype = c.DType(kWithBool);
  const Distribution data = c.Pick({Uniform(-3, 3), Uniform(-100, 100), Uniform(990, 1000)});
  auto& x = c.In("self", dtype, c.AnyShape(), dtype == ACL_BOOL ? OneOf({0, 1}) : data);
  if (!IsInteger(dtype)) x.WithSpecials();
  x.Along(c.Dims("dim", x.rank()));
  auto& out = c.Out("out", Floating(dtype), ReducedShape(x.shape, x.axes, c.Flag("keepDim")));
  out.RefusesDTypes({ACL_INT64});
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    const std::vector<Real> slice = SliceOf(x, i);
    Real peak = -kInf, sum = 0;
    for (const Real value : slice) peak = std::max(peak, value);
    if (std::isinf(peak)) peak = 0;
    // A term below e^-60 of the greatest counts for nothing, and would take long to compute.
    for (const Real value : slice) sum += value - peak < -60 ? 0 : std::exp(value - peak);
    const double units = 20 + 3 * std::log(std::max(static_cast<double>(slice.size()), 1.0));
    ExpectNear(out, i, out.dtype, peak + std::log(sum), 0.51, units * Ulp(Working(out.dtype), 1));
  }
}

}  // namespace
}  // namespace foothill::test
