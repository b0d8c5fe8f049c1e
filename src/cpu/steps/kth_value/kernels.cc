// Selection without branches on the data: compare whole vectors of keys, count the masks, and
// compress the keys that are still candidates.

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "cpu/simd/access.h"
#include "cpu/steps/kth_value/kernels.h"
#include "math/order.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class Key>
class Selection {
 public:
  using Band = typename KeyKernels<Key>::Band;
  using Tally = typename KeyKernels<Key>::Tally;
  using Pick = typename KeyKernels<Key>::Pick;

  static Tally Sift(const Key* keys, int64_t count, const Band& band, Key* kept) {
    return band.counts_ends ? SiftBy<true>(keys, count, band, kept)
                            : SiftBy<false>(keys, count, band, kept);
  }

  // Quickselect: count the keys below a pivot and equal to it, then keep the side that has the
  // place. If the pivots do badly they give way to halving the range of values, which ends after as
  // many rounds as a key has bits, so the time is linear for every input.
  static Pick PickAt(Key* keys, int64_t count, int64_t place) {
    int64_t budget = 6 * count;
    while (count > kFew) {
      const Key pivot = budget > 0 ? Ninther(keys, count) : Midrange(keys, count);
      budget -= count;
      const V v_pivot = hn::Set(kD, pivot);
      Counter less;
      Counter up_to;
      Scan(keys, count, [&](V v, auto live) FOOTHILL_INLINE {
        less.Add(live(hn::Lt(v, v_pivot)));
        up_to.Add(live(hn::Le(v, v_pivot)));
      });
      const int64_t below = less.Total();
      const int64_t through = up_to.Total();
      if (place < below) {
        count = Keep(keys, count, [&](V v) FOOTHILL_INLINE { return hn::Lt(v, v_pivot); });
      } else if (place >= through) {
        count = Keep(keys, count, [&](V v) FOOTHILL_INLINE { return hn::Gt(v, v_pivot); });
        place -= through;
      } else {
        return {pivot, place - below};
      }
    }
    return PickAmongFew(keys, count, place);
  }

  static int64_t Find(const Key* keys, int64_t count, Pick* pick) {
    const V value = hn::Set(kD, pick->value);
    const bool wants_nan = kFloat && std::isnan(pick->value);
    int64_t ties = pick->ties_before;
    for (int64_t i = 0; i < count; i += kStep) {
      const int64_t n = std::min(kStep, count - i);
      const V v = n == kStep ? hn::LoadU(kD, keys + i) : hn::LoadN(kD, keys + i, n);
      M equal = hn::And(hn::FirstN(kD, n), wants_nan ? IsNaN(v) : hn::Eq(v, value));
      const auto found = static_cast<int64_t>(hn::CountTrue(kD, equal));
      if (ties < found) {
        for (; ties > 0; --ties) equal = hn::AndNot(hn::SetOnlyFirst(equal), equal);
        return i + static_cast<int64_t>(hn::FindKnownFirstTrue(kD, equal));
      }
      ties -= found;
    }
    pick->ties_before = ties;
    return -1;
  }

  static int64_t Position(const Key* keys, int64_t count, const KthValue& kth_value, Key* spare) {
    Key* end = spare;
    Scan(keys, count,
         [&](V v, auto live) FOOTHILL_INLINE { end = Append(v, live(hn::Not(IsNaN(v))), end); });
    const int64_t numbers = end - spare;
    const int64_t place = kth_value.PlaceAmong(count, numbers);
    Pick pick = place < numbers ? PickAt(spare, numbers, place)
                                : Pick{std::numeric_limits<Key>::quiet_NaN(), place - numbers};
    return std::max<int64_t>(Find(keys, count, &pick), 0);
  }

  // Counts the keys that precede each key.
  static void Positions(const Key* keys, int64_t length, const KthValue& kth_value,
                        typename KeyKernels<Key>::Position* positions) {
    constexpr int64_t kColumns = KeyKernels<Key>::kColumns;
    for (int64_t column = 0; column < kColumns; column += kStep) {
      const auto row = [&](int64_t i)
                           FOOTHILL_INLINE { return hn::LoadU(kD, keys + i * kColumns + column); };
      Integers place = hn::Set(kSigned, kth_value.place);
      if (kth_value.rule != KthValue::Rule::kPlace) {
        Counter numbers;
        for (int64_t i = 0; i < length; ++i) numbers.Add(hn::Not(IsNaN(row(i))));
        place = hn::ShiftRight<1>(hn::ZeroIfNegative(hn::Sub(numbers.lanes, hn::Set(kSigned, 1))));
        if (kth_value.rule == KthValue::Rule::kMedian) {
          place =
              hn::IfThenElse(hn::Lt(numbers.lanes, hn::Set(kSigned, length)), numbers.lanes, place);
        }
      }
      Integers found = hn::Zero(kSigned);
      for (int64_t i = 1; i < length; ++i) {
        const V key = row(i);
        const M is_nan = IsNaN(key);
        Counter before;
        for (int64_t j = 0; j < i; ++j) before.Add(hn::Or(hn::Le(row(j), key), is_nan));
        for (int64_t j = i + 1; j < length; ++j) {
          before.Add(hn::Or(hn::Lt(row(j), key), hn::AndNot(IsNaN(row(j)), is_nan)));
        }
        found = hn::IfThenElse(hn::Eq(before.lanes, place), hn::Set(kSigned, i), found);
      }
      hn::StoreU(found, kSigned, positions + column);
    }
  }

