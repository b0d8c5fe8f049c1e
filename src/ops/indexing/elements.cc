// The operators whose indices address single elements.

#include "aclnnop/aclnn_gather.h"
#include "aclnnop/aclnn_index.h"
#include "aclnnop/aclnn_scatter.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"

namespace foothill::indexing {
namespace {

using movement::CheckResult;
using movement::kAnyType;

// The part of `src` that has indices.
Status NarrowToIndex(const View& src, const View& index, View* part) {
  const Shape shape = index.AtLeast1D().shape;
  *part = src.AtLeast1D();
  bool fits = part->shape.rank == shape.rank;
  for (int axis = 0; fits && axis < shape.rank; ++axis) {
    fits = shape[axis] <= part->shape[axis];
    *part = part->Narrow(axis, 0, shape[axis]);
  }
  if (fits) return {};
  return Invalid(src.name, " has shape ", src.shape, "; expected the rank of ", index.name,
                 ", whose shape is ", index.shape, ", and no smaller length along any axis");
}

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnGather, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                      Out(out, kAnyType)) {
  View table = self;
  Lookup lookup;
  FOOTHILL_TRY(ResolveElementIndex(dim, index, &table, &lookup));
  FOOTHILL_TRY(CheckResult(out, self, index.shape, "the shape of index"));
  AddGather(plan, table, lookup, out.AtLeast1D());
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnScatter, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                      In(src, kAnyType), Int(reduce, 0, 2), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckSameDType(src, self));
  FOOTHILL_TRY(CheckResult(out, self, self.shape, "the shape of self"));
  if (reduce != 0 && kComplexTypes.Contains(self.dtype)) {
    return Invalid("reduce is ", reduce, "; expected 0, since self has dtype ", self.dtype);
  }
  View table = out;
  Lookup lookup;
  FOOTHILL_TRY(ResolveElementIndex(dim, index, &table, &lookup));
  plan.Add(Copy{}, {self}, {out});
  if (index.Empty()) return {};
  View list;
  FOOTHILL_TRY(NarrowToIndex(src, index, &list));
  constexpr ScatterOp kOps[] = {ScatterOp::kAssign, ScatterOp::kAdd, ScatterOp::kMultiply};
  return AddScatter(plan, kOps[reduce], list, lookup, table);
}

FOOTHILL_CPU_OPERATOR(aclnnIndex, In(self, kAnyType), InList(indices, kAnyType),
                      Out(out, kAnyType)) {
  Lookup lookup;
  const auto resolve = [&](uint32_t placeholders) {
    Shape shape;
    FOOTHILL_TRY(ResolveAdvancedIndex(self, indices, placeholders, &lookup, &shape));
    return CheckResult(out, self, shape, "the shape of self once it is indexed");
  };
  const uint32_t placeholders = FindPlaceholders(self, indices);
  Status status = resolve(placeholders);
  if (!status.ok()) {
    // If self has an index's dtype, some of those may be empty indices, which leave nothing to do.
    for (uint32_t empty = placeholders; empty != 0; empty = (empty - 1) & placeholders) {
      if (resolve(placeholders & ~empty).ok()) return {};
    }
    return status;
  }
  if (lookup.indices.empty()) {
    plan.Add(Copy{}, {self}, {out});
  } else {
    AddGather(plan, self, lookup, out);
  }
  return {};
}

}  // namespace foothill::indexing
