#include <algorithm>
#include <span>

#include "aclnnop/aclnn_cat.h"
#include "api/operator.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

// PyTorch passes over a tensor of shape (0), whatever the shape of the others.
bool IsJoined(const View& view) { return view.shape.rank != 1 || view.shape[0] != 0; }

}  // namespace

FOOTHILL_OPERATOR(aclnnCat, InList(tensors, kAnyType), Int(dim), Out(out, kAnyType)) {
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

  plan.Reserve(tensors.size());
  int64_t first = 0;
  for (const View& tensor : tensors) {
    if (tensor.Empty()) continue;
    plan.Add(Copy{}, {tensor}, {out.Narrow(axis, first, tensor.shape[axis])});
    first += tensor.shape[axis];
  }
  return {};
}

}  // namespace foothill::movement
