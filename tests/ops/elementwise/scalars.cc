// A scalar that becomes an element of the result is rounded once, to the result's dtype.

#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_threshold.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// Each value lies just above a tie of `to`, and a wider type would round it onto that tie.
struct AboveATie {
  aclDataType from;
  Real value;
  aclDataType to;
  Real right;
};

const std::vector<AboveATie> kAboveTies = {
    {ACL_INT32, 0x1p30L + 0x1p22L + 1, ACL_BF16, 0x1p30L + 0x1p23L},
    {ACL_INT64, 0x1p62L + 0x1p38L + 1, ACL_FLOAT, 0x1p62L + 0x1p39L},
    {ACL_DOUBLE, 1 + 0x1p-11L + 0x1p-50L, ACL_FLOAT16, 1 + 0x1p-10L}};

OP_EXAMPLE(aclnnClampMin, RoundsItsBoundOnce) {
  c.Rounds(std::ssize(kAboveTies));
  const AboveATie& row = kAboveTies[c.round()];
  c.In("self", row.to, {1}, Values({0}));
  c.Scalar("min", row.value, row.from);
  auto& out = c.Out("out", row.to, {1});
  if (c.Run()) out.Expect(0, row.right);
}

OP_EXAMPLE(aclnnInplaceThreshold, RoundsItsValueOnce) {
  c.Rounds(std::ssize(kAboveTies));
  const AboveATie& row = kAboveTies[c.round()];
  auto& self = c.InOut("selfRef", row.to, {1}, Values({0}));
  c.Scalar("threshold", 1);
  c.Scalar("value", row.value, row.from);
  if (c.Run()) self.Expect(0, row.right);
}

OP_EXAMPLE(aclnnInplaceClampMax, ANegativeBoundWrapsInUint8) {
  auto& self = c.InOut("selfRef", ACL_UINT8, {2}, Values({7, 255}));
  c.Scalar("max", -2, ACL_INT64).Refuses({-256, 256});
  if (!c.Run()) return;
  self.Expect(0, 7);
  self.Expect(1, 254);
}

}  // namespace
}  // namespace foothill::test
