#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_median.h"
#include "api/operator.h"

namespace foothill {
namespace {

// The reference of aclnnNanMedian rules out DOUBLE.
constexpr DTypeSet kNanMedianTypes = kFloatTypes | kIntegerTypes;
constexpr DTypeSet kInt64Alone = {DType::kInt64};

Status PlanWholeTensor(PlanBuilder& plan, KthValue::Rule rule, const View& self, const View& out) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  if (out.shape.rank > 1 || out.shape.Count() != 1) {
    return Invalid("out has shape ", out.shape, "; expected (1) or ()");
  }
  if (self.Empty() && kIntegerTypes.Contains(self.dtype)) {
    return Invalid("self has shape ", self.shape, "; expected an element or more, since dtype ",
                   self.dtype, " has no NaN to stand for a missing median");
  }
  plan.Add(KthValue{rule}, {self}, {out});
  return {};
}

struct AxisArguments {
  KthValue::Rule rule;
  int64_t dim;
  bool keep_dim;
  int64_t k = 1;
};

Status PlanAlongAxis(PlanBuilder& plan, const AxisArguments& arguments, const View& self,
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

}  // namespace

FOOTHILL_OPERATOR(aclnnNanMedian, In(self, kNanMedianTypes), Out(out, kNanMedianTypes)) {
  return PlanWholeTensor(plan, KthValue::Rule::kNanMedian, self, out);
}

FOOTHILL_OPERATOR(aclnnMedian, In(self, kArithmeticTypes), Out(out, kArithmeticTypes)) {
  return PlanWholeTensor(plan, KthValue::Rule::kMedian, self, out);
}

FOOTHILL_OPERATOR(aclnnNanMedianDim, In(self, kArithmeticTypes), Int(dim), Bool(keepDim),
                  Out(valuesOut, kArithmeticTypes), Out(indicesOut, kInt64Alone)) {
  return PlanAlongAxis(plan, {KthValue::Rule::kNanMedian, dim, keepDim}, self, valuesOut,
                       indicesOut);
}

FOOTHILL_OPERATOR(aclnnMedianDim, In(self, kArithmeticTypes), Int(dim), Bool(keepDim),
                  Out(valuesOut, kArithmeticTypes), Out(indicesOut, kInt64Alone)) {
  return PlanAlongAxis(plan, {KthValue::Rule::kMedian, dim, keepDim}, self, valuesOut, indicesOut);
}

FOOTHILL_OPERATOR(aclnnKthvalue, In(self, kArithmeticTypes), Int(k), Int(dim), Bool(keepDim),
                  Out(valuesOut, kArithmeticTypes), Out(indicesOut, kInt64Alone)) {
  return PlanAlongAxis(plan, {KthValue::Rule::kPlace, dim, keepDim, k}, self, valuesOut,
                       indicesOut);
}

}  // namespace foothill
