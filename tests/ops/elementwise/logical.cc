#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

Argument& TruthsOut(Call& c, const Shape& shape) {
  return c.Out("out", c.DType(AllDTypes(), ACL_BOOL, 0.5), shape).ExactShape();
}

void Connective(Call& c, bool in_place, bool (*holds)(bool, bool)) {
  c.Exhaustive();
  const auto [x, y] =
      c.BroadcastPair(in_place ? "selfRef" : "self", "other", AllDTypes(), Truths(), in_place);
  Argument& out = in_place ? x : TruthsOut(c, BroadcastOf(x.shape, y.shape));
  if (!c.Run()) return;
  const std::vector<Real> a = x.BroadcastTo(out.shape), b = y.BroadcastTo(out.shape);
  for (int64_t i = 0; i < std::ssize(a); ++i) out.Expect(i, holds(a[i] != 0, b[i] != 0) ? 1 : 0);
}

bool Or(bool a, bool b) { return a || b; }
bool And(bool a, bool b) { return a && b; }
bool Xor(bool a, bool b) { return a != b; }

OP_TEST(aclnnLogicalOr) { Connective(c, false, Or); }
OP_TEST(aclnnInplaceLogicalOr) { Connective(c, true, Or); }
OP_TEST(aclnnLogicalAnd) { Connective(c, false, And); }
OP_TEST(aclnnInplaceLogicalAnd) { Connective(c, true, And); }
OP_TEST(aclnnLogicalXor) { Connective(c, false, Xor); }

void Negation(Call& c, bool in_place) {
  c.Exhaustive();
  const aclDataType dtype = c.DType(AllDTypes());
  Argument& x = in_place ? c.InOut("selfRef", dtype, c.AnyShape(), Truths())
                         : c.In("self", dtype, c.AnyShape(), Truths()).ExactShape();
  x.WithSpecials();
  Argument& out = in_place ? x : TruthsOut(c, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0, n = out.count(); i < n; ++i) out.Expect(i, x[i] == 0 ? 1 : 0);
}

OP_TEST(aclnnLogicalNot) { Negation(c, false); }
OP_TEST(aclnnInplaceLogicalNot) { Negation(c, true); }

}  // namespace
}  // namespace foothill::test
