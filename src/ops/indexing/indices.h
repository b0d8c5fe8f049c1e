#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "plan/builder.h"

// What the planners of Gather and Scatter steps share.
namespace foothill::indexing {

inline constexpr DTypeSet kIndexTypes = {DType::kInt32, DType::kInt64};

// The places in a table that a list's elements go with.
struct Lookup {
  Indexing indexing = Indexing(0);
  std::vector<View> indices;  // each has the list's shape
};

// Checks an index that has a value for each element, as in gather and scatter. `table` is narrowed
// to the part that it can reach, and rank 0 becomes shape (1). An empty index needs no step.
Status ResolveElementIndex(int64_t dim, const View& index, View* table, Lookup* lookup);

// Checks the indices of advanced indexing, and gives the shape of the list. Entry i is for axis i
// of the table, and is a placeholder if its bit is set.
Status ResolveAdvancedIndex(const View& table, std::span<const View> entries, uint32_t placeholders,
                            Lookup* lookup, Shape* shape);

// A bit for each entry that looks like a placeholder: it has shape (0) and the table's dtype.
uint32_t FindPlaceholders(const View& table, std::span<const View> entries);

// Refuses indices for an axis that has no elements.
Status CheckHasPlaces(const View& table, int axis, const View& index);

void AddGather(PlanBuilder& plan, const View& table, const Lookup& lookup, const View& list);

// Takes a table and a list of any dtypes. Unless the op assigns, it works in the table's
// ComputeTypeOf, so that each element of a 16-bit table is rounded once.
Status AddScatter(PlanBuilder& plan, ScatterOp op, const View& list, const Lookup& lookup,
                  const View& table);

}  // namespace foothill::indexing
