#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

#include "cpu/steps/kth_value/kernels.h"
#include "cpu/steps/sort/kernels.h"

namespace foothill::cpu {

// Finds the least keys of a slice in one pass, and keeps them in the order of their positions. Of
// equal keys, the earliest stay.
//
// Whenever it holds about twice as many as are wanted, it selects the last of those, and drops what
// lies beyond. Only a key below that one is then kept, so most vectors of keys cost one comparison,
// and no order of the keys takes more than linear time.
template <class Key>
class Candidates {
 public:
  // The keys of working space that it needs.
  static int64_t Room(int64_t wanted, int64_t length) { return 3 * Capacity(wanted, length); }

  Candidates(const KeySorting<Key>& sorting, const KeyKernels<Key>& selection, int64_t wanted,
             int64_t length, Key* room)
      : sorting_(sorting),
        selection_(selection),
        wanted_(wanted),
        keys_(room),
        positions_(keys_ + Capacity(wanted, length)),
        spare_(positions_ + Capacity(wanted, length)) {}

  // Takes the keys of a slice from position `first` on. Position 0 starts a new slice.
  void Add(const Key* keys, int64_t first, int64_t count) {
    if (first == 0) {
      count_ = 0;
      bound_ = std::numeric_limits<Key>::max();
    }
    for (int64_t i = 0, run = 0; i < count; i += run) {
      // The first run is kept whole, so a short one finds a bound at less cost.
      run = std::min(first + i == 0 ? kRun / 4 : kRun, count - i);
      count_ +=
          sorting_.sift(keys + i, run, bound_, first + i, keys_ + count_, positions_ + count_);
      if (count_ >= Limit(wanted_)) Prune();
    }
  }

  // Leaves exactly the wanted number.
  void Prune() {
    if (count_ == wanted_) return;
    std::copy_n(keys_, count_, spare_);
    const auto [last, ties_before] = selection_.pick(spare_, count_, wanted_ - 1);
    int64_t ties = 0;
    int64_t kept = 0;
    for (int64_t i = 0; i < count_; ++i) {
      const Key key = keys_[i];
      keys_[kept] = key;
      positions_[kept] = positions_[i];
      kept += static_cast<int64_t>(key < last) + (key == last && ties++ <= ties_before ? 1 : 0);
    }
    count_ = kept;
    bound_ = last == std::numeric_limits<Key>::min() ? last : last - 1;
  }

  // There is room for KeySorting::kMostCounted.
  const Key* keys() const { return keys_; }
  const Key* positions() const { return positions_; }

 private:
  static constexpr int64_t kRun = 256;  // keys that are sifted at once

  static int64_t Limit(int64_t wanted) { return 2 * wanted + 32; }
  static int64_t Capacity(int64_t wanted, int64_t length) {
    return std::min(Limit(wanted) + kRun, length) +
           std::max(KeyKernels<Key>::kSlack, KeySorting<Key>::kMostCounted);
  }

  const KeySorting<Key>& sorting_;
  const KeyKernels<Key>& selection_;
  int64_t wanted_;
  Key* keys_;
  Key* positions_;
  Key* spare_;
  int64_t count_ = 0;
  Key bound_ = 0;  // the greatest key that is still kept
};

}  // namespace foothill::cpu
