#include "aclnnop/aclnn_prelu.h"
#include "aclnnop/aclnn_prelu_backward.h"
#include "ops/elementwise/interval.h"

namespace foothill::activation {
namespace {

// Gives a flat weight the axes with which it broadcasts along the channels of self.
Status AlongChannels(const View& self, View* weight) {
  FOOTHILL_TRY(CheckRank(*weight, 0, 1));
  const int64_t count = weight->shape.Count();
  const int64_t channels = self.shape.rank >= 2 ? self.shape[1] : 1;
  if (count != 1 && count != channels) {
    return Invalid("weight has shape ", weight->shape,
                   "; expected one element, or one for each of the ", channels,
                   " channels of self");
  }
  if (count == 1) {
    *weight = *weight->Reshape({});
    return {};
  }
  while (weight->shape.rank < self.shape.rank - 1) *weight = weight->Unsqueeze(1);
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnPrelu, In(self, kRealTypes), In(weight, kRealTypes), Out(out, kRealTypes)) {
  View slope = weight;
  FOOTHILL_TRY(weight.shape.rank <= 1 ? AlongChannels(self, &slope)
                                      : CheckBroadcastsTo(weight, self));
  FOOTHILL_TRY(CheckSameShape(out, self));
  Program p(PromoteTypes(self.dtype, weight.dtype));
  return plan.Map(p, Apply(Opcode::kLeakyGrad, {p.Load(self), p.Load(self), p.Load(slope)}), out);
}

FOOTHILL_OPERATOR(aclnnPreluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(weight, kRealTypes), Out(gradInput, kRealTypes), Out(gradWeight, kRealTypes)) {
  View slope = weight;
  FOOTHILL_TRY(AlongChannels(self, &slope));
  FOOTHILL_TRY(CheckSameShape(gradOutput, self));
  FOOTHILL_TRY(CheckSameShape(gradInput, self));
  FOOTHILL_TRY(CheckSameShape(gradWeight, weight));
  const DType result = PromoteTypes(PromoteTypes(gradOutput.dtype, self.dtype), weight.dtype);
  Program p(result);
  const Value x = p.Load(self);
  const Value dy = p.Load(gradOutput);
  const auto leaks =
      IntervalOf(elementwise::Relation::kGreater, Scalar::Integer(0), result).Complement();
  const Axes summed = slope.shape.rank == 0 ? kAllAxes : Axes{~uint32_t{2}};
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), summed, p, WhereIn(x, leaks, x * dy), gradWeight));
  return plan.Map(p, Apply(Opcode::kLeakyGrad, {x, dy, p.Load(slope)}), gradInput);
}

}  // namespace foothill::activation
