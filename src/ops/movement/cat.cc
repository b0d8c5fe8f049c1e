#include <algorithm>
#include <span>

#include "aclnnop/aclnn_cat.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

// PyTorch passes over a tensor of shape (0), whatever the shape of the others.
bool IsJoined(const View& view) { return view.shape.rank != 1 || view.shape[0] != 0; }

Status PlanCat(Plan& plan, std::span<const View> tensors, int64_t dim, const View& out) {
  if (tensors.empty()) return Invalid("tensors is empty; expected at least one tensor");
  const auto joined = std::find_if(tensors.begin(), tensors.end(), IsJoined);
  const View& model = joined == tensors.end() ? tensors[0] : *joined;
  FOOTHILL_TRY(CheckRank(model, 1, kMaxRank));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, model, &axis));

  Shape shape = model.shape;
  shape.sizes[axis] = 0;
  for (const View& tensor : tensors) {
    FOOTHILL_TRY(CheckConvertible(tensor, out));
    FOOTHILL_TRY(CheckCanStore(tensor.dtype, out));
    if (!IsJoined(tensor)) continue;
    if (tensor.shape.rank != shape.rank || tensor.shape.Without(axis) != shape.Without(axis)) {
      return Invalid("tensors[", &tensor - tensors.data(), "] has shape ", tensor.shape,
                     "; expected ", model.shape, ", but for axis ", axis);
    }
    FOOTHILL_TRY(CheckedMulAdd("tensors", 1, tensor.shape[axis], &shape.sizes[axis]));
  }
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the joined tensors"));

  plan.steps.reserve(tensors.size());
  int64_t first = 0;
  for (const View& tensor : tensors) {
    if (tensor.Empty()) continue;
    plan.Add(Copy{}, {tensor}, {out.Narrow(axis, first, tensor.shape[axis])});
    first += tensor.shape[axis];
  }
  return {};
}

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnCatGetWorkspaceSize(const aclTensorList* tensors, int64_t dim, aclTensor* out,
                                     uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnCat", {InList("tensors", tensors, kAnyType), Out("out", out, kAnyType)},
                  workspaceSize, executor,
                  [&](Plan& plan, std::span<const View> xs, const View& y) {
                    return PlanCat(plan, xs, dim, y);
                  });
}
FOOTHILL_OPERATOR(aclnnCat, kAnyType)
