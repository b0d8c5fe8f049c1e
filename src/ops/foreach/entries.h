#pragma once

#include <cstddef>
#include <initializer_list>

#include "api/operator.h"

namespace foothill {

// The length of a list of tensors or scalars.
struct ListLength {
  template <class List>
  ListLength(const char* its_name, const List& list) : name(its_name), count(list.size()) {}

  const char* name;
  size_t count;
};

// Checks that the lists have one length, which is not 0, and calls add_entry(i) for each place.
// Every entry gets steps of its own, so only a large one is shared among threads.
template <class AddEntry>
Status ForEachEntry(PlanBuilder& plan, std::initializer_list<ListLength> lists,
                    const AddEntry& add_entry) {
  const ListLength& first = *lists.begin();
  if (first.count == 0) return Invalid(first.name, " is empty; expected at least one tensor");
  for (const ListLength& list : lists) {
    if (list.count == first.count) continue;
    return Invalid(list.name, " has length ", list.count, "; expected ", first.count,
                   ", the length of ", first.name);
  }
  plan.Reserve(first.count);
  for (size_t i = 0; i < first.count; ++i) FOOTHILL_TRY(add_entry(i));
  return {};
}

// Gives a tensor of one element the rank 0, with which it broadcasts to any shape.
inline Status OnlyElement(const View& view, View* element) {
  FOOTHILL_TRY(CheckOneElement(view));
  *element = *view.Reshape({});
  return {};
}

}  // namespace foothill
