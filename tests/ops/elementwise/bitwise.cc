#include <functional>

#include "aclnnop/aclnn_bitwise_and_scalar.h"
#include "aclnnop/aclnn_bitwise_and_tensor.h"
#include "aclnnop/aclnn_bitwise_not.h"
#include "aclnnop/aclnn_bitwise_or_scalar.h"
#include "aclnnop/aclnn_bitwise_or_tensor.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

const DTypes kWithBits = {ACL_BOOL, ACL_UINT8, ACL_INT8, ACL_INT16, ACL_INT32, ACL_INT64};

void Bitwise(Call& c, int form, const std::function<uint64_t(uint64_t, uint64_t)>& function) {
  Pair x(c, form, kWithBits, kWithBits);
  x.self.RefusesDTypes({ACL_FLOAT});
  x.other.RefusesDTypes({ACL_DOUBLE});
  if (form == kScalar && x.other.dtype == ACL_INT64)
    x.other.value = c.Pick({-1.0, -100.0, 255.0, 0x1p40 + 77});
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real b) {
    ExpectNear(out, i, x.result, Wrapped(x.result, function(Modular(a), Modular(b))));
  });
}
OP_TEST(aclnnBitwiseAndTensor) { Bitwise(c, kPlain, std::bit_and<>()); }
OP_TEST(aclnnBitwiseAndScalar) { Bitwise(c, kScalar, std::bit_and<>()); }
OP_TEST(aclnnBitwiseOrTensor) { Bitwise(c, kPlain, std::bit_or<>()); }
OP_TEST(aclnnBitwiseOrScalar) { Bitwise(c, kScalar, std::bit_or<>()); }

OP_TEST(aclnnBitwiseNot) {
  Argument& self = Self(c, false, c.DType(kWithBits), c.AnyShape()).RefusesDTypes({ACL_FLOAT});
  Argument& out = OutFor(c, self.dtype, self.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    ExpectNear(
        out, i, self.dtype,
        self.dtype == ACL_BOOL ? Real(self[i] == 0) : Wrapped(self.dtype, ~Modular(self[i])));
  }
}

}  // namespace
}  // namespace foothill::test
