#include <cmath>
#include <vector>

#include "aclnnop/aclnn_bernoulli.h"
#include "aclnnop/aclnn_dropout_do_mask.h"
#include "aclnnop/aclnn_dropout_gen_mask.h"
#include "harness/call.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

Shape PackedShape(const Shape& shape) { return {(Count(shape) + 127) / 128 * 16}; }

const Argument& DropChance(Call& c) {
  return c.Value("prob", c.Pick({0.1, 0.1, 0.5, 0.9, c.Unit(), 0.0, 1 - 1e-9, 1.0}))
      .Refuses({-0.1, 1.5, kNan});
}

void GenMaskRow(Call& c, KeyForm form) {
  const Shape shape = c.AnyShape();
  c.Integers("shape", shape).RefusesShapes({{-1}, {0, -2}, {int64_t{1} << 40, int64_t{1} << 40}});
  const Argument& prob = DropChance(c);
  KeyedStream stream(c, form);
  c.Value("probDataType", c.Pick({ACL_FLOAT, ACL_FLOAT16, ACL_BF16}));
  auto& mask = c.Out("mask", ACL_UINT8, PackedShape(shape)).RefusesAllBut({ACL_UINT8});
  if (!c.Run()) return;
  const Real threshold = std::round(prob.value * 0x1p32);
  for (int64_t i = 0; i < mask.count(); ++i) {
    int bits = 0;
    for (int k = 0; k < 8; ++k) bits += stream.Word(8 * i + k) >= threshold ? 1 << k : 0;
    mask.Expect(i, bits);
  }
}

OP_TEST(aclnnDropoutGenMaskV2) { GenMaskRow(c, KeyForm::kPlain); }
OP_TEST(aclnnDropoutGenMaskV2Tensor) { GenMaskRow(c, KeyForm::kTensors); }

void DoMaskRow(Call& c, bool packed) {
  const aclDataType dtype = c.DType(kReals);
  auto& x = c.In("self", dtype, c.AnyShape(), Uniform(-9, 9)).WithSpecials().RefusesAllBut(kReals);
  auto& mask = packed ? c.In("mask", ACL_UINT8, PackedShape(x.shape), AnyBits()).Tied()
                      : c.In("mask", ACL_BOOL, c.Chance(0.7) ? x.shape : c.BroadcastSource(x.shape),
                             Truths());
  mask.RefusesAllBut({ACL_UINT8, ACL_BOOL}).RefusesShapes({{Count(x.shape) + 17, 2}});
  const Argument& prob = DropChance(c);
  auto& out = c.Out("out", c.DType(kReals, dtype, 0.8), x.shape);
  if (!c.Run()) return;
  const std::vector<Real> flags = packed ? std::vector<Real>() : mask.BroadcastTo(x.shape);
  for (int64_t i = 0; i < out.count(); ++i) {
    const bool kept = packed ? (Modular(mask[i / 8]) >> i % 8 & 1) != 0 : flags[i] != 0;
    ExpectNear(out, i, dtype, kept && prob.value < 1 ? x[i] / (1 - prob.value) : x[i] * 0,
               dtype == ACL_DOUBLE ? 2.5 : 1.5);
  }
}

OP_TEST(aclnnDropoutDoMask) { DoMaskRow(c, true); }
OP_TEST(aclnnDropoutDoMask, BoolMask) { DoMaskRow(c, false); }

OP_TEST(aclnnInplaceBernoulli) {
  auto& self = Overwritten(c, "selfRef", kWithBool);
  auto& prob = c.Scalar("prob", c.Pick({0.5, 0.9, c.Unit(), 0.0, 1e-9, 1.0}), ACL_DOUBLE);
  prob.Refuses({-0.1, 1.5, kNan});
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;
  const Real threshold = std::round((1 - prob.value) * 0x1p32);
  for (int64_t i = 0; i < self.count(); ++i) self.Expect(i, stream.Word(i) >= threshold ? 1 : 0);
}

OP_TEST(aclnnInplaceBernoulliTensor) {
  const Broadcast shapes = c.BroadcastShapes(true);
  auto& self =
      c.InOut("selfRef", c.DType(kWithBool), shapes.first, AnyBits()).RefusesAllBut(kWithBool);
  auto& prob = c.In("prob", c.DType(kReals), shapes.second, Uniform(0, 1)).WithSpecials();
  prob.RefusesAllBut(kReals).RefusesShapes({{self.count() + 17, 2}});
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;
  const std::vector<Real> chances = prob.BroadcastTo(self.shape);
  for (int64_t i = 0; i < self.count(); ++i)
    self.Expect(i, stream.Fraction(i, prob.dtype) < chances[i] ? 1 : 0);
}

}  // namespace
}  // namespace foothill::test
