#include <algorithm>
#include <span>

#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_stack.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "plan/complex.h"

namespace foothill::movement {
namespace {

// PyTorch passes over a tensor of shape (0), whatever the shape of the others.
bool IsJoined(const View& view) { return view.shape.rank != 1 || view.shape[0] != 0; }

Status CheckSources(std::span<const View> tensors, const View& out) {
  if (tensors.empty()) return Invalid("tensors is empty; expected at least one tensor");
  for (const View& tensor : tensors) FOOTHILL_TRY(CheckCanStore(tensor.dtype, out));
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnCat, InList(tensors, kAnyType), Int(dim), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckSources(tensors, out));
  const auto joined = std::find_if(tensors.begin(), tensors.end(), IsJoined);
  const View& model = joined == tensors.end() ? tensors[0] : *joined;
  FOOTHILL_TRY(CheckRank(model, 1, kMaxRank));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, model, &axis));

  Shape shape = model.shape;
  shape.sizes[axis] = 0;
  for (const View& tensor : tensors) {
    if (!IsJoined(tensor)) continue;
    if (tensor.shape.rank != shape.rank || tensor.shape.Without(axis) != shape.Without(axis)) {
      return Invalid(tensor.name, " has shape ", tensor.shape, "; expected ", model.shape,
                     ", but for axis ", axis);
    }
    FOOTHILL_TRY(CheckedMulAdd("tensors", 1, tensor.shape[axis], &shape.sizes[axis]));
  }
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the joined tensors"));

  plan.Reserve(tensors.size());
  int64_t first = 0;
  for (const View& tensor : tensors) {
    if (tensor.Empty()) continue;
    FOOTHILL_TRY(AddConversion(plan, tensor, out.Narrow(axis, first, tensor.shape[axis])));
    first += tensor.shape[axis];
  }
  return {};
}

FOOTHILL_OPERATOR(aclnnStack, InList(tensors, kAnyType), Int(dim), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckSources(tensors, out));
  const View& model = tensors[0];
  FOOTHILL_TRY(CheckRank(model, 0, kMaxRank - 1));
  for (const View& tensor : tensors) FOOTHILL_TRY(CheckSameShape(tensor, model));
  const int rank = model.shape.rank + 1;
  if (dim < -rank || dim >= rank) {
    return Invalid("dim is ", dim, "; expected a value in the range ", -rank, "..", rank - 1,
                   ", since the tensors have shape ", model.shape);
  }
  const auto axis = static_cast<int>(dim < 0 ? dim + rank : dim);
  Shape shape = model.Unsqueeze(axis).shape;
  shape.sizes[axis] = std::ssize(tensors);
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the stacked tensors"));

  plan.Reserve(tensors.size());
  for (int64_t i = 0; i < shape[axis]; ++i)
    FOOTHILL_TRY(AddConversion(plan, tensors[i], out.At(axis, i)));
  return {};
}

}  // namespace foothill::movement
