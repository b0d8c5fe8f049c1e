#include <cmath>

#include "aclnnop/aclnn_bincount.h"
#include "aclnnop/aclnn_histc.h"
#include "api/operator.h"
#include "ops/reduction/histogram.h"

namespace foothill {
namespace {

constexpr DTypeSet kTallyTypes = {DType::kInt32, DType::kInt64, DType::kFloat, DType::kDouble};

// The ends of a histogram's range, as tensors of rank 0.
struct HistogramRange {
  View low;
  View high;
};

// The range of the elements, widened by 1 at each end if they are all equal.
Status FindRangeOf(PlanBuilder& plan, const View& self, const HistogramRange& range) {
  Program p(range.low.dtype);
  const Value x = p.Load(self);
  FOOTHILL_TRY(plan.Reduce(Reduction::Min(), kAllAxes, p, x, range.low));
  FOOTHILL_TRY(plan.Reduce(Reduction::Max(), kAllAxes, p, x, range.high));
  Program q(range.low.dtype);
  const Value low = q.Load(range.low);
  const Value high = q.Load(range.high);
  const Value margin = low == high;
  return plan.Map(q, {low - margin, high + margin}, {range.low, range.high});
}

// Gives each element its bin, or -1. The formula and its roundings are PyTorch's.
Status FindBins(PlanBuilder& plan, const View& self, const HistogramRange& range, int64_t bins,
                const View& places) {
  Program p(places.dtype, range.low.dtype);
  const Value x = p.Load(self);
  const Value low = p.Load(range.low);
  const Value high = p.Load(range.high);
  const Value place = (x - low) * bins / (high - low);
  const Value bin = Where(place < bins, place, bins - 1);
  return plan.Map(p, Convert(Where((low <= x) & (x <= high), bin, -1), places.dtype), places);
}

}  // namespace

Status AddTally(PlanBuilder& plan, const View& places, View weights, const View& totals,
                std::optional<int64_t> ignored) {
  plan.Add(Fill{}, {}, {totals});
  if (places.Empty()) return {};
  if (!weights.Given()) {
    FOOTHILL_TRY(plan.AddTemporary("a count", totals.dtype, {}, &weights));
    plan.Add(Fill{Scalar::Integer(1)}, {}, {weights});
  }
  Indexing indexing(1, 0, places.shape.rank);
  indexing.ignored = ignored;
  plan.Add(Scatter{indexing, ScatterOp::kAdd}, {weights.BroadcastTo(places.shape), places},
           {totals});
  return {};
}

FOOTHILL_OPERATOR(aclnnBincount, In(self, kIntegerTypes), In(weight, kNumberTypes, kOptional),
                  Int(minlength, 0, INT64_MAX), Out(out, kTallyTypes)) {
  FOOTHILL_TRY(CheckRank(self, 1, 1));
  if (weight.Given()) FOOTHILL_TRY(CheckSameShape(weight, self));
  if (!weight.Empty()) FOOTHILL_TRY(CheckCanStore(weight.dtype, out));
  if (out.shape.rank != 1 || out.shape[0] < minlength || (out.Empty() && !self.Empty())) {
    return Invalid("out has shape ", out.shape, "; expected one axis with a bin for each value of ",
                   "self, and no fewer than minlength, which is ", minlength);
  }
  return AddTally(plan, self, weight, out);
}

FOOTHILL_OPERATOR(aclnnHistc, In(self, kArithmeticTypes), Int(bins, 1, int64_t{1} << 53),
                  Scalar(min), Scalar(max), Out(out, kArithmeticTypes)) {
  FOOTHILL_TRY(CheckShape(out, Shape::Of({bins}), "one element for each of the bins"));
  const DType edge_type = kRealTypes.Contains(self.dtype) ? self.dtype : DType::kDouble;
  const double low = min.RoundedTo(edge_type);
  const double high = max.RoundedTo(edge_type);
  if (!std::isfinite(low) || !std::isfinite(high) || min.real > max.real) {
    return Invalid("min is ", min.real, " and max is ", max.real,
                   "; expected numbers in ascending order that are finite in ", edge_type);
  }
  // A float cannot name every bin beyond this.
  const DType type = bins > 1 << 24 ? DType::kDouble : ComputeTypeOf(edge_type);
  HistogramRange range;
  FOOTHILL_TRY(plan.AddTemporary(min.name, type, {}, &range.low));
  FOOTHILL_TRY(plan.AddTemporary(max.name, type, {}, &range.high));
  if (min.real == max.real && !self.Empty()) {
    FOOTHILL_TRY(FindRangeOf(plan, self, range));
  } else {
    plan.Add(Fill{Scalar::Real(low)}, {}, {range.low});
    plan.Add(Fill{Scalar::Real(high)}, {}, {range.high});
  }
  const View x = self.AtLeast1D();
  View places, counts;
  FOOTHILL_TRY(plan.AddTemporary(
      "the bins of self", bins > INT32_MAX ? DType::kInt64 : DType::kInt32, x.shape, &places));
  FOOTHILL_TRY(FindBins(plan, x, range, bins, places));
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kInt64, out.shape, &counts));
  FOOTHILL_TRY(AddTally(plan, places, kAbsent, counts, -1));
  plan.Add(Copy{}, {counts}, {out});
  return {};
}

}  // namespace foothill
