#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_amax.h"
#include "harness/call.h"

namespace foothill::test {

OP_TEST(aclnnAmax) {
  auto& x = c.In("self", c.DType(kWithBool), c.FilledShape(), Uniform(-100, 100)).WithSpecials();
  x.RefusesAllBut(kWithBool).RefusesShapes({Shape(std::max<int64_t>(x.rank(), 1), 0)});
  const Shape axes = c.Dims("dim", x.rank());
  c.ExpectReduction(x, axes, c.Flag("keepDim"), Ulps(0), [](std::span<const Real> slice) {
    return std::ranges::max(slice, [](Real a, Real b) { return a < b || std::isnan(b); });
  });
}

}  // namespace foothill::test
