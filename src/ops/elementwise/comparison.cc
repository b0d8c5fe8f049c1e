#include <cmath>

#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_threshold.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

// A bound without a name is absent.
Status AddClamp(Plan& plan, const Operands& x, NamedScalar low, NamedScalar high) {
  if (low.name == nullptr && high.name == nullptr) {
    return Error(ACLNN_ERR_PARAM_NULLPTR, "min and max are both null; expected at least one bound");
  }
  DType result = x.self.dtype;
  if (low.name != nullptr) result = ResultType(result, low);
  if (high.name != nullptr) result = ResultType(result, high);

  const int64_t most = ComputeTypeOf(result) == DType::kInt32 ? INT32_MAX : INT64_MAX;
  math::Clamp clamp{{}, {{}, -most - 1, -HUGE_VAL}, {{}, most, HUGE_VAL}};
  for (const auto& [bound, place] : {std::pair(&low, &clamp.low), {&high, &clamp.high}}) {
    if (bound->name == nullptr) continue;
    if (kIntegerTypes.Contains(result)) FOOTHILL_TRY(ConvertScalar(result, bound));
    *place = *bound;
    // Rounding keeps order, so the bound may be rounded as a 16-bit out would round it anyway.
    place->real = bound->RoundedTo(SizeOf(x.out.dtype) == 2 ? x.out.dtype : ComputeTypeOf(result));
  }
  const bool all_nan = std::isnan(clamp.low.real) || std::isnan(clamp.high.real);
  return AddMap(plan, all_nan ? Map::Functor(math::Affine{{}, Scalar::Real(math::kNaN)}) : clamp,
                result, x.self, nullptr, x.out);
}

Status PlanClamp(Plan& plan, const Operands& x) {
  return AddClamp(plan, x, x.scalars[0], x.scalars[1]);
}

Status PlanClampMax(Plan& plan, const Operands& x) { return AddClamp(plan, x, {}, x.scalars[0]); }

Status PlanRelu(Plan& plan, const Operands& x) {
  return AddClamp(plan, x, {Scalar::Integer(0), "0"}, {});
}

Status PlanThreshold(Plan& plan, const Operands& x) {
  NamedScalar limit = x.scalars[0];
  NamedScalar value = x.scalars[1];
  if (kIntegerTypes.Contains(x.self.dtype)) {
    FOOTHILL_TRY(ConvertScalar(x.self.dtype, &limit));
  }
  FOOTHILL_TRY(ConvertScalar(x.self.dtype, &value));
  return AddMap(plan, math::Threshold{{}, limit, value}, x.self.dtype, x.self, nullptr, x.out);
}

// Comparisons see their operands as the promoted dtype holds them, so that a FLOAT16 0.1 does not
// differ from the scalar 0.1. An integer scalar alone keeps its value.
Status PlanExceeds(Plan& plan, const Operands& x) {
  NamedScalar limit = x.scalars[0];
  DType common = ResultType(x.self.dtype, limit);
  if (kRealTypes.Contains(common)) {
    FOOTHILL_TRY(ConvertScalar(common, &limit));
  } else if (limit.integer < INT32_MIN || limit.integer > INT32_MAX) {
    common = DType::kInt64;
  }
  return AddMap(plan, math::Exceeds{{}, limit}, DType::kBool, x.self, nullptr, x.out,
                ComputeTypeOf(common));
}

Status PlanEquals(Plan& plan, const Operands& x) {
  const DType common = ResultType(x.self, x.other);
  View self = x.self;
  View other = x.other;
  FOOTHILL_TRY(ConvertInput(plan, common, &self));
  FOOTHILL_TRY(ConvertInput(plan, common, &other));
  return AddMap(plan, math::Equals(), DType::kBool, self, &other, x.out, ComputeTypeOf(common));
}

}  // namespace
}  // namespace foothill::elementwise

using namespace foothill;
using namespace foothill::elementwise;

aclnnStatus aclnnClampGetWorkspaceSize(const aclTensor* self, const aclScalar* min,
                                       const aclScalar* max, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Elementwise("aclnnClamp", {In("self", self, kNumberTypes), Out("out", out, kNumberTypes)},
                     {{"min", min, true}, {"max", max, true}}, workspaceSize, executor, PlanClamp);
}
FOOTHILL_OPERATOR(aclnnClamp, kNumberTypes)

aclnnStatus aclnnClampMinGetWorkspaceSize(const aclTensor* self, const aclScalar* min,
                                          aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  return Elementwise("aclnnClampMin",
                     {In("self", self, kNumberTypes), Out("out", out, kNumberTypes)},
                     {{"min", min}}, workspaceSize, executor, PlanClamp);
}
FOOTHILL_OPERATOR(aclnnClampMin, kNumberTypes)

aclnnStatus aclnnInplaceClampMaxGetWorkspaceSize(aclTensor* selfRef, const aclScalar* max,
                                                 uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceClampMax", {InOut("selfRef", selfRef, kNumberTypes)},
                     {{"max", max}}, workspaceSize, executor, PlanClampMax);
}
FOOTHILL_OPERATOR(aclnnInplaceClampMax, kNumberTypes)

FOOTHILL_UNARY(aclnnRelu, kArithmeticTypes, PlanRelu)

aclnnStatus aclnnInplaceThresholdGetWorkspaceSize(aclTensor* selfRef, const aclScalar* threshold,
                                                  const aclScalar* value, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return Elementwise("aclnnInplaceThreshold", {InOut("selfRef", selfRef, kArithmeticTypes)},
                     {{"threshold", threshold}, {"value", value}}, workspaceSize, executor,
                     PlanThreshold);
}
FOOTHILL_OPERATOR(aclnnInplaceThreshold, kArithmeticTypes)

aclnnStatus aclnnGtScalarGetWorkspaceSize(const aclTensor* self, const aclScalar* other,
                                          aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  return Elementwise("aclnnGtScalar",
                     {In("self", self, kNumberTypes), Out("out", out, kNumberTypes)},
                     {{"other", other}}, workspaceSize, executor, PlanExceeds);
}
FOOTHILL_OPERATOR(aclnnGtScalar, kNumberTypes)

aclnnStatus aclnnEqTensorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                          aclTensor* out, uint64_t* workspaceSize,
                                          aclOpExecutor** executor) {
  return Elementwise("aclnnEqTensor",
                     {In("self", self, kNumberTypes), In("other", other, kNumberTypes),
                      Out("out", out, kNumberTypes)},
                     {}, workspaceSize, executor, PlanEquals);
}
FOOTHILL_OPERATOR(aclnnEqTensor, kNumberTypes)
