#include "aclnnop/aclnn_s_where.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnSWhere) {
  const Broadcast shapes = c.BroadcastShapes();
  auto& condition = c.In("condition", c.Pick({ACL_BOOL, ACL_UINT8}), shapes.first, Truths());
  condition.RefusesAllBut({ACL_BOOL, ACL_UINT8});
  auto& x = c.In("self", c.DType(kWithBool), shapes.second, AnyBits()).WithSpecials();
  auto& y = c.In("other", c.DType(kWithBool), c.BroadcastSource(shapes.result), AnyBits());
  const aclDataType result = ResultOf(x, y);
  auto& out = c.Out("out", result, shapes.result).RefusesAllBut({result});
  if (!c.Run()) return;

  const std::vector<Real> chooses = condition.BroadcastTo(out.shape);
  const std::vector<Real> xs = Entering(x, out.shape, Working(result));
  const std::vector<Real> ys = Entering(y, out.shape, Working(result));
  for (int64_t i = 0; i < out.count(); ++i)
    ExpectNear(out, i, result, chooses[i] != 0 ? xs[i] : ys[i]);
}

}  // namespace
}  // namespace foothill::test
