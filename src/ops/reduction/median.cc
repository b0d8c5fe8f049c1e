#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_median.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

constexpr DTypeSet kMedianTypes = kFloatTypes | kIntegerTypes;

aclnnStatus WholeTensor(const char* name, KthValue::Rule rule, const aclTensor* self,
                        aclTensor* out, uint64_t* workspace_size, aclOpExecutor** executor) {
  return PhaseOne(name, {In("self", self, kMedianTypes), Out("out", out, kMedianTypes)},
                  workspace_size, executor, [&](Plan& plan, const View& x, const View& value) {
                    FOOTHILL_TRY(CheckSameDType(value, x));
                    if (value.shape.rank > 1 || value.shape.Count() != 1) {
                      return Invalid("out has shape ", value.shape, "; expected (1) or ()");
                    }
                    if (x.Empty() && kIntegerTypes.Contains(x.dtype)) {
                      return Invalid("self has shape ", x.shape,
                                     "; expected an element or more, since dtype ", x.dtype,
                                     " has no NaN to stand for a missing median");
                    }
                    plan.Add(KthValue{rule}, {x}, {value});
                    return Status();
                  });
}

struct AxisArguments {
  KthValue::Rule rule;
  int64_t dim;
  bool keep_dim;
  int64_t k = 1;
};

Status PlanAlongAxis(Plan& plan, const AxisArguments& arguments, const View& self,
                     const View& values, const View& indices) {
  FOOTHILL_TRY(CheckSameDType(values, self));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(arguments.dim, self, &axis));
  const View x = self.AtLeast1D();
  const int64_t length = x.shape[axis];
  if (length == 0) {
    return Invalid("self has shape ", self.shape, "; expected an element or more along dim ",
                   arguments.dim);
  }
  if (arguments.k < 1 || arguments.k > length) {
    return Invalid("k is ", arguments.k, "; expected a value in the range 1..", length,
                   ", the length of self along dim ", arguments.dim);
  }

  const bool kept = arguments.keep_dim && self.shape.rank > 0;
  const Shape shape = kept ? x.Narrow(axis, 0, 1).shape : x.shape.Without(axis);
  const char* reason =
      kept ? "the shape of self with dim set to 1" : "the shape of self without dim";
  FOOTHILL_TRY(CheckShape(values, shape, reason));
  FOOTHILL_TRY(CheckShape(indices, shape, reason));
  plan.Add(KthValue{arguments.rule, axis, arguments.k - 1}, {x},
           {kept ? values : values.Unsqueeze(axis), kept ? indices : indices.Unsqueeze(axis)});
  return {};
}

aclnnStatus AlongAxis(const char* name, const AxisArguments& arguments, const aclTensor* self,
                      aclTensor* values_out, aclTensor* indices_out, uint64_t* workspace_size,
                      aclOpExecutor** executor) {
  return PhaseOne(name,
                  {In("self", self, kMedianTypes), Out("valuesOut", values_out, kMedianTypes),
                   Out("indicesOut", indices_out, {DType::kInt64})},
                  workspace_size, executor,
                  [&](Plan& plan, const View& x, const View& values, const View& indices) {
                    return PlanAlongAxis(plan, arguments, x, values, indices);
                  });
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnNanMedianGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                           uint64_t* workspaceSize, aclOpExecutor** executor) {
  return WholeTensor("aclnnNanMedian", KthValue::Rule::kNanMedian, self, out, workspaceSize,
                     executor);
}
FOOTHILL_OPERATOR(aclnnNanMedian, kMedianTypes)

aclnnStatus aclnnMedianGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return WholeTensor("aclnnMedian", KthValue::Rule::kMedian, self, out, workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnMedian, kMedianTypes)

aclnnStatus aclnnNanMedianDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim,
                                              aclTensor* valuesOut, aclTensor* indicesOut,
                                              uint64_t* workspaceSize, aclOpExecutor** executor) {
  return AlongAxis("aclnnNanMedianDim", {KthValue::Rule::kNanMedian, dim, keepDim}, self, valuesOut,
                   indicesOut, workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnNanMedianDim, kMedianTypes)

aclnnStatus aclnnMedianDimGetWorkspaceSize(const aclTensor* self, int64_t dim, bool keepDim,
                                           aclTensor* valuesOut, aclTensor* indicesOut,
                                           uint64_t* workspaceSize, aclOpExecutor** executor) {
  return AlongAxis("aclnnMedianDim", {KthValue::Rule::kMedian, dim, keepDim}, self, valuesOut,
                   indicesOut, workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnMedianDim, kMedianTypes)

aclnnStatus aclnnKthvalueGetWorkspaceSize(const aclTensor* self, int64_t k, int64_t dim,
                                          bool keepDim, aclTensor* valuesOut, aclTensor* indicesOut,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return AlongAxis("aclnnKthvalue", {KthValue::Rule::kPlace, dim, keepDim, k}, self, valuesOut,
                   indicesOut, workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnKthvalue, kMedianTypes)
