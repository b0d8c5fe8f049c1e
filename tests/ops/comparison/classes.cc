#include <cmath>

#include "aclnnop/aclnn_isfinite.h"
#include "aclnnop/aclnn_isneginf.h"
#include "aclnnop/aclnn_isposinf.h"
#include "aclnnop/aclnn_signbit.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

void Classify(Call& c, bool takes_complex, bool (*holds)(Real)) {
  Argument& self = Self(c, false, c.DType(kWithBool), c.AnyShape());
  if (takes_complex) MayBeComplex(self);
  Argument& out = OutFor(c, ACL_BOOL, self.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.Expect(i, Real(holds(self[i])));
}
OP_TEST(aclnnIsFinite) {
  Classify(c, true, [](Real x) { return std::isfinite(x); });
}
OP_TEST(aclnnIsPosInf) {
  Classify(c, false, [](Real x) { return x == kInf; });
}
OP_TEST(aclnnIsNegInf) {
  Classify(c, false, [](Real x) { return x == -kInf; });
}

// The sign of a NaN is read from its bits.
OP_TEST(aclnnSignbit) {
  const Argument& self = Self(c, false, c.DType(kWithBool), c.AnyShape());
  Argument& out = OutFor(c, ACL_BOOL, self.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    const uint64_t sign = self.Bits(i).low >> (8 * SizeOf(self.dtype) - 1) & 1;
    out.Expect(i, std::isnan(self[i]) ? Real(sign) : Real(std::signbit(self[i])));
  }
}

}  // namespace
}  // namespace foothill::test
