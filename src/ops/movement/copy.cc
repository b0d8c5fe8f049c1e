// The operators that are one copy between two views.

#include <algorithm>

#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_permute.h"
#include "aclnnop/aclnn_slice.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

Status PlanCast(Plan& plan, const View& self, DType dtype, const View& out) {
  if (dtype != out.dtype) {
    return Invalid("dtype is ", dtype, "; expected ", out.dtype, ", the dtype of out");
  }
  FOOTHILL_TRY(CheckConvertible(self, out));
  FOOTHILL_TRY(CheckSameShape(out, self));
  plan.Add(Copy{}, {self}, {out});
  return {};
}

Status PlanInplaceCopy(Plan& plan, const View& self, const View& source) {
  FOOTHILL_TRY(CheckConvertible(source, self));
  if (source.shape != self.shape && !CheckBroadcast(self, source, self).ok()) {
    return Invalid("src has shape ", source.shape, "; expected one that broadcasts to ", self.shape,
                   ", the shape of selfRef");
  }
  plan.Add(Copy{}, {source.BroadcastTo(self.shape)}, {self});
  return {};
}

Status PlanPermute(Plan& plan, const View& self, const aclIntArray* array, const View& out) {
  std::vector<int64_t> dims;
  FOOTHILL_TRY(ReadExactly("dims", array, self.shape.rank, INT64_MIN, &dims));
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

Status PlanSlice(Plan& plan, const View& self, int64_t dim, int64_t start, int64_t end,
                 int64_t step, const View& out) {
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

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnCast", {In("self", self, kAnyType), Out("out", out, kAnyType)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanCast(plan, x, static_cast<DType>(dtype), y);
                  });
}
FOOTHILL_OPERATOR(aclnnCast, kAnyType)

aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef, const aclTensor* src,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceCopy",
                  {InOut("selfRef", selfRef, kAnyType), In("src", src, kAnyType)}, workspaceSize,
                  executor, PlanInplaceCopy);
}
FOOTHILL_OPERATOR(aclnnInplaceCopy, kAnyType)

aclnnStatus aclnnPermuteGetWorkspaceSize(const aclTensor* self, const aclIntArray* dims,
                                         aclTensor* out, uint64_t* workspaceSize,
                                         aclOpExecutor** executor) {
  return PhaseOne("aclnnPermute", {In("self", self, kAnyType), Out("out", out, kAnyType)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanPermute(plan, x, dims, y);
                  });
}
FOOTHILL_OPERATOR(aclnnPermute, kAnyType)

aclnnStatus aclnnSliceGetWorkspaceSize(const aclTensor* self, int64_t dim, int64_t start,
                                       int64_t end, int64_t step, aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnSlice", {In("self", self, kAnyType), Out("out", out, kAnyType)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanSlice(plan, x, dim, start, end, step, y);
                  });
}
FOOTHILL_OPERATOR(aclnnSlice, kAnyType)
