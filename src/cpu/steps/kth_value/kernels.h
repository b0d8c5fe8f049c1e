#pragma once

#include <cstdint>
#include <tuple>
#include <type_traits>

#include "plan/steps/kth_value.h"

namespace foothill::cpu {

// Selection runs on keys of type float, double, int32_t or int64_t.
template <class Key>
struct KeyKernels {
  // A buffer that a kernel fills needs room for this many keys beyond those that it gets.
  static constexpr int64_t kSlack = 64;

  static constexpr int64_t kColumns = 256;
  using Position = std::conditional_t<sizeof(Key) == 4, int32_t, int64_t>;

  // Keys from low to high are inside. With `counts_ends`, those equal to either are counted but not
  // kept, which takes longer but copes with any number of them.
  struct Band {
    Key low;
    Key high;
    bool counts_ends;
  };
  struct Tally {
    int64_t nans = 0;
    int64_t below = 0;
    int64_t kept = 0;
    // These need counts_ends.
    int64_t at_low = 0;
    int64_t at_high = 0;
    int64_t negative_zeros = 0;
  };
  // An element, as its value and the number of equal ones before it. NaNs count as equal.
  struct Pick {
    Key value;
    int64_t ties_before;
  };

  // Counts keys and copies those inside the band to `kept`. At most 2^30 keys.
  Tally (*sift)(const Key* keys, int64_t count, const Band& band, Key* kept);
  // Overwrites the keys, which hold no NaN and have the slack behind them.
  Pick (*pick)(Key* keys, int64_t count, int64_t place);
  // The position of the pick, or -1 after taking the equal keys off its ties_before.
  int64_t (*find)(const Key* keys, int64_t count, Pick* pick);
  // All of a selection at once, for few keys. `spare` has room for them and the slack.
  int64_t (*position)(const Key* keys, int64_t count, const KthValue& kth_value, Key* spare);
  // The same for kColumns very short lines, which are the columns of `keys`.
  void (*positions)(const Key* keys, int64_t length, const KthValue& kth_value,
                    Position* positions);
};

struct KthValueKernels {
  std::tuple<const KeyKernels<float>&, const KeyKernels<double>&, const KeyKernels<int32_t>&,
             const KeyKernels<int64_t>&>
      by_key;
};

}  // namespace foothill::cpu
