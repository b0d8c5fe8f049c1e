#include "aclnnop/aclnn_embedding.h"
#include "aclnnop/aclnn_embedding_dense_backward.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"

namespace foothill::indexing {
namespace {

// Pairs each row of a list of this shape with the row of a matrix that its index names.
Lookup RowLookup(const View& indices, const Shape& list) {
  const int rank = indices.shape.rank;
  return {Indexing(1, 0, rank), {indices.Unsqueeze(rank).BroadcastTo(list)}};
}

// Divides each row by the number of rows that have its index.
Status DivideByFrequency(PlanBuilder& plan, const View& indices, int64_t weights,
                         const Indexing& indexing, View* rows) {
  const Lookup lookup = {indexing, {indices}};
  View one;
  View by_weight;
  View by_row;
  FOOTHILL_TRY(plan.AddTemporary("a count", DType::kInt64, {}, &one));
  FOOTHILL_TRY(plan.AddTemporary("a count", DType::kInt64, Shape::Of({weights}), &by_weight));
  FOOTHILL_TRY(plan.AddTemporary("a count", DType::kInt64, indices.shape, &by_row));
  plan.Add(Fill{Scalar::Integer(1)}, {}, {one});
  plan.Add(Fill{}, {}, {by_weight});
  FOOTHILL_TRY(
      AddScatter(plan, ScatterOp::kAdd, one.BroadcastTo(indices.shape), lookup, by_weight));
  AddGather(plan, by_weight, lookup, by_row);

  const View terms = *rows;
  const View counts = by_row.Unsqueeze(indices.shape.rank);
  FOOTHILL_TRY(plan.AddTemporary(terms.name, ComputeTypeOf(terms.dtype), terms.shape, rows));
  Program p(terms.dtype);
  return plan.Map(p, p.Load(terms) / p.Load(counts), *rows);
}

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnEmbedding, In(weight, movement::kAnyType), In(indices, kIndexTypes),
                      Out(out, movement::kAnyType)) {
  FOOTHILL_TRY(CheckRank(weight, 2, 2));
  FOOTHILL_TRY(CheckRank(indices, 0, kMaxRank - 1));
  FOOTHILL_TRY(CheckHasPlaces(weight, 0, indices));
  Shape shape = indices.shape;
  shape.sizes[shape.rank++] = weight.shape[1];
  FOOTHILL_TRY(movement::CheckResult(out, weight, shape, "which has a row for each index"));
  AddGather(plan, weight, RowLookup(indices, shape), out);
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnEmbeddingDenseBackward, In(gradOutput, kRealTypes),
                      In(indices, kIndexTypes), Int(numWeights, 0, INT64_MAX), Int(paddingIdx),
                      Bool(scaleGradByFreq), Out(gradWeight, kRealTypes)) {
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

  View places = indices;
  if (!places.Reshape(leading)) FOOTHILL_TRY(plan.AddCopy(indices, indices.dtype, &places));
  places = *places.Reshape(leading);
  Lookup lookup = RowLookup(places, gradOutput.shape);
  lookup.indexing.ignored = paddingIdx;
  View rows = gradOutput;
  if (scaleGradByFreq) {
    FOOTHILL_TRY(DivideByFrequency(plan, places, numWeights, lookup.indexing, &rows));
  }
  return AddScatter(plan, ScatterOp::kAdd, rows, lookup, gradWeight);
}

}  // namespace foothill::indexing
