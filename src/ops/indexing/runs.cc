// The operators whose indices follow a pattern: runs of equal indices, or sliding windows.

#include <algorithm>

#include "aclnnop/aclnn_repeat_interleave.h"
#include "aclnnop/aclnn_repeat_interleave_grad.h"
#include "aclnnop/aclnn_unfold_grad.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"
#include "ops/movement/reshape.h"

namespace foothill::indexing {
namespace {

using movement::CheckResult;
using movement::kAnyType;

// Pairs each of `total` slices along an axis with the slice of `table` that it repeats.
Status AddRunLookup(PlanBuilder& plan, const View& table, int axis, const View& repeats,
                    int64_t total, Lookup* lookup) {
  const Shape runs = Shape::Of({table.shape[axis]});
  FOOTHILL_TRY(CheckRank(repeats, 0, 1));
  if (repeats.shape.Count() != 1) {
    FOOTHILL_TRY(CheckShape(repeats, runs, "with a count for each slice, or else one for all"));
  }
  if (runs[0] == 0 && total > 0) {
    return Invalid(table.name, " has shape ", table.shape, "; expected slices along axis ", axis,
                   ", since their repeats number ", total);
  }
  View numbers;
  FOOTHILL_TRY(
      plan.AddTemporary(repeats.name, IndexTypeFor(runs[0]), Shape::Of({total}), &numbers));
  plan.Add(NumberRuns{}, {repeats.BroadcastTo(runs)}, {numbers});
  *lookup = SliceLookup(table.shape, axis, numbers);
  return {};
}

Status PlanRepeatInterleave(PlanBuilder& plan, const View& self, const View& repeats, int axis,
                            int64_t output_size, const View& out) {
  Shape shape = self.shape;
  shape.sizes[axis] = output_size;
  FOOTHILL_TRY(CheckResult(out, self, shape, "with outputSize slices of self"));
  Lookup lookup;
  FOOTHILL_TRY(AddRunLookup(plan, self, axis, repeats, output_size, &lookup));
  AddGather(plan, self, lookup, out);
  return {};
}

// `windows` has the number of each along `axis`, and their elements along the next axis.
Status AddWindowSums(PlanBuilder& plan, const View& windows, int axis, int64_t step,
                     const View& sums) {
  const Shape shape = Shape::Of({windows.shape[axis], windows.shape[axis + 1]});
  if (shape[0] == 1 || step >= shape[1]) {
    View apart = sums.Narrow(axis, 0, shape[1]).Unsqueeze(axis);
    apart.shape.sizes[axis] = shape[0];
    if (shape[0] > 1) apart.strides[axis] = step * sums.strides[axis];
    plan.Add(Copy{}, {windows}, {apart});
    return {};
  }
  // The places are the same windows over the coordinates along the axis.
  View places;
  FOOTHILL_TRY(plan.AddCoordinates(Shape::Of({sums.shape[axis]}), 0, &places));
  places.shape = shape;
  places.strides = {step, 1};
  // Short windows are walked as one long list, which needs their places side by side.
  constexpr int64_t kShortWindow = 32;
  if (shape[1] < kShortWindow) {
    FOOTHILL_TRY(plan.AddCopy(places, IndexTypeFor(sums.shape[axis]), &places));
  }
  return AddScatter(plan, ScatterOp::kAdd, windows, SliceLookup(sums.shape, axis, places), sums);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnRepeatInterleaveWithDim, In(self, kAnyType), In(repeats, kIndexTypes),
                  Int(dim), Int(outputSize, 0, INT64_MAX), Out(out, kAnyType)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  return PlanRepeatInterleave(plan, self.AtLeast1D(), repeats, axis, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnRepeatInterleave, In(self, kAnyType), In(repeats, kIndexTypes),
                  Int(outputSize, 0, INT64_MAX), Out(out, kAnyType)) {
  View line;
  FOOTHILL_TRY(movement::ReadReshaped(plan, self, movement::FlatShape(self), &line));
  return PlanRepeatInterleave(plan, line, repeats, 0, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnRepeatInterleaveTensor, In(repeats, kIndexTypes),
                  Int(outputSize, 0, INT64_MAX), Out(out, kIndexTypes)) {
  FOOTHILL_TRY(CheckRank(repeats, 0, 1));
  FOOTHILL_TRY(CheckShape(out, Shape::Of({outputSize}), "with outputSize elements"));
  plan.Add(NumberRuns{}, {repeats.AtLeast1D()}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnRepeatInterleaveGrad, In(gradOutput, kAnyType), In(repeats, kIndexTypes),
                  Int(dim), Out(gradInput, kAnyType)) {
  FOOTHILL_TRY(CheckRank(gradOutput, 1, kMaxRank));
  FOOTHILL_TRY(CheckRank(repeats, 0, 1));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, gradOutput, &axis));
  Shape shape = gradOutput.shape;
  shape.sizes[axis] = repeats.shape.Count() == 1 ? gradInput.shape[axis] : repeats.shape[0];
  FOOTHILL_TRY(CheckResult(gradInput, gradOutput, shape, "with a slice for each of repeats"));
  Lookup lookup;
  FOOTHILL_TRY(AddRunLookup(plan, gradInput, axis, repeats, gradOutput.shape[axis], &lookup));
  plan.Add(Fill{}, {}, {gradInput});
  return AddScatter(plan, ScatterOp::kAdd, gradOutput, lookup, gradInput);
}

FOOTHILL_OPERATOR(aclnnUnfoldGrad, In(gradOutput, kAnyType), Ints(inputSizes), Int(dim),
                  Int(size, 0, INT64_MAX), Int(step, 1, INT64_MAX), Out(gradInput, kAnyType)) {
  if (inputSizes.size() >= kMaxRank) {
    return Invalid("inputSizes has ", inputSizes.size(), " values; expected at most ",
                   kMaxRank - 1);
  }
  const int rank = static_cast<int>(inputSizes.size());
  Shape shape = {rank, {}};
  std::ranges::copy(inputSizes, shape.sizes.begin());
  FOOTHILL_TRY(CheckResult(gradInput, gradOutput, shape, "which inputSizes gives"));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, gradInput, &axis));
  const View sums = gradInput.AtLeast1D();
  if (size > sums.shape[axis]) {
    return Invalid("size is ", size, "; expected at most ", sums.shape[axis],
                   ", the length of dim");
  }
  // A scalar has one window, and no axis for it.
  if (rank > 0) shape.sizes[axis] = (shape[axis] - size) / step + 1;
  shape.sizes[shape.rank++] = size;
  FOOTHILL_TRY(CheckShape(gradOutput, shape, "the shape of the windows"));
  plan.Add(Fill{}, {}, {gradInput});
  if (gradOutput.Empty()) return {};
  View windows = rank > 0 ? gradOutput : gradOutput.Unsqueeze(0);
  for (int place = rank; place > axis + 1; --place) windows = windows.Transpose(place, place - 1);
  return AddWindowSums(plan, windows, axis, step, sums);
}

}  // namespace foothill::indexing
