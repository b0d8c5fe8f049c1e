#include <functional>

#include "aclnnop/aclnn_bitwise_and_scalar.h"
#include "aclnnop/aclnn_bitwise_and_tensor.h"
#include "aclnnop/aclnn_bitwise_not.h"
#include "aclnnop/aclnn_bitwise_or_scalar.h"
#include "aclnnop/aclnn_bitwise_or_tensor.h"
#include "aclnnop/aclnn_bitwise_xor_scalar.h"
#include "aclnnop/aclnn_bitwise_xor_tensor.h"
#include "aclnnop/aclnn_left_shift.h"
#include "aclnnop/aclnn_right_shift.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

void Bitwise(Call& c, int form, const std::function<uint64_t(uint64_t, uint64_t)>& function) {
  Pair x(c, form, kWithBits, kWithBits);
  x.self.RefusesDTypes({ACL_FLOAT});
  x.other.RefusesDTypes({ACL_DOUBLE});
  if (!x.other.IsTensor() && x.other.dtype == ACL_INT64)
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
OP_TEST(aclnnInplaceBitwiseAndTensor) { Bitwise(c, kInPlace, std::bit_and<>()); }
OP_TEST(aclnnInplaceBitwiseAndScalar) { Bitwise(c, kInPlace | kScalar, std::bit_and<>()); }
OP_TEST(aclnnBitwiseXorTensor) { Bitwise(c, kPlain, std::bit_xor<>()); }
OP_TEST(aclnnBitwiseXorScalar) { Bitwise(c, kScalar, std::bit_xor<>()); }
OP_TEST(aclnnInplaceBitwiseXorTensor) { Bitwise(c, kInPlace, std::bit_xor<>()); }
OP_TEST(aclnnInplaceBitwiseXorScalar) { Bitwise(c, kInPlace | kScalar, std::bit_xor<>()); }

void BitShift(Call& c, int form, bool leftwards) {
  Pair x(c, form, kIntegers, kWithBits);
  x.self.RefusesDTypes({ACL_FLOAT});
  x.other.RefusesDTypes({ACL_DOUBLE});
  x.RefusesTwoBools(c);
  if (c.Chance(0.8)) x.other.data = Uniform(-3, 67);
  if (form == kScalar && x.other.dtype == ACL_INT64)
    x.other.value = c.Pick({-1, 3, 31, 32, 63, 257});
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real n) {
    const int count = n < 0 || n > 64 ? 64 : static_cast<int>(n);
    const Real right = leftwards ? Wrapped(x.result, count == 64 ? 0 : Modular(a) << count)
                                 : std::floor(std::ldexp(a, -count));
    ExpectNear(out, i, x.result, right);
  });
}
OP_TEST(aclnnLeftShift) { BitShift(c, kPlain, true); }
OP_TEST(aclnnLeftShifts) { BitShift(c, kScalar, true); }
OP_TEST(aclnnRightShift) { BitShift(c, kPlain, false); }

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
