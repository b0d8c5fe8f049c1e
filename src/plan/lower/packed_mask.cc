#include "plan/lower/packed_mask.h"

#include "plan/lower/lower.h"

namespace foothill {

// Each byte of the mask is repeated eight times in an INT64, and each copy keeps one bit. That is
// enough, since any byte but 0 is true.
Status UnpackMask(PlanBuilder& plan, const View& mask, const Shape& shape, View* flags) {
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

Status Lower(const Step& step, const ApplyMask& kind, PlanBuilder& plan) {
  const View& data = step.inputs[0];
  View flags;
  FOOTHILL_TRY(UnpackMask(plan, step.inputs[1], data.shape, &flags));
  Program p(data.dtype);
  return plan.Map(p, p.Load(data) * p.Load(flags) * kind.scale, step.outputs[0]);
}

}  // namespace foothill
