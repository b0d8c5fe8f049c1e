#include <optional>

#include "aclnnop/aclnn_max_unpool2d.h"
#include "aclnnop/aclnn_max_unpool3d.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/pooling/sides.h"

namespace foothill {
namespace {

Status PlanUnpool(PlanBuilder& plan, int axes, const View& self, const View& indices,
                  const IntArray& sizes, const View& out) {
  FOOTHILL_TRY(CheckPlanes(self, axes));
  FOOTHILL_TRY(CheckSameShape(indices, self));
  FOOTHILL_TRY(movement::CheckValues(sizes, axes, 0));
  const int first = self.shape.rank - axes;
  Shape shape = self.shape;
  std::ranges::copy(sizes, shape.sizes.begin() + first);
  FOOTHILL_TRY(movement::CheckResult(out, self, shape, "a plane of outputSize for each of self"));
  if (self.Empty()) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }
  if (out.Empty()) {
    return Invalid(sizes.name, " holds 0; expected room for the elements of self, ", self.shape);
  }
  Shape flat = shape;
  while (flat.rank > first + 1) flat = flat.Without(first);
  flat.sizes[first] = CountPlane(shape, axes);
  const std::optional<View> direct = out.Reshape(flat);
  View table = direct.value_or(View());
  if (!direct) FOOTHILL_TRY(plan.AddTemporary(out.name, out.dtype, flat, &table));
  plan.Add(Fill{}, {}, {table});
  plan.Add(Scatter{Indexing(1U << first, first, axes)}, {self, indices}, {table});
  if (!direct) plan.Add(Copy{}, {*table.Reshape(shape)}, {out});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnMaxUnpool2d, In(self, kArithmeticTypes, kChannelsFirst),
                  In(indices, kPoolIndexTypes), Ints(outputSize),
                  Out(out, kArithmeticTypes, kChannelsFirst)) {
  return PlanUnpool(plan, 2, self, indices, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnMaxUnpool3d, In(self, kArithmeticTypes, kChannelsFirst),
                  In(indices, kPoolIndexTypes), Ints(outputSize), Ints(stride), Ints(padding),
                  Out(out, kArithmeticTypes, kChannelsFirst)) {
  FOOTHILL_TRY(movement::CheckValues(stride, 3, 1));
  FOOTHILL_TRY(movement::CheckValues(padding, 3));
  return PlanUnpool(plan, 3, self, indices, outputSize, out);
}

}  // namespace foothill
