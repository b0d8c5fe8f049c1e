#include "ops/indexing/indices.h"

#include <algorithm>

#include "ops/movement/checks.h"
#include "ops/movement/filler.h"
#include "plan/checks.h"
#include "plan/promotion.h"

namespace foothill::indexing {
namespace {

std::vector<View> InputsOf(const View& first, const Lookup& lookup) {
  std::vector<View> inputs;
  inputs.reserve(lookup.indices.size() + 1);
  inputs.push_back(first);
  inputs.insert(inputs.end(), lookup.indices.begin(), lookup.indices.end());
  return inputs;
}

// The shape with the list's own axes as one.
Shape MergeOwnAxes(const Shape& shape, const Indexing& indexing) {
  Shape merged;
  merged.rank = shape.rank - indexing.count + 1;
  merged.sizes[indexing.first] = 1;
  for (int axis = 0; axis < shape.rank; ++axis) {
    if (indexing.IsOwn(axis)) {
      merged.sizes[indexing.first] *= shape[axis];
    } else {
      merged.sizes[axis < indexing.first ? axis : axis - indexing.count + 1] = shape[axis];
    }
  }
  return merged;
}

// For each element of the list, finds the last that has the same place in the table. The result
// looks it up in the list, once the list's own axes are merged.
Status FindLastOfEachPlace(PlanBuilder& plan, const Shape& table, const Lookup& lookup,
                           Lookup* last) {
  const Indexing& indexing = lookup.indexing;
  const Shape& list = lookup.list_shape();
  // A whole slice needs one answer.
  Lookup slices = lookup;
  Shape places = table;
  Shape own = list;
  for (int axis = 0; axis < list.rank; ++axis) {
    if (indexing.IsOwn(axis)) continue;
    own.sizes[axis] = 1;
    const auto varies = [&](const View& index) { return index.strides[axis] != 0; };
    if (std::any_of(lookup.indices.begin(), lookup.indices.end(), varies)) continue;
    places.sizes[indexing.TableAxisOf(axis)] = 1;
    for (View& index : slices.indices) index.shape.sizes[axis] = 1;
  }

  // The numbers count from the end, since an ignored element gathers 0.
  const Shape shape = slices.list_shape();
  const DType dtype = IndexTypeFor(own.Count());
  const char* const role = lookup.indices[0].name;
  View numbers;
  View by_place;
  View found;
  FOOTHILL_TRY(plan.AddTemporary(role, dtype, Shape::Of({own.Count()}), &numbers));
  FOOTHILL_TRY(plan.AddTemporary(role, dtype, places, &by_place));
  FOOTHILL_TRY(plan.AddTemporary(role, dtype, shape, &found));
  plan.Add(Iota{Scalar::Integer(-own.Count()), Scalar::Integer(1)}, {}, {numbers});
  numbers.shape = own;
  numbers.strides = {};
  plan.Add(Scatter{indexing}, InputsOf(numbers.Dense().BroadcastTo(shape), slices), {by_place});
  AddGather(plan, by_place, slices, found);

  *last = {Indexing(1U << indexing.first, indexing.first, indexing.count),
           {found.BroadcastTo(list)}};
  last->indexing.wraps = true;
  last->indexing.ignored = 0;
  return {};
}

// Widens only the elements of the table that the list reaches. The results gather in the last
// element of the list that has each place, which is also the one whose assignment counts.
Status CombineInList(PlanBuilder& plan, ScatterOp op, const View& list, const Lookup& lookup,
                     const View& table, double factor) {
  Lookup last;
  View narrow;
  View wide;
  FOOTHILL_TRY(FindLastOfEachPlace(plan, table.shape, lookup, &last));
  FOOTHILL_TRY(plan.AddTemporary(table.name, table.dtype, list.shape, &narrow));
  AddGather(plan, table, lookup, narrow);
  FOOTHILL_TRY(plan.AddCopy(narrow, ComputeTypeOf(table.dtype), &wide));
  View merged = wide;
  merged.shape = MergeOwnAxes(list.shape, lookup.indexing);
  merged.strides = {};
  plan.Add(Scatter{last.indexing, op, factor}, InputsOf(list, last), {merged.Dense()});
  plan.Add(Copy{}, {wide}, {narrow});
  plan.Add(Scatter{lookup.indexing}, InputsOf(narrow, lookup), {table});
  return {};
}

}  // namespace

Lookup SliceLookup(const Shape& table, int axis, const View& index) {
  View spread = index;
  for (int other = 0; other < table.rank; ++other) {
    if (other == axis) continue;
    const int place = other < axis ? other : spread.shape.rank;
    spread = spread.Unsqueeze(place);
    spread.shape.sizes[place] = table[other];
  }
  return {Indexing(1U << axis, axis, index.shape.rank), {spread}};
}

Status CheckIndexType(const View& index) {
  if (kIndexTypes.Contains(index.dtype)) return {};
  return Invalid(index.name, " has dtype ", index.dtype, "; expected one of ", kIndexTypes);
}

Status CheckHasPlaces(const View& table, int axis, const View& index) {
  if (table.shape[axis] > 0 || index.Empty()) return {};
  return Invalid(index.name, " has shape ", index.shape, "; expected no elements, since ",
                 table.name, " has shape ", table.shape, " and so none along axis ", axis);
}

Status ResolveElementIndex(int64_t dim, const View& index, View* table, Lookup* lookup) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, *table, &axis));
  if (index.Empty()) return {};
  FOOTHILL_TRY(CheckIndexType(index));
  const View places = index.AtLeast1D();
  View part = table->AtLeast1D();
  FOOTHILL_TRY(CheckHasPlaces(part, axis, index));
  bool fits = places.shape.rank == part.shape.rank;
  for (int other = 0; fits && other < part.shape.rank; ++other) {
    if (other == axis) continue;
    fits = places.shape[other] <= part.shape[other];
    part = part.Narrow(other, 0, places.shape[other]);
  }
  if (!fits) {
    return Invalid(index.name, " has shape ", index.shape, "; expected the rank of ", table->name,
                   ", whose shape is ", table->shape, ", and no greater length except along dim ",
                   dim);
  }
  *table = part;
  *lookup = {Indexing(axis), {places}};
  return {};
}

