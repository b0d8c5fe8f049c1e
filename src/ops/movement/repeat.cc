// A repeat is a copy from a view that has a further axis of stride 0.

#include "aclnnop/aclnn_repeat.h"
#include "aclnnop/aclnn_repeat_interleave.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/reshape.h"

namespace foothill::movement {
namespace {

enum class Repeated { kWholeAxis, kEachElement };

// Each axis of `to` is a multiple of that of `from`, and none is empty. Returns false if the copy
// would need more axes than a view has.
bool AddRepeatingCopy(PlanBuilder& plan, const View& from, const View& to, Repeated what) {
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
Status AddRepeats(PlanBuilder& plan, const View& self, const View& out, Repeated what) {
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

Status PlanInterleave(PlanBuilder& plan, const View& self, int64_t repeats, int axis,
                      int64_t output_size, const View& out) {
  if (repeats < 0) return Invalid("repeats is ", repeats, "; expected at least 0");
  Shape shape = self.shape;
  FOOTHILL_TRY(CheckedMulAdd("repeats", repeats, 0, &shape.sizes[axis]));
  if (output_size != shape[axis]) {
    return Invalid("outputSize is ", output_size, "; expected ", shape[axis],
                   ", the length of dim times repeats");
  }
  FOOTHILL_TRY(CheckResult(out, self, shape, "the shape of self with outputSize along dim"));
  return AddRepeats(plan, self, out, Repeated::kEachElement);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnRepeat, In(self, kAnyType), Ints(repeats),
                  Out(out, kAnyType, Usage::kMayOverrun)) {
  if (std::ssize(repeats) < self.shape.rank || repeats.size() > kMaxRank) {
    return Invalid("repeats has ", repeats.size(), " values; expected ", self.shape.rank, " to ",
                   kMaxRank, ", since self has shape ", self.shape);
  }
  View tile = self;
  while (tile.shape.rank < std::ssize(repeats)) tile = tile.Unsqueeze(0);
  Shape shape = tile.shape;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (repeats[axis] < 0) return Invalid("repeats holds ", repeats[axis], "; expected at least 0");
    FOOTHILL_TRY(CheckedMulAdd("repeats", repeats[axis], 0, &shape.sizes[axis]));
  }
  FOOTHILL_TRY(CheckResult(out, self, shape, "the shape of self times repeats"));
  return AddRepeats(plan, tile, out, Repeated::kWholeAxis);
}

FOOTHILL_OPERATOR(aclnnRepeatInterleaveIntWithDim, In(self, kAnyType), Int(repeats), Int(dim),
                  Int(outputSize), Out(out, kAnyType, Usage::kMayOverrun)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  return PlanInterleave(plan, self.AtLeast1D(), repeats, axis, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnRepeatInterleaveInt, In(self, kAnyType), Int(repeats), Int(outputSize),
                  Out(out, kAnyType)) {
  View line;
  FOOTHILL_TRY(ReadReshaped(plan, self, FlatShape(self), &line));
  return PlanInterleave(plan, line, repeats, 0, outputSize, out);
}

}  // namespace foothill::movement
