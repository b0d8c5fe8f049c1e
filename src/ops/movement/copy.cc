// The operators that are one copy between two views.

#include <algorithm>

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_permute.h"
#include "aclnnop/aclnn_slice.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "plan/complex.h"

namespace foothill::movement {

FOOTHILL_OPERATOR(aclnnCast, In(self, kAnyType), Type(dtype), Out(out, kAnyType)) {
  if (dtype != out.dtype) {
    return Invalid("dtype is ", dtype, "; expected ", out.dtype, ", the dtype of out");
  }
  FOOTHILL_TRY(CheckSameShape(out, self));
  return AddConversion(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceCopy, InOut(selfRef, kAnyType), In(src, kAnyType)) {
  FOOTHILL_TRY(CheckBroadcastsTo(src, selfRef));
  return AddConversion(plan, src.BroadcastTo(selfRef.shape), selfRef);
}

FOOTHILL_OPERATOR(aclnnPermute, In(self, kAnyType), Ints(dims), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckValues(dims, self.shape.rank));
  View permuted = self;
  std::array<bool, kMaxRank> taken{};
  for (int place = 0; place < self.shape.rank; ++place) {
    int axis = 0;
    FOOTHILL_TRY(ResolveListedAxis(dims[place], self, &axis));
    if (taken[axis]) return Invalid("dims names axis ", axis, " twice; expected each axis once");
    taken[axis] = true;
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
  const int64_t size = self.shape[axis];
  start = std::clamp<int64_t>(start < 0 ? start + size : start, 0, size);
  end = std::clamp<int64_t>(end < 0 ? end + size : end, 0, size);
  const View slice = start < end ? self.Slice(axis, start, (end - start - 1) / step + 1, step)
                                 : self.Narrow(axis, 0, 0);
  FOOTHILL_TRY(CheckResult(out, self, slice.shape, "the shape of the slice"));
  plan.Add(Copy{}, {slice}, {out});
  return {};
}

}  // namespace foothill::movement
