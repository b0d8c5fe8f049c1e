// The operators whose indices address single elements, but for the scatters.

#include "aclnnop/aclnn_gather.h"
#include "aclnnop/aclnn_one_hot.h"
#include "aclnnop/aclnn_put.h"
#include "aclnnop/aclnn_take.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"
#include "ops/movement/reshape.h"

namespace foothill::indexing {
namespace {

using movement::CheckResult;
using movement::FlatShape;
using movement::kAnyType;

// For an index of any shape into the elements of `table`, once those lie on one axis.
Status ResolveFlatIndex(const View& table, const View& index, Lookup* lookup) {
  if (table.Empty() && !index.Empty()) {
    return Invalid("index has shape ", index.shape, "; expected no elements, since ", table.name,
                   " has shape ", table.shape);
  }
  *lookup = {Indexing(1, 0, index.shape.rank), {index}};
  lookup->indexing.wraps = true;
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnGather, In(self, kAnyType), Int(dim), In(index, kNumberTypes),
                  Out(out, kAnyType)) {
  View table = self;
  Lookup lookup;
  FOOTHILL_TRY(ResolveElementIndex(dim, index, &table, &lookup));
  FOOTHILL_TRY(CheckResult(out, self, index.shape, "the shape of index"));
  AddGather(plan, table, lookup, out.AtLeast1D());
  return {};
}

FOOTHILL_OPERATOR(aclnnTake, In(self, kAnyType), In(index, kIndexTypes), Out(out, kAnyType)) {
  Lookup lookup;
  View table;
  FOOTHILL_TRY(ResolveFlatIndex(self, index, &lookup));
  FOOTHILL_TRY(CheckResult(out, self, index.shape, "the shape of index"));
  FOOTHILL_TRY(movement::ReadReshaped(plan, self, FlatShape(self), &table));
  AddGather(plan, table, lookup, out);
  return {};
}

FOOTHILL_OPERATOR(aclnnInplacePut, InOut(selfRef, kAnyType), In(index, kIndexTypes),
                  In(source, kAnyType), Bool(accumulate)) {
  Lookup lookup;
  View list;
  FOOTHILL_TRY(ResolveFlatIndex(selfRef, index, &lookup));
  FOOTHILL_TRY(CheckSameDType(source, selfRef));
  if (source.shape.Count() != index.shape.Count()) {
    return Invalid("source has shape ", source.shape,
                   "; expected as many elements as index, whose shape is ", index.shape);
  }
  FOOTHILL_TRY(movement::ReadReshaped(plan, source, index.shape, &list));
  const auto put = [&](const View& table) {
    return AddScatter(plan, accumulate ? ScatterOp::kAdd : ScatterOp::kAssign, list, lookup, table);
  };
  return movement::WriteReshaped(plan, selfRef, FlatShape(selfRef), put, true);
}

FOOTHILL_OPERATOR(aclnnOneHot, In(self, kIntegerTypes), Int(numClasses, 0, INT64_MAX),
                  In(onValue, kAnyType), In(offValue, kAnyType), Int(axis), Out(out, kAnyType)) {
  FOOTHILL_TRY(CheckRank(self, 0, kMaxRank - 1));
  FOOTHILL_TRY(CheckOneElement(onValue));
  FOOTHILL_TRY(CheckOneElement(offValue));
  FOOTHILL_TRY(CheckSameDType(offValue, onValue));
  int added = 0;
  FOOTHILL_TRY(movement::ResolveNewAxis("axis", axis, self, &added));
  const View index = self.Unsqueeze(added);
  Shape shape = index.shape;
  shape.sizes[added] = numClasses;
  FOOTHILL_TRY(CheckResult(out, onValue, shape, "the shape of self with numClasses along axis"));
  FOOTHILL_TRY(CheckHasPlaces(out, added, self));
  plan.Add(Copy{}, {offValue.Reshape({})->BroadcastTo(shape)}, {out});
  return AddScatter(plan, ScatterOp::kAssign, onValue.Reshape({})->BroadcastTo(index.shape),
                    {Indexing(added), {index}}, out);
}

}  // namespace foothill::indexing
