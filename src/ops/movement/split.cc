#include <span>
#include <vector>

#include "aclnnop/aclnn_split_tensor.h"
#include "aclnnop/aclnn_split_with_size.h"
#include "api/operator.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

Status ResolveSplitAxis(int64_t dim, const View& self, int* axis) {
  FOOTHILL_TRY(CheckRank(self, 1, kMaxRank));
  return ResolveAxis(dim, self, axis);
}

// There is a length for each output, and their sum is that of the axis.
Status PlanSplit(PlanBuilder& plan, const View& self, int axis, std::span<const int64_t> lengths,
                 std::span<const View> out) {
  plan.Reserve(out.size());
  int64_t first = 0;
  for (size_t i = 0; i < out.size(); first += lengths[i++]) {
    const View piece = self.Narrow(axis, first, lengths[i]);
    FOOTHILL_TRY(CheckResult(out[i], self, piece.shape, "the shape of its piece of self"));
    plan.Add(Copy{}, {piece}, {out[i]});
  }
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnSplitTensor, In(self, kAnyType), Unsigned(splitSections), Int(dim),
                  OutList(out, kAnyType)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveSplitAxis(dim, self, &axis));
  const auto length = static_cast<uint64_t>(self.shape[axis]);
  if (splitSections == 0 && length > 0) {
    return Invalid("splitSections is 0; expected at least 1, since dim has length ", length);
  }
  const uint64_t fewest = length <= splitSections ? 1 : length / splitSections;
  const uint64_t most = length <= splitSections ? 1 : (length - 1) / splitSections + 1;
  if (out.size() < fewest || out.size() > most) {
    return Invalid("out has ", out.size(), " tensors; expected ", most, ", since dim has length ",
                   length, " and splitSections is ", splitSections);
  }
  std::vector<int64_t> lengths(out.size(), static_cast<int64_t>(splitSections));
  lengths.back() = static_cast<int64_t>(length - (out.size() - 1) * splitSections);
  return PlanSplit(plan, self, axis, lengths, out);
}

FOOTHILL_OPERATOR(aclnnSplitWithSize, In(self, kAnyType), Ints(splitSizes), Int(dim),
                  OutList(out, kAnyType)) {
  int axis = 0;
  FOOTHILL_TRY(ResolveSplitAxis(dim, self, &axis));
  FOOTHILL_TRY(CheckValues(splitSizes, out.size(), 0));
  int64_t sum = 0;
  for (const int64_t size : splitSizes) FOOTHILL_TRY(CheckedMulAdd("splitSizes", 1, size, &sum));
  if (sum != self.shape[axis]) {
    return Invalid("splitSizes has the sum ", sum, "; expected ", self.shape[axis],
                   ", the length of dim in self");
  }
  return PlanSplit(plan, self, axis, splitSizes, out);
}

}  // namespace foothill::movement
