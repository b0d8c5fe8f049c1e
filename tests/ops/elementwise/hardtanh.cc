#include "aclnnop/aclnn_hardtanh_backward.h"
#include "harness/call.h"

namespace foothill::test {

OP_TEST(aclnnHardtanhBackward) {
  const auto [g, x] =
      c.BroadcastPair("gradOutput", "self", kReals, Mix(Uniform(-3, 7), OneOf({-1, 0, 1, 6}), 0.2));
  const Real low = c.Scalar("minVal", c.Pick({-1, 0})).value;
  const Real high = c.Scalar("maxVal", c.Pick({1, 6})).value;
  c.ExpectElementwise("gradInput", g, x, Ulps(0),
                      [=](Real dy, Real at) { return at > low && at < high ? dy : 0; });
}

}  // namespace foothill::test
