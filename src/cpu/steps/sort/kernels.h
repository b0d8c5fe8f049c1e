#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill::cpu {

// Sorting runs on keys of type int32_t or int64_t.
template <class Key>
struct KeySorting {
  static constexpr int64_t kMostCounted = 256;
  static constexpr int64_t kLongestPacked = 16;
  static constexpr int64_t kMargin = 2 * kLongestPacked;

  // Turns integers or floating-point numbers of a key's size into keys that rise in the order
  // wanted.
  void (*make_keys)(const std::byte* values, int64_t count, bool are_real, bool descending,
                    Key* keys);
  // Copies the keys up to `bound` and their positions, which count from `first`, and returns how
  // many. It may write a vector beyond them.
  int64_t (*sift)(const Key* keys, int64_t count, Key bound, int64_t first, Key* kept,
                  Key* positions);
  // Sorts few keys by counting, for each, those that come before it. `keys` has room for
  // kMostCounted.
  void (*sort_by_counting)(const Key* keys, int64_t count, int64_t* positions);
  // Gives the place in its slice that each key has after sorting. The slices are packed, and have a
  // `length` of at most kLongestPacked. The three arrays have a margin of kMargin on either side.
  void (*rank_packed)(const Key* keys, const Key* positions, int64_t count, int64_t length,
                      Key* places);
  int64_t most_counted;  // keys for which counting beats a radix sort
};

struct SortKernels {
  KeySorting<int32_t> keys32;
  KeySorting<int64_t> keys64;
};

}  // namespace foothill::cpu
