#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "cpu/drivers.h"
#include "cpu/steps/sort/kernels.h"
#include "cpu/tile.h"

namespace foothill::cpu {

// Sorts slices that are shorter than a vector, many at a time.
template <class Key>
class PackedSlices {
 public:
  // A call takes at most `most_keys`.
  PackedSlices(const KeySorting<Key>& kernels, int64_t length, int64_t most_keys, Arena& arena)
      : kernels_(kernels), length_(length) {
    constexpr int64_t kMargin = KeySorting<Key>::kMargin;
    const int64_t room = most_keys + 2 * kMargin;
    for (Key** array : {&keys_, &positions_, &places_}) {
      *array = reinterpret_cast<Key*>(arena.Take(room * sizeof(Key)));
      std::fill_n(*array, room, 0);
      *array += kMargin;
    }
    for (int64_t first = 0; first + length <= most_keys; first += length) {
      for (Key i = 0; i < length; ++i) positions_[first + i] = i;
    }
  }

  // The caller puts the keys of the slices here, one after another.
  Key* keys() const { return keys_; }

  // Each row of `to` gets the positions of the `wanted` least keys of a slice.
  void Sort(int64_t slices, int64_t wanted, Rows to) const {
    const int64_t length = length_;
    kernels_.rank_packed(keys_, positions_, slices * length, length, places_);
    const Key* places = places_;
    for (int64_t slice = 0; slice < slices; ++slice, places += length) {
      auto* const row = reinterpret_cast<int64_t*>(to.data + slice * to.pitch);
      std::array<Key, KeySorting<Key>::kLongestPacked> order;
      for (Key i = 0; i < length; ++i) order[places[i]] = i;
      for (int64_t i = 0; i < wanted; ++i) row[i] = order[i];
    }
  }

 private:
  const KeySorting<Key>& kernels_;
  int64_t length_;
  Key* keys_ = nullptr;
  Key* positions_ = nullptr;  // of each key in its slice
  Key* places_ = nullptr;
};

}  // namespace foothill::cpu
