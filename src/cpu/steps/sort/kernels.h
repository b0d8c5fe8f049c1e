#pragma once

#include <cstdint>

namespace foothill::cpu {

// Sorts few keys by counting, for each, those that come before it.
template <class Key>
struct CountingSort {
  static constexpr int64_t kMost = 256;

  int64_t most;  // keys for which it beats a radix sort
  // `keys` has room for kMost.
  void (*sort)(const Key* keys, int64_t count, int64_t* positions);
};

struct SortKernels {
  CountingSort<int32_t> sort32;
  CountingSort<int64_t> sort64;
};

}  // namespace foothill::cpu
