// Advanced indexing, as in NumPy.

#include <algorithm>
#include <bit>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "aclnnop/aclnn_index.h"
#include "aclnnop/aclnn_index_put_impl.h"
#include "api/operator.h"
#include "ops/indexing/indices.h"
#include "ops/movement/checks.h"

namespace foothill::indexing {
namespace {

using movement::kAnyType;

// A bit for each entry that looks like a placeholder: it has shape (0) and the table's dtype.
uint32_t FindPlaceholders(const View& table, std::span<const View> entries) {
  uint32_t bits = 0;
  for (int i = 0; i < std::min<int64_t>(std::ssize(entries), kMaxRank); ++i) {
    if (entries[i].dtype == table.dtype && entries[i].shape == Shape::Of({0})) bits |= 1U << i;
  }
  return bits;
}

// Checks the indices, and gives the shape of the list. Entry i is for axis i of the table, and is a
// placeholder if its bit is set.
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
  if (!shape->CountFits()) {
    return Invalid("indices give a result of shape ", *shape,
                   "; expected fewer than 2^63 elements");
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

// If the table has an index's dtype, what looks like a placeholder may be an empty index. This
// tells whether `resolve` accepts the entries once some are taken so, which leaves nothing to do.
bool HasEmptyIndex(uint32_t placeholders, const std::function<Status(uint32_t)>& resolve) {
  for (uint32_t empty = placeholders; empty != 0; empty = (empty - 1) & placeholders) {
    if (resolve(placeholders & ~empty).ok()) return true;
  }
  return false;
}

}  // namespace

FOOTHILL_OPERATOR(aclnnIndex, In(self, kAnyType), InList(indices, kAnyType), Out(out, kAnyType)) {
  Lookup lookup;
  const auto resolve = [&](uint32_t placeholders) {
    Shape shape;
    FOOTHILL_TRY(ResolveAdvancedIndex(self, indices, placeholders, &lookup, &shape));
    return movement::CheckResult(out, self, shape, "the shape of self once it is indexed");
  };
  const uint32_t placeholders = FindPlaceholders(self, indices);
  if (Status status = resolve(placeholders); !status.ok()) {
    return HasEmptyIndex(placeholders, resolve) ? Status() : status;
  }
  if (lookup.indices.empty()) {
    plan.Add(Copy{}, {self}, {out});
  } else {
    AddGather(plan, self, lookup, out);
  }
  return {};
}

FOOTHILL_OPERATOR(aclnnIndexPutImpl, InOut(selfRef, kAnyType), InList(indices, kAnyType),
                  In(values, kAnyType), Bool(accumulate), Ignored(unsafe)) {
  FOOTHILL_TRY(CheckSameDType(values, selfRef));
  Lookup lookup;
  View list = {.name = "the indexed part of selfRef", .shape = {}};
  const auto resolve = [&](uint32_t placeholders) {
    FOOTHILL_TRY(ResolveAdvancedIndex(selfRef, indices, placeholders, &lookup, &list.shape));
    if (lookup.indices.empty()) return Invalid("indices has only placeholders; expected an index");
    return CheckBroadcastsTo(values, list);
  };
  const uint32_t placeholders = FindPlaceholders(selfRef, indices);
  // A placeholder at the end would say nothing, so an entry there is more likely an empty index.
  const uint32_t last = std::bit_floor(placeholders);
  const bool is_at_end = static_cast<size_t>(std::bit_width(last)) == indices.size();
  if (is_at_end && resolve(placeholders & ~last).ok()) return {};
  if (Status status = resolve(placeholders); !status.ok()) {
    return HasEmptyIndex(placeholders, resolve) ? Status() : status;
  }
  return AddScatter(plan, accumulate ? ScatterOp::kAdd : ScatterOp::kAssign,
                    values.BroadcastTo(list.shape), lookup, selfRef);
}

}  // namespace foothill::indexing
