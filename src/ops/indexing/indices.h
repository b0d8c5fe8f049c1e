#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/builder.h"

// What the planners of Gather and Scatter steps share.
namespace foothill::indexing {

inline constexpr DTypeSet kIndexTypes = {DType::kInt32, DType::kInt64};

// The narrower of those that holds this number.
constexpr DType IndexTypeFor(int64_t most) {
  return most <= INT32_MAX ? DType::kInt32 : DType::kInt64;
}

// The places in a table that a list's elements go with.
struct Lookup {
  const Shape& list_shape() const { return indices[0].shape; }

  Indexing indexing = Indexing(0);
  std::vector<View> indices;  // each has the list's shape
};

// Checks an index that has a value for each element, as in gather and scatter. `table` is narrowed
// to the part that it can reach, and rank 0 becomes shape (1). An empty index needs no step.
Status ResolveElementIndex(int64_t dim, const View& index, View* table, Lookup* lookup);

// For an index that names whole slices along an axis of a table. In the list, the index's axes
// stand in place of that one.
Lookup SliceLookup(const Shape& table, int axis, const View& index);

Status CheckIndexType(const View& index);

// Refuses indices for an axis that has no elements.
Status CheckHasPlaces(const View& table, int axis, const View& index);

// Checks that `out` is like `self`, and copies `self` there unless they are one argument.
Status StartFromCopy(PlanBuilder& plan, const View& self, const View& out);

void AddGather(PlanBuilder& plan, const View& table, const Lookup& lookup, const View& list);

// The dtype in which the elements of a table are added, multiplied or compared.
DType CombiningTypeOf(DType dtype);

// Takes a table and a list of any dtypes. Unless the op assigns, it works in the table's
// CombiningTypeOf, so that each element of a 16-bit table is rounded once. `factor` is as for
// Scatter.
Status AddScatter(PlanBuilder& plan, ScatterOp op, const View& list, const Lookup& lookup,
                  const View& table, double factor = 1);

// A temporary of the table's shape, with the number of the list's elements that have each place.
Status CountArrivals(PlanBuilder& plan, const Lookup& lookup, const Shape& table, View* counts);

}  // namespace foothill::indexing