 private:
  static constexpr Tag<Key> kD{};
  static constexpr hn::RebindToSigned<Tag<Key>> kSigned{};
  using V = hn::Vec<Tag<Key>>;
  using M = hn::Mask<Tag<Key>>;
  using Integers = hn::Vec<decltype(kSigned)>;
  static constexpr bool kFloat = std::is_floating_point_v<Key>;
  static constexpr int64_t kStep = kLanes<Key>;
  static constexpr int64_t kFew = 2 * kStep;

  struct Counter {
    Integers lanes = hn::Zero(kSigned);

    HWY_INLINE void Add(M mask) {
      const auto set = hn::RebindMask(kSigned, mask);
      if constexpr (HWY_TARGET <= HWY_AVX3) {
        lanes = hn::MaskedAddOr(lanes, set, lanes, hn::Set(kSigned, 1));
      } else {
        lanes = hn::Sub(lanes, hn::VecFromMask(kSigned, set));
      }
    }
    HWY_INLINE int64_t Total() const {
      if constexpr (sizeof(Key) == 8) {
        return hn::ReduceSum(kSigned, lanes);
      } else {
        const Tag<int64_t> wide;
        return hn::ReduceSum(wide, hn::SumsOf2(lanes));
      }
    }
  };

  static HWY_INLINE M IsNaN(V v) {
    if constexpr (kFloat) {
      return hn::IsNaN(v);
    } else {
      return hn::MaskFalse(kD);
    }
  }

  // Calls body(vector, live), where live(mask) clears the lanes that hold no key. Loading a few
  // vectors before the body stores any keeps the loads from waiting for stores whose addresses are
  // not known yet.
  template <class Body>
  static HWY_INLINE void Scan(const Key* keys, int64_t count, const Body& body) {
    const auto all = [](M mask) FOOTHILL_INLINE { return mask; };
    int64_t i = 0;
    for (; i + 4 * kStep <= count; i += 4 * kStep) {
      Prefetch<4 * kVectorBytes>(keys + i);
      const V a = hn::LoadU(kD, keys + i);
      const V b = hn::LoadU(kD, keys + i + kStep);
      const V c = hn::LoadU(kD, keys + i + 2 * kStep);
      const V d = hn::LoadU(kD, keys + i + 3 * kStep);
      body(a, all);
      body(b, all);
      body(c, all);
      body(d, all);
    }
    for (; i + kStep <= count; i += kStep) body(hn::LoadU(kD, keys + i), all);
    if (i == count) return;
    const M first = hn::FirstN(kD, count - i);
    body(hn::LoadN(kD, keys + i, count - i),
         [&](M mask) FOOTHILL_INLINE { return hn::And(first, mask); });
  }

  // The same, in no particular order. Most processors read four streams faster than one, but Zen
  // needs so long to pick up a stream that it does better with one and a far request.
  template <class Body>
  static HWY_INLINE void ScanInStreams(const Key* keys, int64_t count, const Body& body) {
    const auto all = [](M mask) FOOTHILL_INLINE { return mask; };
    const int64_t length = count / (4 * kStep) * kStep;
    constexpr int64_t kFarAhead = 8192;  // enough to make up for the prefetcher that it overtakes
    const bool splits = kTuning.read_streams == 4;
    const int64_t gap = splits ? length : kStep;
    const int64_t advance = splits ? kStep : 4 * kStep;
    const int64_t ahead = splits ? kTuning.prefetch_distance / 2 : kFarAhead;
    const Key* at = keys;
    for (int64_t left = length; left > 0; left -= kStep, at += advance) {
      V next[4];
      FOOTHILL_FOR(4, Prefetch<1>(at + i * gap, ahead); next[i] = hn::LoadU(kD, at + i * gap));
      FOOTHILL_FOR(4, body(next[i], all));
    }
    Scan(keys + 4 * length, count - 4 * length, body);
  }

