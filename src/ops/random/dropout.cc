#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_dropout_do_mask.h"
#include "aclnnop/aclnn_dropout_gen_mask.h"
#include "api/operator.h"
#include "ops/random/key.h"

namespace foothill {
namespace {

constexpr DTypeSet kPackedMaskTypes = {DType::kUint8};

Status CheckDropChance(double prob) {
  if (prob >= 0 && prob <= 1) return {};
  return Invalid("prob is ", prob, "; expected a value in the range 0..1");
}

Status CheckPackedMask(const View& mask, int64_t elements) {
  const int64_t pieces = elements / 128 + static_cast<int64_t>(elements % 128 != 0);
  return CheckShape(mask, Shape::Of({16 * pieces}),
                    "which holds a bit for each element, padded to a multiple of 128 bits");
}

Status GenerateMask(PlanBuilder& plan, const IntArray& sizes, double prob, const RandomKey& key,
                    const View& mask) {
  FOOTHILL_TRY(CheckDropChance(prob));
  int64_t elements = std::ranges::count(sizes, 0) == 0 ? 1 : 0;
  for (const int64_t size : sizes) {
    if (size < 0 || __builtin_mul_overflow(elements, size, &elements)) {
      return Invalid("shape holds ", size,
                     "; expected sizes of 0 or more, whose product is below 2^63");
    }
  }
  FOOTHILL_TRY(CheckPackedMask(mask, elements));
  const double threshold = std::round(prob * 0x1p32);
  if (threshold < 0x1p32)
    return key.Draw(plan, distributions::PackedBits{static_cast<uint32_t>(threshold)}, mask);
  plan.Add(Fill{Scalar::Integer(0)}, {}, {mask});
  return key.Check();
}

// Gives a BOOL temporary of this shape. Each byte of the mask is repeated eight times in an INT64,
// and each copy keeps one bit. That is enough, since any byte but 0 is true.
Status UnpackMask(PlanBuilder& plan, const View& mask, const Shape& shape, View* flags) {
  FOOTHILL_TRY(CheckPackedMask(mask, shape.Count()));
  View words;
  FOOTHILL_TRY(plan.AddTemporary(mask.name, DType::kInt64, mask.shape, &words));
  Program p(DType::kInt64);
  const Value copies = p.Load(mask) * int64_t{0x0101010101010101};
  const Value bits = static_cast<int64_t>(0x8040201008040201);
  FOOTHILL_TRY(plan.Map(p, Apply(Opcode::kBitwiseAnd, {copies, bits}), words));
  words.dtype = DType::kBool;
  words.offset *= sizeof(int64_t);
  words.shape = shape;
  *flags = words.Dense();
  return {};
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
  FOOTHILL_TRY(CheckDropChance(prob));
  FOOTHILL_TRY(CheckSameShape(out, self));
  View flags = mask;
  FOOTHILL_TRY(mask.dtype == DType::kBool ? CheckBroadcastsTo(mask, self)
                                          : UnpackMask(plan, mask, self.shape, &flags));
  Program p(self.dtype);
  return plan.Map(p, p.Load(self) * p.Load(flags) * (prob < 1 ? 1 / (1 - prob) : 0), out);
}

}  // namespace foothill
