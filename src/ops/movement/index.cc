#include <algorithm>
#include <vector>

#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "aclnnop/aclnn_index_select.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"

namespace foothill::movement {
namespace {

using indexing::kIndexTypes;

// A 1-D index as a Gather or a Scatter takes it: along `axis` of `shape`, repeated along the rest.
View Spread(View index, int axis, const Shape& shape) {
  const int64_t stride = index.strides[0];
  index.shape = shape;
  index.strides = {};
  index.strides[axis] = stride;
  return index;
}

// Checks that `listed` has a slice of the table for each index. Rank 0 counts as shape (1).
Status CheckListed(const View& table, int64_t dim, const View& index, const View& listed,
                   int* axis) {
  FOOTHILL_TRY(ResolveAxis(dim, table, axis));
  FOOTHILL_TRY(CheckRank(index, 0, 1));
  Shape shape = table.AtLeast1D().shape;
  if (shape[*axis] == 0 && !index.Empty()) {
    return Invalid("index has shape ", index.shape, "; expected (0), since ", table.name,
                   " has shape ", table.shape, " and dim is ", dim);
  }
  shape.sizes[*axis] = index.shape.Count();
  return CheckResult(listed.AtLeast1D(), table, shape,
                     "which has a slice along dim for each index");
}

Status PlanIndexSelect(PlanBuilder& plan, const View& self, int64_t dim, const View& index,
                       const View& out) {
  int axis = 0;
  FOOTHILL_TRY(CheckListed(self, dim, index, out, &axis));
  const View listed = out.AtLeast1D();
  plan.Add(Gather{Indexing(axis)}, {self.AtLeast1D(), Spread(index, axis, listed.shape)}, {listed});
  return {};
}

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnGatherV2, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                      Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckRank(index, 1, 1));
  return PlanIndexSelect(plan, self, dim, index, out);
}

FOOTHILL_CPU_OPERATOR(aclnnIndexSelect, In(self, kAnyType), Int(dim), In(index, kIndexTypes),
                      Out(out, kAnyType)) {
  return PlanIndexSelect(plan, self, dim, index, out);
}

FOOTHILL_CPU_OPERATOR(aclnnInplaceIndexCopy, InOut(selfRef, kAnyType), Int(dim),
                      In(index, kIndexTypes), In(source, kAnyType)) {
  int axis = 0;
  FOOTHILL_TRY(CheckListed(selfRef, dim, index, source, &axis));
  if (source.Empty()) return {};
  const View listed = source.AtLeast1D();
  plan.Add(Scatter{Indexing(axis)}, {listed, Spread(index, axis, listed.shape)},
           {selfRef.AtLeast1D()});
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnInplaceIndexFillTensor, InOut(selfRef, kAnyType), Int(dim), Ints(index),
                      Scalar(value, kMayBeComplex)) {
  int axis = 0;
  Filler filler;
  FOOTHILL_TRY(ReadFiller(value, selfRef, &filler));
  FOOTHILL_TRY(ResolveAxis(dim, selfRef, &axis));
  Shape shape = selfRef.AtLeast1D().shape;
  const int64_t length = shape[axis];
  std::vector<int64_t> places(index.begin(), index.end());
  for (int64_t& place : places) {
    if (place < -length || place >= length) {
      return Invalid("index holds ", place, "; expected a value in the range ", -length, "..",
                     length - 1, ", since selfRef has shape ", selfRef.shape, " and dim is ", dim);
    }
    if (place < 0) place += length;
  }
  if (selfRef.Empty() || places.empty()) return {};

  // Without duplicates there are no more values than selfRef has elements.
  std::sort(places.begin(), places.end());
  places.erase(std::unique(places.begin(), places.end()), places.end());
  shape.sizes[axis] = std::ssize(places);
  View indices;
  View element;
  plan.Reserve(3);
  FOOTHILL_TRY(plan.AddLiteral("index", places, &indices));
  FOOTHILL_TRY(plan.AddTemporary("value", selfRef.dtype, {}, &element));
  AddFill(plan, filler, element);
  plan.Add(Scatter{Indexing(axis)}, {element.BroadcastTo(shape), Spread(indices, axis, shape)},
           {selfRef.AtLeast1D()});
  return {};
}

}  // namespace foothill::movement