  // Compressing straight to memory is microcoded on AMD processors.
  static HWY_INLINE Key* Append(V v, M keep, Key* end) {
    hn::StoreU(hn::Compress(v, keep), kD, end);
    return end + hn::CountTrue(kD, keep);
  }

  template <class Test>
  static HWY_INLINE int64_t Keep(Key* keys, int64_t count, const Test& test) {
    Key* end = keys;
    Scan(keys, count, [&](V v, auto live) FOOTHILL_INLINE { end = Append(v, live(test(v)), end); });
    return end - keys;
  }

  template <bool kCountsEnds>
  static Tally SiftBy(const Key* keys, int64_t count, const Band& band, Key* kept) {
    const V low = hn::Set(kD, band.low);
    const V high = hn::Set(kD, band.high);
    Counter nans;
    Counter below;
    Counter at_low;
    Counter at_high;
    Counter negative_zeros;
    Key* end = kept;
    ScanInStreams(keys, count, [&](V v, auto live) FOOTHILL_INLINE {
      if constexpr (kFloat) nans.Add(hn::IsNaN(v));
      const M less = live(hn::Lt(v, low));
      below.Add(less);
      if constexpr (kCountsEnds) {
        at_low.Add(live(hn::Eq(v, low)));
        at_high.Add(live(hn::Eq(v, high)));
        if constexpr (kFloat) {
          const auto negative_zero = hn::BitCast(kSigned, hn::SignBit(kD));
          negative_zeros.Add(hn::RebindMask(kD, hn::Eq(hn::BitCast(kSigned, v), negative_zero)));
        }
        end = Append(v, live(hn::And(hn::Gt(v, low), hn::Lt(v, high))), end);
      } else {
        end = Append(v, hn::AndNot(less, live(hn::Le(v, high))), end);
      }
    });
    return {nans.Total(),   below.Total(),   end - kept,
            at_low.Total(), at_high.Total(), negative_zeros.Total()};
  }

  static HWY_INLINE Key MedianOf(Key a, Key b, Key c) {
    return std::max(std::min(a, b), std::min(std::max(a, b), c));
  }

  static HWY_INLINE Key Ninther(const Key* keys, int64_t count) {
    const int64_t step = (count - 1) / 8;
    const auto third = [&](int64_t i) FOOTHILL_INLINE {
      return MedianOf(keys[i * step], keys[(i + 3) * step], keys[(i + 6) * step]);
    };
    return MedianOf(third(0), third(1), third(2));
  }

  static Key Midrange(const Key* keys, int64_t count) {
    const auto [least, greatest] = std::minmax_element(keys, keys + count);
    return math::Between(*least, *greatest, 1, 2);
  }

  // Counts, for every key at once, the keys below it. The greatest with no more than `place` is it.
  static HWY_INLINE Pick PickAmongFew(const Key* keys, int64_t count, int64_t place) {
    const V filler = hn::Set(kD, keys[0]);
    const V a = hn::IfThenElse(hn::FirstN(kD, count), hn::LoadU(kD, keys), filler);
    const V b = hn::IfThenElse(hn::FirstN(kD, std::max<int64_t>(count - kStep, 0)),
                               hn::LoadU(kD, keys + kStep), filler);
    Counter below_a;
    Counter below_b;
    for (int64_t i = 0; i < count; ++i) {
      const V key = hn::Set(kD, keys[i]);
      below_a.Add(hn::Lt(key, a));
      below_b.Add(hn::Lt(key, b));
    }
    const Integers limit = hn::Set(kSigned, place);
    const auto allowed = [&](Integers below) FOOTHILL_INLINE {
      return hn::IfThenZeroElse(hn::Gt(below, limit), below);
    };
    const Integers best =
        hn::MaxOfLanes(kSigned, hn::Max(allowed(below_a.lanes), allowed(below_b.lanes)));
    const intptr_t in_a = hn::FindFirstTrue(kSigned, hn::Eq(below_a.lanes, best));
    const intptr_t in_b = hn::FindFirstTrue(kSigned, hn::Eq(below_b.lanes, best));
    return {keys[in_a >= 0 ? in_a : kStep + in_b], place - hn::GetLane(best)};
  }
};

template <class Key>
constexpr KeyKernels<Key> kKernelsFor = {Selection<Key>::Sift, Selection<Key>::PickAt,
                                         Selection<Key>::Find, Selection<Key>::Position,
                                         Selection<Key>::Positions};

}  // namespace

extern constinit const KthValueKernels kKthValue = {
    {kKernelsFor<float>, kKernelsFor<double>, kKernelsFor<int32_t>, kKernelsFor<int64_t>}};

}  // namespace foothill::cpu::FOOTHILL_ISA
