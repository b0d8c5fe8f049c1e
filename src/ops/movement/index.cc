#include <algorithm>

#include "aclnnop/aclnn_gather_v2.h"
#include "aclnnop/aclnn_index_copy.h"
#include "aclnnop/aclnn_index_fill_tensor.h"
#include "aclnnop/aclnn_index_select.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

constexpr DTypeSet kIndexTypes = {DType::kInt32, DType::kInt64};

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

Status PlanIndexSelect(Plan& plan, const View& self, int64_t dim, const View& index,
                       const View& out) {
  int axis = 0;
  FOOTHILL_TRY(CheckListed(self, dim, index, out, &axis));
  const View listed = out.AtLeast1D();
  plan.Add(Gather{axis}, {self.AtLeast1D(), Spread(index, axis, listed.shape)}, {listed});
  return {};
}

Status PlanIndexCopy(Plan& plan, const View& self, int64_t dim, const View& index,
                     const View& source) {
  int axis = 0;
  FOOTHILL_TRY(CheckListed(self, dim, index, source, &axis));
  if (source.Empty()) return {};
  const View listed = source.AtLeast1D();
  plan.Add(Scatter{axis}, {listed, Spread(index, axis, listed.shape)}, {self.AtLeast1D()});
  return {};
}

Status PlanIndexFill(Plan& plan, const View& self, int64_t dim, const aclIntArray* array,
                     const aclScalar* scalar) {
  int axis = 0;
  Fill fill;
  FOOTHILL_TRY(ReadIntegers("index", array, &plan.literals));
  FOOTHILL_TRY(ReadElement("value", scalar, self, &fill.value));
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  Shape shape = self.AtLeast1D().shape;
  const int64_t length = shape[axis];
  for (int64_t& index : plan.literals) {
    if (index < -length || index >= length) {
      return Invalid("index holds ", index, "; expected a value in the range ", -length, "..",
                     length - 1, ", since selfRef has shape ", self.shape, " and dim is ", dim);
    }
    if (index < 0) index += length;
  }
  if (self.Empty() || plan.literals.empty()) return {};

  // Without duplicates there are no more values than selfRef has elements.
  std::sort(plan.literals.begin(), plan.literals.end());
  plan.literals.erase(std::unique(plan.literals.begin(), plan.literals.end()), plan.literals.end());
  shape.sizes[axis] = std::ssize(plan.literals);
  View index;
  View value;
  FOOTHILL_TRY(plan.AddTemporary("index", DType::kInt64, Shape::Of({shape[axis]}), &index));
  FOOTHILL_TRY(plan.AddTemporary("value", self.dtype, {}, &value));
  plan.Add(Literal{}, {}, {index});
  plan.Add(fill, {}, {value});
  plan.Add(Scatter{axis}, {value.BroadcastTo(shape), Spread(index, axis, shape)},
           {self.AtLeast1D()});
  return {};
}

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnGatherV2GetWorkspaceSize(const aclTensor* self, int64_t dim,
                                          const aclTensor* index, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnGatherV2",
      {In("self", self, kAnyType), In("index", index, kIndexTypes), Out("out", out, kAnyType)},
      workspaceSize, executor, [&](Plan& plan, const View& x, const View& indices, const View& y) {
        FOOTHILL_TRY(CheckRank(indices, 1, 1));
        return PlanIndexSelect(plan, x, dim, indices, y);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnGatherV2, kAnyType)

aclnnStatus aclnnIndexSelectGetWorkspaceSize(const aclTensor* self, int64_t dim,
                                             const aclTensor* index, aclTensor* out,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnIndexSelect",
      {In("self", self, kAnyType), In("index", index, kIndexTypes), Out("out", out, kAnyType)},
      workspaceSize, executor, [&](Plan& plan, const View& x, const View& indices, const View& y) {
        return PlanIndexSelect(plan, x, dim, indices, y);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnIndexSelect, kAnyType)

aclnnStatus aclnnInplaceIndexCopyGetWorkspaceSize(aclTensor* selfRef, int64_t dim,
                                                  const aclTensor* index, const aclTensor* source,
                                                  uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceIndexCopy",
                  {InOut("selfRef", selfRef, kAnyType), In("index", index, kIndexTypes),
                   In("source", source, kAnyType)},
                  workspaceSize, executor,
                  [&](Plan& plan, const View& self, const View& indices, const View& values) {
                    return PlanIndexCopy(plan, self, dim, indices, values);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnInplaceIndexCopy, kAnyType)

aclnnStatus aclnnInplaceIndexFillTensorGetWorkspaceSize(aclTensor* selfRef, int64_t dim,
                                                        const aclIntArray* index,
                                                        const aclScalar* value,
                                                        uint64_t* workspaceSize,
                                                        aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnInplaceIndexFillTensor", {InOut("selfRef", selfRef, kAnyType)}, workspaceSize, executor,
      [&](Plan& plan, const View& self) { return PlanIndexFill(plan, self, dim, index, value); });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnInplaceIndexFillTensor, kAnyType)
