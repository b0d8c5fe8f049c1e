#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_bernoulli.h"
#include "aclnnop/aclnn_dropout_do_mask.h"
#include "aclnnop/aclnn_dropout_gen_mask.h"
#include "api/operator.h"
#include "ops/random/key.h"
#include "plan/lower/packed_mask.h"

namespace foothill {
namespace {

constexpr DTypeSet kPackedMaskTypes = {DType::kUint8};

Status CheckChance(double prob) {
  if (prob >= 0 && prob <= 1) return {};
  return Invalid("prob is ", prob, "; expected a value in the range 0..1");
}

Status CheckPackedMask(const View& mask, int64_t elements) {
  return CheckShape(mask, Shape::Of({ApplyMask::BytesFor(elements)}),
                    "which holds a bit for each element, padded to a multiple of 128 bits");
}

Status DrawPackedMask(PlanBuilder& plan, double chance_of_zero, const RandomKey& key,
                      const View& mask) {
  const double threshold = std::round(chance_of_zero * 0x1p32);
  if (threshold < 0x1p32)
    return key.Draw(plan, distributions::PackedBits{static_cast<uint32_t>(threshold)}, mask);
  plan.Add(Fill{Scalar::Integer(0)}, {}, {mask});
  return key.Check();
}

Status GenerateMask(PlanBuilder& plan, const IntArray& sizes, double prob, const RandomKey& key,
                    const View& mask) {
  FOOTHILL_TRY(CheckChance(prob));
  int64_t elements = std::ranges::count(sizes, 0) == 0 ? 1 : 0;
  for (const int64_t size : sizes) {
    if (size < 0 || __builtin_mul_overflow(elements, size, &elements)) {
      return Invalid("shape holds ", size,
                     "; expected sizes of 0 or more, whose product is below 2^63");
    }
  }
  FOOTHILL_TRY(CheckPackedMask(mask, elements));
  return DrawPackedMask(plan, prob, key, mask);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnDropoutGenMaskV2, Ints(shape), Real(prob), Unsigned(seed), Unsigned(offset),
                  Ignored(probDataType), Out(mask, kPackedMaskTypes)) {
  return GenerateMask(plan, shape, prob, {seed, offset}, mask);
}

FOOTHILL_OPERATOR(aclnnDropoutGenMaskV2Tensor, Ints(shape), Real(prob), In(seed, kKeyTypes),
                  In(offset, kKeyTypes), Unsigned(offsetDelta), Ignored(probDataType),
                  Out(mask, kPackedMaskTypes)) {
  return GenerateMask(plan, shape, prob, {seed, offset, offsetDelta}, mask);
}

FOOTHILL_OPERATOR(aclnnDropoutDoMask, In(self, kRealTypes),
                  In(mask, kPackedMaskTypes | DTypeSet{DType::kBool}), Real(prob),
                  Out(out, kRealTypes)) {
  FOOTHILL_TRY(CheckChance(prob));
  FOOTHILL_TRY(CheckSameShape(out, self));
  const double scale = prob < 1 ? 1 / (1 - prob) : 0;
  if (mask.dtype == DType::kBool) {
    FOOTHILL_TRY(CheckBroadcastsTo(mask, self));
    Program p(self.dtype);
    return plan.Map(p, p.Load(self) * p.Load(mask) * scale, out);
  }
  FOOTHILL_TRY(CheckPackedMask(mask, self.shape.Count()));
  plan.Add(ApplyMask{scale}, {self, mask}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceBernoulli, InOut(selfRef, kNumberTypes), Scalar(prob), Unsigned(seed),
                  Unsigned(offset)) {
  FOOTHILL_TRY(CheckChance(prob.real));
  View mask;
  FOOTHILL_TRY(plan.AddTemporary("random bits", DType::kUint8,
                                 Shape::Of({ApplyMask::BytesFor(selfRef.shape.Count())}), &mask));
  FOOTHILL_TRY(DrawPackedMask(plan, 1 - prob.real, {seed, offset}, mask));
  View flags;
  FOOTHILL_TRY(UnpackMask(plan, mask, selfRef.shape, &flags));
  Program p(DType::kBool);
  return plan.Map(p, p.Load(flags) != 0, selfRef);
}

FOOTHILL_OPERATOR(aclnnInplaceBernoulliTensor, InOut(selfRef, kNumberTypes), In(prob, kRealTypes),
                  Unsigned(seed), Unsigned(offset)) {
  FOOTHILL_TRY(CheckBroadcastsTo(prob, selfRef));
  View fractions;
  FOOTHILL_TRY(AddPlaceForDraw(plan, selfRef, ComputeTypeOf(prob.dtype), &fractions));
  FOOTHILL_TRY(RandomKey(seed, offset).Draw(plan, distributions::Uniform{}, fractions));
  Program p(prob.dtype);
  return plan.Map(p, p.Load(fractions) < p.Load(prob), selfRef);
}

}  // namespace foothill