Status StartFromCopy(PlanBuilder& plan, const View& self, const View& out) {
  if (out.slot == self.slot) return {};
  FOOTHILL_TRY(movement::CheckResult(out, self, self.shape, "the shape of self"));
  plan.Add(Copy{}, {self}, {out});
  return {};
}

DType CombiningTypeOf(DType dtype) { return IsComplex(dtype) ? dtype : ComputeTypeOf(dtype); }

void AddGather(PlanBuilder& plan, const View& table, const Lookup& lookup, const View& list) {
  plan.Add(Gather{lookup.indexing}, InputsOf(table, lookup), {list});
}

Status AddScatter(PlanBuilder& plan, ScatterOp op, const View& list, const Lookup& lookup,
                  const View& table, double factor) {
  if (list.Empty() || table.Empty()) return {};
  const DType dtype = op == ScatterOp::kAssign ? table.dtype : CombiningTypeOf(table.dtype);
  if (dtype != table.dtype && table.shape.Count() / 2 > list.shape.Count()) {
    return CombineInList(plan, op, list, lookup, table, factor);
  }
  View target = table;
  if (dtype != table.dtype) FOOTHILL_TRY(plan.AddCopy(table, dtype, &target));
  plan.Add(Scatter{lookup.indexing, op, factor}, InputsOf(list, lookup), {target});
  if (dtype != table.dtype) plan.Add(Copy{}, {target}, {table});
  return {};
}

Status CountArrivals(PlanBuilder& plan, const Lookup& lookup, const Shape& table, View* counts) {
  const Shape& list = lookup.list_shape();
  const DType dtype = IndexTypeFor(list.Count());
  View ones;
  FOOTHILL_TRY(movement::AddFilled(plan, {Scalar::Integer(1), {}}, dtype, list, &ones));
  FOOTHILL_TRY(plan.AddTemporary("a count", dtype, table, counts));
  plan.Add(Fill{}, {}, {*counts});
  return AddScatter(plan, ScatterOp::kAdd, ones, lookup, *counts);
}

}  // namespace foothill::indexing
