// Equal slices become neighbours, by sorting unless they must be so already. Each slice that
// differs from the one before it starts a run. The running count of those starts numbers the runs,
// and the slices at the starts are the result.

#include <optional>

#include "aclnnop/aclnn_unique.h"
#include "aclnnop/aclnn_unique2.h"
#include "aclnnop/aclnn_unique_consecutive.h"
#include "aclnnop/aclnn_unique_dim.h"
#include "api/operator.h"
#include "ops/reduction/histogram.h"
#include "ops/reduction/reduced_views.h"

namespace foothill::sorting {
namespace {

constexpr DTypeSet kCountType = {DType::kInt64};
constexpr int64_t kNoDim = 1000;

// Those that are not wanted are not Given().
struct UniqueOutputs {
  const View& values;
  const View& inverse;
  const View& counts;
};

View IfWanted(bool wanted, const View& output) { return wanted ? output : kAbsent; }

// A 1-D view that runs along one axis of a shape, and repeats along the others.
View AlongAxis(View line, int axis, const Shape& shape) {
  for (int after = axis + 1; after < shape.rank; ++after) line = line.Unsqueeze(1);
  return line.BroadcastTo(shape);
}

// Replaces x by a copy with its slices in ascending order, and gives the positions that they had.
Status SortAlong(PlanBuilder& plan, int axis, View* x, View* order) {
  FOOTHILL_TRY(plan.AddTemporary("the order", DType::kInt64, Shape::Of({x->shape[axis]}), order));
  if (x->shape.Count() == x->shape[axis]) {
    plan.Add(Sort{}, {x->Reshape(order->shape).value_or(*x)}, {*order});
  } else {
    View slices = *x;
    for (int i = axis; i > 0; --i) slices = slices.Transpose(i, i - 1);
    plan.Add(SortSlices{}, {slices}, {*order});
  }
  View sorted;
  FOOTHILL_TRY(plan.AddTemporary(x->name, x->dtype, x->shape, &sorted));
  plan.Add(Gather{Indexing(axis)}, {*x, AlongAxis(*order, axis, x->shape)}, {sorted});
  *x = sorted;
  return {};
}

// Gives whether each slice differs from the one before it, which the first does not.
Status FindChanges(PlanBuilder& plan, const View& x, int axis, View* changes) {
  const int64_t length = x.shape[axis];
  FOOTHILL_TRY(plan.AddTemporary("the runs", DType::kBool, Shape::Of({length}), changes));
  plan.Add(Fill{}, {}, {changes->Narrow(0, 0, 1)});
  if (length == 1) return {};
  const View earlier = x.Narrow(axis, 0, length - 1);
  const View later = x.Narrow(axis, 1, length - 1);
  const View rest = changes->Narrow(0, 1, length - 1);
  Program p(x.dtype);
  const Value differs = p.Load(earlier) != p.Load(later);
  return x.shape.rank == 1 ? plan.Map(p, differs, rest)
                           : plan.Reduce(Reduction::Max(), {~(1U << axis)}, p, differs, rest);
}

// `order` is not Given() if the slices are where they were.
Status PlanInverseAndCounts(PlanBuilder& plan, const View& changes, const View& order,
                            const UniqueOutputs& out) {
  if (!out.inverse.Given() && !out.counts.Given()) return {};
  const std::optional<View> line = out.inverse.Reshape(changes.shape);
  View runs = line.value_or(kAbsent);
  if (!line || order.Given()) {
    FOOTHILL_TRY(plan.AddTemporary("the runs", DType::kInt64, changes.shape, &runs));
  }
  plan.Add(Scan{0, DType::kInt64}, {changes}, {runs});
  if (out.counts.Given()) FOOTHILL_TRY(AddTally(plan, runs, kAbsent, out.counts));
  if (!out.inverse.Given()) return {};
  if (order.Given()) {
    View unsorted = line.value_or(kAbsent);
    if (!line) FOOTHILL_TRY(plan.AddTemporary("the runs", DType::kInt64, runs.shape, &unsorted));
    plan.Add(Scatter{Indexing(0)}, {runs, order}, {unsorted});
    runs = unsorted;
  }
  if (!line) plan.Add(Copy{}, {runs.Reshape(out.inverse.shape).value_or(runs)}, {out.inverse});
  return {};
}

// The shapes of `values` and `inverse` have been checked.
Status PlanRuns(PlanBuilder& plan, View x, int axis, bool sorts, const UniqueOutputs& out) {
  FOOTHILL_TRY(CheckSameDType(out.values, x));
  const int64_t length = x.shape[axis];
  plan.ResizeToCount(out.values, axis);
  if (out.counts.Given()) {
    FOOTHILL_TRY(
        CheckShape(out.counts, Shape::Of({length}), "room for the most that there may be"));
    plan.ResizeToCount(out.counts, 0);
  }
  if (length == 0) return {};
  View order = kAbsent, starts;
  if (sorts) FOOTHILL_TRY(SortAlong(plan, axis, &x, &order));
  FOOTHILL_TRY(FindChanges(plan, x, axis, &starts));
  FOOTHILL_TRY(PlanInverseAndCounts(plan, starts, order, out));
  plan.Add(Fill{Scalar::Bool(true)}, {}, {starts.Narrow(0, 0, 1)});
  plan.Add(Compact{}, {x, AlongAxis(starts, axis, x.shape)},
           {out.values.Reshape(Shape::Of({x.shape.Count()})).value_or(out.values)});
  if (x.shape.Count() == length) return {};
  // The launch's count must be that of the slices, and not of their elements.
  View unused;
  FOOTHILL_TRY(plan.AddTemporary(starts.name, starts.dtype, starts.shape, &unused));
  plan.Add(Compact{}, {starts, starts}, {unused});
  return {};
}

Status PlanUniqueElements(PlanBuilder& plan, View self, bool sorts, const UniqueOutputs& out) {
  FOOTHILL_TRY(
      CheckShape(out.values, Shape::Of({self.shape.Count()}), "room for every element of self"));
  if (out.inverse.Given()) FOOTHILL_TRY(CheckSameShape(out.inverse, self));
  FOOTHILL_TRY(Flatten(plan, &self));
  return PlanRuns(plan, self, 0, sorts, out);
}

Status PlanUniqueSlices(PlanBuilder& plan, const View& self, int64_t dim, bool sorts,
                        const UniqueOutputs& out) {
  FOOTHILL_TRY(CheckRank(self, 1, kMaxRank));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  if (self.Empty() && self.shape[axis] > 0) {
    return Invalid("self has shape ", self.shape, "; expected elements in its slices along dim ",
                   dim);
  }
  FOOTHILL_TRY(CheckSameShape(out.values, self));
  if (self.shape.rank > 1 && !self.Empty() && out.values.strides != out.values.Dense().strides) {
    return Invalid("values has strides ", Shape{self.shape.rank, out.values.strides},
                   "; expected those of a dense tensor, since its shape depends on the data");
  }
  if (out.inverse.Given()) {
    FOOTHILL_TRY(
        CheckShape(out.inverse, Shape::Of({self.shape[axis]}), "the length of self along dim"));
  }
  return PlanRuns(plan, self, axis, sorts, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnUnique, In(self, kNumberTypes), Bool(sorted), Bool(returnInverse),
                  Out(values, kNumberTypes), Out(inverse, kCountType)) {
  return PlanUniqueElements(plan, self, true, {values, IfWanted(returnInverse, inverse), kAbsent});
}

FOOTHILL_OPERATOR(aclnnUnique2, In(self, kNumberTypes), Bool(sorted), Bool(returnInverse),
                  Bool(returnCounts), Out(values, kNumberTypes), Out(inverse, kCountType),
                  Out(counts, kCountType)) {
  return PlanUniqueElements(
      plan, self, true, {values, IfWanted(returnInverse, inverse), IfWanted(returnCounts, counts)});
}

FOOTHILL_OPERATOR(aclnnUniqueConsecutive, In(self, kNumberTypes), Bool(returnInverse),
                  Bool(returnCounts), Int(dim), Out(values, kNumberTypes), Out(inverse, kCountType),
                  Out(counts, kCountType)) {
  const UniqueOutputs out = {values, IfWanted(returnInverse, inverse),
                             IfWanted(returnCounts, counts)};
  return dim == kNoDim ? PlanUniqueElements(plan, self, false, out)
                       : PlanUniqueSlices(plan, self, dim, false, out);
}

FOOTHILL_OPERATOR(aclnnUniqueDim, In(self, kNumberTypes), Bool(sorted), Bool(returnInverse),
                  Int(dim), Out(values, kNumberTypes), Out(inverse, kCountType),
                  Out(counts, kCountType)) {
  return PlanUniqueSlices(plan, self, dim, true,
                          {values, IfWanted(returnInverse || !inverse.Empty(), inverse), counts});
}

}  // namespace foothill::sorting
