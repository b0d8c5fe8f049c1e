// A repeat is a copy from a view that has a further axis of stride 0.

#include "aclnnop/aclnn_repeat.h"
#include "aclnnop/aclnn_repeat_interleave.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

enum class Repeated { kWholeAxis, kEachElement };

// Each axis of `to` is a multiple of that of `from`, and none is empty. Returns false if the copy
// would need more axes than a view has.
bool AddRepeatingCopy(Plan& plan, const View& from, const View& to, Repeated what) {
  Shape narrow;
  Shape wide;
  for (int axis = 0; axis < to.shape.rank; ++axis) {
    for (const bool repeats : {what == Repeated::kWholeAxis, what == Repeated::kEachElement}) {
      const int64_t size = repeats ? to.shape[axis] / from.shape[axis] : from.shape[axis];
      if (size == 1) continue;
      if (wide.rank == kMaxRank) return false;
      narrow.sizes[narrow.rank++] = repeats ? 1 : size;
      wide.sizes[wide.rank++] = size;
    }
  }
  plan.Add(Copy{}, {from.Reshape(narrow)->BroadcastTo(wide)}, {*to.Reshape(wide)});
  return true;
}

// The axes before this one, the axis, and those after it.
View AroundAxis(const View& dense, int axis) {
  Shape shape = Shape::Of({1, dense.shape[axis], 1});
  for (int i = 0; i < dense.shape.rank; ++i) {
    if (i != axis) shape.sizes[i < axis ? 0 : 2] *= dense.shape[i];
  }
  return *dense.Reshape(shape);
}

// If one copy will not do, the axes grow one at a time in dense temporaries.
Status AddRepeats(Plan& plan, const View& self, const View& out, Repeated what) {
  if (out.Empty() || AddRepeatingCopy(plan, self, out, what)) return {};
  View done;
  FOOTHILL_TRY(plan.AddTemporary(out.name, out.dtype, self.shape, &done));
  plan.Add(Copy{}, {self}, {done});
  for (int axis = 0; axis < out.shape.rank; ++axis) {
    if (done.shape[axis] == out.shape[axis]) continue;
    const View from = AroundAxis(done, axis);
    Shape shape = done.shape;
    shape.sizes[axis] = out.shape[axis];
    FOOTHILL_TRY(plan.AddTemporary(out.name, out.dtype, shape, &done));
    AddRepeatingCopy(plan, from, AroundAxis(done, axis), what);
  }
  plan.Add(Copy{}, {done}, {out});
  return {};
}

Status PlanRepeat(Plan& plan, View self, const aclIntArray* array, const View& out) {
  std::vector<int64_t> repeats;
  FOOTHILL_TRY(ReadIntegers("repeats", array, &repeats));
  if (std::ssize(repeats) < self.shape.rank || repeats.size() > kMaxRank) {
    return Invalid("repeats has ", repeats.size(), " values; expected ", self.shape.rank, " to ",
                   kMaxRank, ", since self has shape ", self.shape);
  }
  while (self.shape.rank < std::ssize(repeats)) self = self.Unsqueeze(0);
  Shape shape = self.shape;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (repeats[axis] < 0) return Invalid("repeats holds ", repeats[axis], "; expected at least 0");
    FOOTHILL_TRY(CheckedMulAdd("repeats", repeats[axis], 0, &shape.sizes[axis]));
  }
  FOOTHILL_TRY(CheckResult(out, self, shape, "the shape of self times repeats"));
  return AddRepeats(plan, self, out, Repeated::kWholeAxis);
}

Status PlanRepeatInterleave(Plan& plan, const View& self, int64_t repeats, int64_t dim,
                            int64_t output_size, const View& out) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  if (repeats < 0) return Invalid("repeats is ", repeats, "; expected at least 0");
  Shape shape = self.AtLeast1D().shape;
  FOOTHILL_TRY(CheckedMulAdd("repeats", repeats, 0, &shape.sizes[axis]));
  if (output_size != shape[axis]) {
    return Invalid("outputSize is ", output_size, "; expected ", shape[axis],
                   ", the length of dim times repeats");
  }
  FOOTHILL_TRY(CheckResult(out, self, shape, "the shape of self with outputSize along dim"));
  return AddRepeats(plan, self.AtLeast1D(), out, Repeated::kEachElement);
}

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnRepeatGetWorkspaceSize(const aclTensor* self, const aclIntArray* repeats,
                                        aclTensor* out, uint64_t* workspaceSize,
                                        aclOpExecutor** executor) {
  return PhaseOne("aclnnRepeat",
                  {In("self", self, kAnyType), Out("out", out, kAnyType).With(Usage::kMayOverrun)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanRepeat(plan, x, repeats, y);
                  });
}
FOOTHILL_OPERATOR(aclnnRepeat, kAnyType)

aclnnStatus aclnnRepeatInterleaveIntWithDimGetWorkspaceSize(const aclTensor* self, int64_t repeats,
                                                            int64_t dim, int64_t outputSize,
                                                            aclTensor* out, uint64_t* workspaceSize,
                                                            aclOpExecutor** executor) {
  return PhaseOne("aclnnRepeatInterleaveIntWithDim",
                  {In("self", self, kAnyType), Out("out", out, kAnyType).With(Usage::kMayOverrun)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanRepeatInterleave(plan, x, repeats, dim, outputSize, y);
                  });
}
FOOTHILL_OPERATOR(aclnnRepeatInterleaveIntWithDim, kAnyType)
