#include "ops/indexing/indices.h"

#include <algorithm>
#include <bit>
#include <utility>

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
  const Shape& list = lookup.indices[0].shape;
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
  const Shape shape = slices.indices[0].shape;
  const DType dtype = own.Count() <= INT32_MAX ? DType::kInt32 : DType::kInt64;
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
                     const View& table) {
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
  plan.Add(Scatter{last.indexing, op}, InputsOf(list, last), {merged.Dense()});
  plan.Add(Copy{}, {wide}, {narrow});
  plan.Add(Scatter{lookup.indexing}, InputsOf(narrow, lookup), {table});
  return {};
}

Status CheckIndexType(const View& index) {
  if (kIndexTypes.Contains(index.dtype)) return {};
  return Invalid(index.name, " has dtype ", index.dtype, "; expected one of ", kIndexTypes);
}

}  // namespace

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

uint32_t FindPlaceholders(const View& table, std::span<const View> entries) {
  uint32_t bits = 0;
  for (int i = 0; i < std::min<int64_t>(std::ssize(entries), kMaxRank); ++i) {
    if (entries[i].dtype == table.dtype && entries[i].shape == Shape::Of({0})) bits |= 1U << i;
  }
  return bits;
}

Status ResolveAdvancedIndex(const View& table, std::span<const View> entries, uint32_t placeholders,
                            Lookup* lookup, Shape* shape) {
  if (entries.empty() || std::ssize(entries) > table.shape.rank) {
    return Invalid("indices has ", entries.size(), " entries; expected from 1 to the rank of ",
                   table.name, ", whose shape is ", table.shape);
  }
  const uint32_t axes = ((1U << entries.size()) - 1) & ~placeholders;
  std::vector<View> indices;
  for (int axis = 0; axis < std::ssize(entries); ++axis) {
    if ((axes >> axis & 1) == 0) continue;
    FOOTHILL_TRY(CheckIndexType(entries[axis]));
    indices.push_back(entries[axis]);
  }
  Shape own;
  if (!indices.empty()) FOOTHILL_TRY(BroadcastShape(indices, &own));
  const int lowest = axes == 0 ? 0 : std::countr_zero(axes);
  const bool adjacent = std::has_single_bit((axes >> lowest) + 1);
  Indexing indexing(axes, adjacent ? lowest : 0, own.rank);
  indexing.wraps = true;

  const int rank = table.shape.rank - std::popcount(axes) + own.rank;
  if (rank > kMaxRank) {
    return Invalid("indices give a result of rank ", rank, "; expected at most ", kMaxRank);
  }
  *shape = {rank, {}};
  for (int axis = 0; axis < rank; ++axis) {
    shape->sizes[axis] =
        indexing.IsOwn(axis) ? own[axis - indexing.first] : table.shape[indexing.TableAxisOf(axis)];
  }
  for (int axis = 0, next = 0; axis < table.shape.rank; ++axis) {
    if (!indexing.IsIndexed(axis)) continue;
    View& index = indices[next++];
    index = index.BroadcastTo(own);
    FOOTHILL_TRY(CheckHasPlaces(table, axis, index));
    for (int after = indexing.first + own.rank; after < rank; ++after) {
      index = index.Unsqueeze(index.shape.rank);
    }
    index = index.BroadcastTo(*shape);
  }
  *lookup = {indexing, std::move(indices)};
  return {};
}

void AddGather(PlanBuilder& plan, const View& table, const Lookup& lookup, const View& list) {
  plan.Add(Gather{lookup.indexing}, InputsOf(table, lookup), {list});
}

Status AddScatter(PlanBuilder& plan, ScatterOp op, const View& list, const Lookup& lookup,
                  const View& table) {
  if (list.Empty() || table.Empty()) return {};
  const DType dtype = op == ScatterOp::kAssign ? table.dtype : ComputeTypeOf(table.dtype);
  if (dtype != table.dtype && table.shape.Count() / 2 > list.shape.Count()) {
    return CombineInList(plan, op, list, lookup, table);
  }
  View target = table;
  if (dtype != table.dtype) FOOTHILL_TRY(plan.AddCopy(table, dtype, &target));
  plan.Add(Scatter{lookup.indexing, op}, InputsOf(list, lookup), {target});
  if (dtype != table.dtype) plan.Add(Copy{}, {target}, {table});
  return {};
}

}  // namespace foothill::indexing
