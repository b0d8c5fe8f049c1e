#pragma once

#include <vector>

#include "harness/call.h"

namespace foothill::test {

struct Entry {
  aclDataType dtype;
  Shape shape;
};

// One to four entries. One has the shape that the harness steers, and the others are small.
inline std::vector<Entry> DrawEntries(Call& c, const DTypes& dtypes) {
  std::vector<Entry> entries = {{c.DType(dtypes), c.AnyShape()}};
  for (int64_t more = c.Below(4); more > 0; --more) {
    const aclDataType dtype = c.Chance(0.7) ? entries[0].dtype : c.Rng::Pick(dtypes);
    entries.push_back({dtype, c.Pick<Shape>({{}, {0}, {c.Between(1, 70)}, {3, c.Between(1, 9)}})});
  }
  std::swap(entries[0], entries[c.Below(std::ssize(entries))]);
  return entries;
}

}  // namespace foothill::test
