#include "aclnnop/aclnn_isin.h"
#include "aclnnop/aclnn_searchsorted.h"
#include "api/operator.h"

namespace foothill::sorting {
namespace {

constexpr DTypeSet kPlaceTypes = {DType::kInt32, DType::kInt64};
constexpr DTypeSet kTruthType = {DType::kBool};

// The scalar as a tensor of rank 0, in the dtype to which it is promoted beside `tensor`.
Status AddPromotedScalar(PlanBuilder& plan, const ScalarArgument& scalar, const View& tensor,
                         View* view) {
  FOOTHILL_TRY(plan.AddTemporary(scalar.name, ResultType(tensor.dtype, scalar), {}, view));
  plan.Add(Fill{scalar}, {}, {*view});
  return {};
}

// Rounds or wraps a view to `dtype`, unless converting it to the compute type does as well.
Status Narrow(PlanBuilder& plan, DType dtype, View* view) {
  if (view->dtype == dtype || ComputeTypeOf(dtype) == dtype) return {};
  return plan.AddCopy(*view, dtype, view);
}

Status CheckSearch(const View& sequence, const View& values, bool out_int32, const View& sorter,
                   const View& out) {
  FOOTHILL_TRY(CheckRank(sequence, 1, kMaxRank));
  const int last = sequence.shape.rank - 1;
  if (last > 0 && (values.shape.rank != sequence.shape.rank ||
                   values.shape.Without(last) != sequence.shape.Without(last))) {
    return Invalid(values.name, " has shape ", values.shape, "; expected the shape ",
                   sequence.shape, " of ", sequence.name, ", but for its last axis");
  }
  if (sorter.Given()) FOOTHILL_TRY(CheckSameShape(sorter, sequence));
  const DType places = out_int32 ? DType::kInt32 : DType::kInt64;
  if (out.dtype != places) {
    return Invalid("out has dtype ", out.dtype, "; expected ", places, ", since outInt32 is ",
                   out_int32 ? "true" : "false");
  }
  if (out_int32 && sequence.shape[last] > INT32_MAX) {
    return Invalid("outInt32 is true; expected false, since ", sequence.name, " has shape ",
                   sequence.shape);
  }
  return CheckSameShape(out, values);
}

Status PlanSearch(PlanBuilder& plan, View sequence, View values, bool out_int32, bool right,
                  const View& sorter, const View& out) {
  FOOTHILL_TRY(CheckSearch(sequence, values, out_int32, sorter, out));
  if (sequence.Empty() || out.Empty()) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }
  const int last = sequence.shape.rank - 1;
  if (sorter.Given()) {
    View sorted;
    FOOTHILL_TRY(plan.AddTemporary(sequence.name, sequence.dtype, sequence.shape, &sorted));
    plan.Add(Gather{Indexing(last)}, {sequence, sorter}, {sorted});
    sequence = sorted;
  }
  const DType dtype = ResultType(sequence, values);
  FOOTHILL_TRY(Narrow(plan, dtype, &sequence));
  FOOTHILL_TRY(Narrow(plan, dtype, &values));
  if (sequence.dtype != ComputeTypeOf(dtype) || sequence.strides != sequence.Dense().strides) {
    FOOTHILL_TRY(plan.AddCopy(sequence, ComputeTypeOf(dtype), &sequence));
  }
  const int64_t length = sequence.shape[last];
  sequence.shape = Shape::Of({sequence.shape.Count() / length, length});
  plan.Add(Search{right}, {sequence.Dense(), values}, {out});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnSearchSorted, In(sortedSequence, kArithmeticTypes), In(self, kNumberTypes),
                  Bool(outInt32), Bool(right), In(sorter, kPlaceTypes, kOptional),
                  Out(out, kPlaceTypes)) {
  return PlanSearch(plan, sortedSequence, self, outInt32, right, sorter, out);
}

FOOTHILL_OPERATOR(aclnnSearchSorteds, In(sortedSequence, kArithmeticTypes), Scalar(self),
                  Bool(outInt32), Bool(right), In(sorter, kPlaceTypes, kOptional),
                  Out(out, kPlaceTypes)) {
  FOOTHILL_TRY(CheckRank(sortedSequence, 1, 1));
  View value;
  FOOTHILL_TRY(AddPromotedScalar(plan, self, sortedSequence, &value));
  return PlanSearch(plan, sortedSequence, value, outInt32, right, sorter, out);
}

FOOTHILL_OPERATOR(aclnnIsInTensorScalar, In(elements, kArithmeticTypes), Scalar(testElement),
                  Bool(assumeUnique), Bool(invert), Out(out, kTruthType)) {
  View wanted;
  FOOTHILL_TRY(AddPromotedScalar(plan, testElement, elements, &wanted));
  Program p(wanted.dtype);
  const Value x = p.Load(elements);
  return plan.Map(p, invert ? x != p.Load(wanted) : x == p.Load(wanted), out);
}

FOOTHILL_OPERATOR(aclnnIsInScalarTensor, Scalar(element), In(testElements, kArithmeticTypes),
                  Bool(assumeUnique), Bool(invert), Out(out, kTruthType)) {
  View wanted;
  FOOTHILL_TRY(AddPromotedScalar(plan, element, testElements, &wanted));
  Program p(wanted.dtype);
  const Value x = p.Load(testElements);
  const Value key = p.Load(wanted);
  return plan.Reduce(invert ? Reduction::Product() : Reduction::Sum(), kAllAxes, p,
                     invert ? x != key : x == key, out);
}

}  // namespace foothill::sorting
