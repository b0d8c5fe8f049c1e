#include "aclnnop/aclnn_mse_loss.h"
#include "harness/call.h"

namespace foothill::test {

OP_TEST(aclnnMseLoss) {
  const auto [x, y] = c.BroadcastPair("self", "target", kReals, Uniform(-9, 9));
  c.ExpectLoss(c.Choice("reduction", 0, 2), x, y, Ulps(3),
               [](Real a, Real b) { return (a - b) * (a - b); });
}

}  // namespace foothill::test
