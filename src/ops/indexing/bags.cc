#include "aclnnop/aclnn_embedding_bag.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"

namespace foothill::indexing {
namespace {

bool IsUnwanted(const View& out) { return out.shape == Shape::Of({0}); }

// The start of each bag, and then the end of the last.
Status AddBagBounds(PlanBuilder& plan, const View& offsets, int64_t bags, int64_t count,
                    View* bounds) {
  FOOTHILL_TRY(plan.AddTemporary(offsets.name, DType::kInt64, Shape::Of({bags + 1}), bounds));
  plan.Add(Fill{Scalar::Integer(count)}, {}, {bounds->Narrow(0, bags, 1)});
  plan.Add(Copy{}, {offsets}, {bounds->Narrow(0, 0, offsets.shape[0])});
  return {};
}

// As in PyTorch, any indices beyond the last bound count as part of the last bag.
Status AddBagNumbers(PlanBuilder& plan, const View& bounds, const View& numbers) {
  if (numbers.Empty()) return {};
  const int64_t bags = bounds.shape[0] - 1;
  if (bags == 0) {
    plan.Add(Fill{Scalar::Integer(-1)}, {}, {numbers});
    return {};
  }
  const View starts = bounds.Narrow(0, 0, bags);
  const View ends = bounds.Narrow(0, 1, bags);
  View lengths;
  plan.Add(Fill{Scalar::Integer(numbers.shape[0])}, {}, {bounds.Narrow(0, bags, 1)});
  FOOTHILL_TRY(plan.AddTemporary(bounds.name, DType::kInt64, starts.shape, &lengths));
  Program p(DType::kInt64);
  FOOTHILL_TRY(plan.Map(p, p.Load(ends) - p.Load(starts), lengths));
  plan.Add(NumberRuns{}, {lengths}, {numbers});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnEmbeddingBag, In(weight, kRealTypes), In(indices, kIndexTypes),
                  In(offsets, kIndexTypes), Ignored(scaleGradByFreq), Int(mode, 0, 2),
                  Ignored(sparse), In(perSampleWeights, kRealTypes, kOptional),
                  Bool(includeLastOffset), Int(paddingIdx), Out(out, kRealTypes),
                  Out(offset2bag, kIndexTypes), Out(bagSize, kIndexTypes),
                  Out(maxIndices, kIndexTypes)) {
  const Bag bag = {static_cast<Bag::Mode>(mode), paddingIdx};
  const bool is_max = bag.mode == Bag::Mode::kMax;
  FOOTHILL_TRY(CheckRank(weight, 2, 2));
  FOOTHILL_TRY(CheckRank(indices, 1, 1));
  FOOTHILL_TRY(CheckRank(offsets, 1, 1));
  FOOTHILL_TRY(CheckHasPlaces(weight, 0, indices));
  const int64_t bags = offsets.shape[0] - (includeLastOffset ? 1 : 0);
  if (bags < 0) return Invalid("offsets is empty; expected an element, given includeLastOffset");
  FOOTHILL_TRY(movement::CheckResult(out, weight, Shape::Of({bags, weight.shape[1]}),
                                     "which has a row for each bag"));
  if (!IsUnwanted(offset2bag)) FOOTHILL_TRY(CheckSameShape(offset2bag, indices));
  FOOTHILL_TRY(CheckShape(bagSize, Shape::Of({bags}), "with an element for each bag"));
  if (is_max || !IsUnwanted(maxIndices)) {
    FOOTHILL_TRY(CheckSameShape(maxIndices, is_max ? out : bagSize));
  }

  View factors = kAbsent;
  if (perSampleWeights.Given()) {
    if (bag.mode != Bag::Mode::kSum) {
      return Invalid("mode is ", mode, "; expected 0, since perSampleWeights is given");
    }
    FOOTHILL_TRY(
        movement::CheckResult(perSampleWeights, weight, indices.shape, "the shape of indices"));
    FOOTHILL_TRY(plan.AddCopy(perSampleWeights, DType::kDouble, &factors));
  }
  View rows;
  View bounds;
  View sizes;
  FOOTHILL_TRY(plan.AddCopy(indices, DType::kInt64, &rows));
  FOOTHILL_TRY(AddBagBounds(plan, offsets, bags, indices.shape[0], &bounds));
  FOOTHILL_TRY(plan.AddTemporary(bagSize.name, DType::kInt64, bagSize.shape, &sizes));
  plan.Add(bag, {weight, rows, bounds, factors}, {out, sizes, is_max ? maxIndices : kAbsent});
  if (bag.mode == Bag::Mode::kSum) plan.Add(Fill{}, {}, {sizes});
  plan.Add(Copy{}, {sizes}, {bagSize});
  if (!is_max) plan.Add(Copy{}, {sizes}, {maxIndices});
  return AddBagNumbers(plan, bounds, offset2bag);
}

}  // namespace foothill::indexing
