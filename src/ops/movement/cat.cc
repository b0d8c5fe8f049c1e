#include <algorithm>
#include <span>

#include "aclnnop/aclnn_cat.h"
#include "aclnnop/aclnn_chunk_cat.h"
#include "aclnnop/aclnn_stack.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/opaque.h"
#include "ops/movement/reshape.h"
#include "plan/complex.h"

namespace foothill::movement {
namespace {

// PyTorch passes over a tensor of shape (0), whatever the shape of the others.
bool IsJoined(const View& view) { return view.shape.rank != 1 || view.shape[0] != 0; }

Status CheckSources(std::span<const View> tensors, const View& out) {
  if (tensors.empty()) return Invalid("tensors is empty; expected at least one tensor");
  for (const View& tensor : tensors) {
    if (tensor.dtype == out.dtype) continue;
    FOOTHILL_TRY(CheckOpaqueMatch(tensor, out));
    FOOTHILL_TRY(CheckCanStore(tensor.dtype, out));
  }
  return {};
}

// The axes before this one, and then these lengths.
Shape ShapeBefore(const Shape& shape, int axis, std::initializer_list<int64_t> lengths) {
  Shape result = {axis, {}};
  std::copy_n(shape.sizes.begin(), axis, result.sizes.begin());
  for (const int64_t length : lengths) result.sizes[result.rank++] = length;
  return result;
}

// The number of a tensor's elements from `axis` on, in each of so many chunks.
int64_t ChunkLength(const View& tensor, int axis, int64_t chunks) {
  int64_t length = (tensor.shape[axis] - 1) / chunks + 1;
  for (int after = axis + 1; after < tensor.shape.rank; ++after) length *= tensor.shape[after];
  return length;
}

// The tensor fills some chunks and then part of one, and the rest are zeros.
Status AddChunks(PlanBuilder& plan, const View& tensor, int axis, const View& chunks) {
  const int64_t width = chunks.shape[axis + 1];
  const int64_t length = ChunkLength(tensor, axis, 1);
  const int64_t full = length / width;
  const int64_t rest = length % width;
  View flat;
  FOOTHILL_TRY(ReadReshaped(plan, tensor, ShapeBefore(tensor.shape, axis, {length}), &flat));
  const View filled = chunks.Narrow(axis, 0, full);
  FOOTHILL_TRY(
      AddConversion(plan, *flat.Narrow(axis, 0, full * width).Reshape(filled.shape), filled));
  plan.Add(Fill{}, {}, {chunks.Narrow(axis, full, chunks.shape[axis] - full)});
  if (rest == 0) return {};
  return AddConversion(plan, flat.Narrow(axis, full * width, rest),
                       chunks.At(axis, full).Narrow(axis, 0, rest));
}

}  // namespace

FOOTHILL_OPERATOR(aclnnCat, InList(tensors, kAnyType | kOpaqueTypes), Int(dim),
                  Out(out, kAnyType | kOpaqueTypes)) {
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
    FOOTHILL_TRY(AddConversion(plan, Transparent(tensor),
                               Transparent(out.Narrow(axis, first, tensor.shape[axis]))));
    first += tensor.shape[axis];
  }
  return {};
}

FOOTHILL_OPERATOR(aclnnStack, InList(tensors, kAnyType), Int(dim), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckSources(tensors, out));
  const View& model = tensors[0];
  FOOTHILL_TRY(CheckRank(model, 0, kMaxRank - 1));
  for (const View& tensor : tensors) FOOTHILL_TRY(CheckSameShape(tensor, model));
  int axis = 0;
  FOOTHILL_TRY(ResolveNewAxis("dim", dim, model, &axis));
  Shape shape = model.Unsqueeze(axis).shape;
  shape.sizes[axis] = std::ssize(tensors);
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the stacked tensors"));

  plan.Reserve(tensors.size());
  for (int64_t i = 0; i < shape[axis]; ++i)
    FOOTHILL_TRY(AddConversion(plan, tensors[i], out.At(axis, i)));
  return {};
}

FOOTHILL_OPERATOR(aclnnChunkCat, InList(tensors, kAnyType), Int(dim), Int(numChunks, 1, INT64_MAX),
                  Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckSources(tensors, out));
  const View& model = tensors[0];
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, model, &axis));
  if (axis + 2 > kMaxRank) {
    return Invalid("dim is ", dim, "; expected one that gives out at most ", kMaxRank, " axes");
  }
  int64_t width = 0;
  for (const View& tensor : tensors) {
    FOOTHILL_TRY(dim < 0 ? CheckRank(tensor, axis - dim, axis - dim)
                         : CheckRank(tensor, axis + 1, kMaxRank));
    const Shape leading = ShapeBefore(model.shape, axis, {});
    if (tensor.Empty() || ShapeBefore(tensor.shape, axis, {}) != leading) {
      return Invalid(tensor.name, " has shape ", tensor.shape,
                     "; expected one that has elements, and starts with ", leading);
    }
    FOOTHILL_TRY(CheckedMulAdd("tensors", 1, ChunkLength(tensor, axis, numChunks), &width));
  }
  FOOTHILL_TRY(CheckShape(out, ShapeBefore(model.shape, axis, {numChunks, width}),
                          "the shape of the joined chunks"));
  int64_t first = 0;
  for (const View& tensor : tensors) {
    const int64_t length = ChunkLength(tensor, axis, numChunks);
    FOOTHILL_TRY(AddChunks(plan, tensor, axis, out.Narrow(axis + 1, first, length)));
    first += length;
  }
  return {};
}

}  // namespace foothill::movement
