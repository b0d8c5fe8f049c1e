#include "aclnnop/aclnn_sim_thread_exponential.h"
#include "aclnnop/aclnn_stateless_exponential.h"
#include "api/operator.h"
#include "ops/random/key.h"
#include "plan/functions.h"

namespace foothill {
namespace {

// The first `count` elements of a view are a few boxes: whole slices of the first axis, then whole
// slices of the second within the next slice, and so on.
void FillFirst(PlanBuilder& plan, Random random, View rest, int64_t count) {
  int64_t& first = std::get<distributions::GridExponential>(random.distribution).first;
  for (int axis = 0; count > 0; ++axis) {
    const int64_t slice = rest.shape.Without(axis).Count();
    const int64_t whole = count / slice;
    plan.Add(random, {}, {rest.Narrow(axis, 0, whole)});
    first += whole * slice;
    count -= whole * slice;
    if (count > 0) rest = rest.Narrow(axis, whole, 1);
  }
}

Random WithRate(double lambda, uint64_t seed, uint64_t offset) {
  const float power = lambda < 0x1p-100 ? 0x1p64F : lambda > 0x1p100 ? 0x1p-64F : 1;
  const float scale = -1.0F / static_cast<float>(lambda * power);
  return {distributions::GridExponential{scale, power}, seed, offset};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnSimThreadExponential, InOut(selfRef, kFloatTypes), Int(count), Real(lambda),
                  Int(seed), Int(offset)) {
  if (!(lambda > 0)) return Invalid("lambda is ", lambda, "; expected a value above 0");
  if (count < 0 || count > selfRef.shape.Count()) {
    return Invalid("count is ", count, "; expected a value in the range 0..", selfRef.shape.Count(),
                   ", since selfRef has shape ", selfRef.shape);
  }
  FillFirst(plan, WithRate(lambda, seed, offset), selfRef.AtLeast1D(), count);
  return {};
}

FOOTHILL_OPERATOR(aclnnStatelessExponentialTensor, InOut(self, kRealTypes), In(seed, kKeyTypes),
                  In(offset, kKeyTypes), Unsigned(offsetDelta), Real(lambd)) {
  if (!(lambd > 0)) return Invalid("lambd is ", lambd, "; expected a value above 0");
  View fractions;
  FOOTHILL_TRY(AddPlaceForDraw(plan, self, ComputeTypeOf(self.dtype), &fractions));
  // Half a step stands for 0, whose logarithm is not finite.
  const distributions::Uniform uniform = {.least =
                                              self.dtype == DType::kDouble ? 0x1p-54 : 0x1p-25};
  FOOTHILL_TRY(RandomKey(seed, offset, offsetDelta).Draw(plan, uniform, fractions));
  Program p(self.dtype, ComputeTypeOf(self.dtype, {lambd}));
  return plan.Map(p, Log(p.Load(fractions)) / -lambd, self);
}

}  // namespace foothill
