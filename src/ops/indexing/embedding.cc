#include "aclnnop/aclnn_embedding.h"
#include "aclnnop/aclnn_embedding_dense_backward.h"
#include "aclnnop/aclnn_embedding_renorm.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"
#include "ops/movement/reshape.h"

namespace foothill::indexing {
namespace {

// Divides each row by the number of rows that have its index.
Status DivideByFrequency(PlanBuilder& plan, const View& indices, int64_t weights,
                         const Indexing& indexing, View* rows) {
  const Lookup lookup = {indexing, {indices}};
  View by_weight;
  View by_row;
  FOOTHILL_TRY(CountArrivals(plan, lookup, Shape::Of({weights}), &by_weight));
  FOOTHILL_TRY(plan.AddTemporary("a count", by_weight.dtype, indices.shape, &by_row));
  AddGather(plan, by_weight, lookup, by_row);

  const View terms = *rows;
  const View counts = by_row.Unsqueeze(indices.shape.rank);
  FOOTHILL_TRY(plan.AddTemporary(terms.name, ComputeTypeOf(terms.dtype), terms.shape, rows));
  Program p(terms.dtype);
  return plan.Map(p, p.Load(terms) / p.Load(counts), *rows);
}

// Scales the rows of a matrix whose norm exceeds `limit`. If there are `uses`, it leaves those
// alone for which they are 0.
Status LimitRowNorms(PlanBuilder& plan, const View& rows, const View& uses, double limit,
                     double power) {
  View factors;
  FOOTHILL_TRY(plan.AddTemporary("a norm", ComputeTypeOf(rows.dtype), Shape::Of({rows.shape[0], 1}),
                                 &factors));
  Program norm(rows.dtype);
  FOOTHILL_TRY(
      plan.Reduce(Reduction::Norm(power), Axes::One(1, true), norm, norm.Load(rows), factors));
  Program factor(DType::kDouble);
  const Value size = factor.Load(factors);
  const Value exceeds = uses.Given() ? (size > limit) & (factor.Load(uses) > 0) : size > limit;
  FOOTHILL_TRY(plan.Map(factor, Where(exceeds, limit / (size + 1e-7), 1), factors));
  Program p(rows.dtype);
  return plan.Map(p, p.Load(rows) * p.Load(factors), rows);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnEmbedding, In(weight, movement::kAnyType), In(indices, kIndexTypes),
                  Out(out, movement::kAnyType)) {
  FOOTHILL_TRY(CheckRank(weight, 2, 2));
  FOOTHILL_TRY(CheckRank(indices, 0, kMaxRank - 1));
  FOOTHILL_TRY(CheckHasPlaces(weight, 0, indices));
  const Lookup lookup = SliceLookup(weight.shape, 0, indices);
  FOOTHILL_TRY(
      movement::CheckResult(out, weight, lookup.list_shape(), "which has a row for each index"));
  AddGather(plan, weight, lookup, out);
  return {};
}

FOOTHILL_OPERATOR(aclnnEmbeddingDenseBackward, In(gradOutput, kRealTypes), In(indices, kIndexTypes),
                  Int(numWeights, 0, INT64_MAX), Int(paddingIdx), Bool(scaleGradByFreq),
                  Out(gradWeight, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(gradOutput, 1, kMaxRank));
  const int last = gradOutput.shape.rank - 1;
  const Shape leading = gradOutput.shape.Without(last);
  if (!leading.CountFits() || leading.Count() != indices.shape.Count()) {
    return Invalid("indices has shape ", indices.shape,
                   "; expected an element for each row of gradOutput, whose shape is ",
                   gradOutput.shape);
  }
  FOOTHILL_TRY(movement::CheckResult(gradWeight, gradOutput,
                                     Shape::Of({numWeights, gradOutput.shape[last]}),
                                     "which is numWeights rows like those of gradOutput"));
  FOOTHILL_TRY(CheckHasPlaces(gradWeight, 0, indices));
  plan.Add(Fill{}, {}, {gradWeight});
  if (gradOutput.Empty()) return {};

  View places;
  FOOTHILL_TRY(movement::ReadReshaped(plan, indices, leading, &places));
  Lookup lookup = SliceLookup(gradWeight.shape, 0, places);
  lookup.indexing.ignored = paddingIdx;
  View rows = gradOutput;
  if (scaleGradByFreq) {
    FOOTHILL_TRY(DivideByFrequency(plan, places, numWeights, lookup.indexing, &rows));
  }
  return AddScatter(plan, ScatterOp::kAdd, rows, lookup, gradWeight);
}

FOOTHILL_OPERATOR(aclnnEmbeddingRenorm, InOut(selfRef, kRealTypes), In(indices, kIndexTypes),
                  Real(maxNorm), Real(normType)) {
  FOOTHILL_TRY(CheckRank(selfRef, 2, 2));
  FOOTHILL_TRY(CheckHasPlaces(selfRef, 0, indices));
  if (indices.Empty() || selfRef.Empty()) return {};
  View places;
  FOOTHILL_TRY(movement::ReadReshaped(plan, indices, movement::FlatShape(indices), &places));
  // With so many indices, a pass over the whole matrix is cheaper than copies of their rows.
  const bool takes_all = places.shape[0] >= selfRef.shape[0] / 2;
  const Shape table = takes_all ? Shape::Of({selfRef.shape[0], 1}) : selfRef.shape;
  Lookup lookup = SliceLookup(table, 0, places);
  lookup.indexing.wraps = true;
  if (takes_all) {
    View uses;
    FOOTHILL_TRY(CountArrivals(plan, lookup, table, &uses));
    return LimitRowNorms(plan, selfRef, uses, maxNorm, normType);
  }
  View rows;
  FOOTHILL_TRY(plan.AddTemporary(selfRef.name, selfRef.dtype, lookup.list_shape(), &rows));
  AddGather(plan, selfRef, lookup, rows);
  FOOTHILL_TRY(LimitRowNorms(plan, rows, kAbsent, maxNorm, normType));
  return AddScatter(plan, ScatterOp::kAssign, rows, lookup, selfRef);
}

}  // namespace foothill::indexing
