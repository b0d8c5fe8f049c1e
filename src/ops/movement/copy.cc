// The operators that are one copy between two views.

#include <algorithm>

#include "aclnnop/aclnn_channel_shuffle.h"
#include "aclnnop/aclnn_flip.h"
#include "aclnnop/aclnn_permute.h"
#include "aclnnop/aclnn_slice.h"
#include "aclnnop/aclnn_slice_v2.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/reshape.h"

namespace foothill::movement {
namespace {

// Resolves one of the dims in an array, which has named the axes that have a bit in `taken`.
Status TakeAxis(const IntArray& dims, size_t place, const View& self, uint32_t* taken, int* axis) {
  if (const Status status = ResolveAxis(dims[place], self, axis); !status.ok()) {
    return Invalid("in ", dims.name, ", a ", status.message());
  }
  if ((*taken >> *axis & 1) != 0) {
    return Invalid(dims.name, " names axis ", *axis, " twice; expected each axis once at most");
  }
  *taken |= 1U << *axis;
  return {};
}

// As a slice in Python, whose step is positive.
View Sliced(const View& view, int axis, int64_t start, int64_t end, int64_t step) {
  const int64_t size = view.shape[axis];
  start = std::clamp<int64_t>(start < 0 ? start + size : start, 0, size);
  end = std::clamp<int64_t>(end < 0 ? end + size : end, 0, size);
  return start < end ? view.Slice(axis, start, (end - start - 1) / step + 1, step)
                     : view.Narrow(axis, 0, 0);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnPermute, In(self, kAnyType), Ints(dims), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckValues(dims, self.shape.rank));
  View permuted = self;
  uint32_t taken = 0;
  for (int place = 0; place < self.shape.rank; ++place) {
    int axis = 0;
    FOOTHILL_TRY(TakeAxis(dims, place, self, &taken, &axis));
    permuted.shape.sizes[place] = self.shape[axis];
    permuted.strides[place] = self.strides[axis];
  }
  FOOTHILL_TRY(CheckResult(out, self, permuted.shape, "the permuted shape of self"));
  plan.Add(Copy{}, {permuted}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnSlice, In(self, kAnyType), Int(dim), Int(start), Int(end), Int(step),
                  Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckRank(self, 1, kMaxRank));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  if (step < 1) return Invalid("step is ", step, "; expected at least 1");
  const View slice = Sliced(self, axis, start, end, step);
  FOOTHILL_TRY(CheckResult(out, self, slice.shape, "the shape of the slice"));
  plan.Add(Copy{}, {slice}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnSliceV2, In(self, kAnyType), Ints(starts), Ints(ends), Ints(axes),
                  Ints(steps), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckRank(self, axes.empty() ? 0 : 1, kMaxRank));
  FOOTHILL_TRY(CheckValues(starts, axes.size()));
  FOOTHILL_TRY(CheckValues(ends, axes.size()));
  FOOTHILL_TRY(CheckValues(steps, axes.size(), 1));
  View slice = self;
  uint32_t taken = 0;
  for (size_t i = 0; i < axes.size(); ++i) {
    int axis = 0;
    FOOTHILL_TRY(TakeAxis(axes, i, self, &taken, &axis));
    slice = Sliced(slice, axis, starts[i], ends[i], steps[i]);
  }
  FOOTHILL_TRY(CheckResult(out, self, slice.shape, "the shape of the slice"));
  plan.Add(Copy{}, {slice}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnFlip, In(self, kAnyType), Ints(dims), Out(out, kAnyType)) {
  View flipped = self;
  uint32_t taken = 0;
  for (size_t i = 0; i < dims.size(); ++i) {
    int axis = 0;
    FOOTHILL_TRY(TakeAxis(dims, i, self, &taken, &axis));
    const int64_t size = self.shape[axis];
    if (size > 1) flipped = flipped.Slice(axis, size - 1, size, -1);
  }
  FOOTHILL_TRY(CheckResult(out, self, self.shape, "the shape of self"));
  plan.Add(Copy{}, {flipped}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnChannelShuffle, In(self, kAnyType, kChannelsFirst),
                  Int(groups, 1, INT64_MAX), Out(out, kAnyType, kChannelsFirst)) {
  FOOTHILL_TRY(CheckRank(self, 3, kMaxRank));
  if (self.shape[1] % groups != 0) {
    return Invalid("groups is ", groups, "; expected a divisor of ", self.shape[1],
                   ", the number of channels in self");
  }
  FOOTHILL_TRY(CheckResult(out, self, self.shape, "the shape of self"));
  if (self.Empty()) return {};
  // The groups need an axis, for which two others may have to become one.
  Shape shape = Shape::Of({self.shape[0], groups, self.shape[1] / groups});
  for (int axis = 2; axis < self.shape.rank; ++axis) {
    if (shape.rank < kMaxRank) shape.sizes[shape.rank++] = 1;
    shape.sizes[shape.rank - 1] *= self.shape[axis];
  }
  View grouped;
  FOOTHILL_TRY(ReadReshaped(plan, self, shape, &grouped));
  const View shuffled = grouped.Transpose(1, 2);
  return WriteReshaped(plan, out, shuffled.shape, [&](const View& target) {
    plan.Add(Copy{}, {shuffled}, {target});
    return Status();
  });
}

}  // namespace foothill::movement
