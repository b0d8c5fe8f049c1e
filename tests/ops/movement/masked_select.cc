#include "aclnnop/aclnn_masked_select.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// `out` is no Resized output here, so that the rest of it is checked too. The runtime suite checks
// the shape that it is given.
OP_TEST(aclnnMaskedSelect) {
  const Broadcast shapes = c.BroadcastShapes();
  auto& x = c.In("self", c.DType(AllDTypes()), shapes.first, AnyBits());
  auto& mask = c.In("mask", ACL_BOOL, shapes.second, Truths()).RefusesAllBut({ACL_BOOL});
  const int64_t count = Count(shapes.result);
  auto& out = c.InOut("out", x.dtype, {count + c.Below(2)}, AnyBits()).Lenient();
  out.RefusesShapes({{1, count}});
  if (count > 0) out.RefusesShapes({{count - 1}});
  if (!c.Run()) return;

  const std::vector<Real> keep = mask.BroadcastTo(shapes.result);
  Argument numbers = x;
  numbers.before = Array(ACL_INT64, x.count());
  for (int64_t i = 0; i < x.count(); ++i) numbers.before.Set(i, EncodeScalar(ACL_INT64, i));
  const std::vector<Real> sources = numbers.BroadcastTo(shapes.result);
  int64_t next = 0;
  for (int64_t i = 0; i < count; ++i) {
    if (keep[i] != 0) out.ExpectBits(next++, x.Bits(static_cast<int64_t>(sources[i])));
  }
  for (; next < out.count(); ++next) out.ExpectBits(next, out.Bits(next));
}

}  // namespace
}  // namespace foothill::test
