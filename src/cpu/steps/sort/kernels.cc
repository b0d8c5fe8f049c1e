#include <array>
#include <bit>
#include <limits>

#include "cpu/simd/access.h"
#include "cpu/steps/sort/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// A number's key is its magnitude's bits with its sign, so both zeros have key 0.
template <class Key>
void MakeSortKeys(const std::byte* values, int64_t count, bool are_real, bool descending,
                  Key* keys) {
  using Real = hwy::FloatFromSize<sizeof(Key)>;
  const Tag<Key> d;
  const auto greatest = hn::Set(d, std::numeric_limits<Key>::max());
  const auto infinity = hn::Set(d, std::bit_cast<Key>(std::numeric_limits<Real>::infinity()));
  const auto flip = hn::Set(d, descending ? -1 : 0);
  ForEachStep<kLanes<Key>>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    const Key* const from = reinterpret_cast<const Key*>(values) + i;
    Prefetch<1>(from);
    auto key = n == kLanes<Key> ? hn::LoadU(d, from) : LoadPart(from, 0, n, flip);
    if (are_real) {
      const auto sign = hn::BroadcastSignBit(key);
      const auto size = hn::And(key, greatest);
      key = hn::IfThenElse(hn::Gt(size, infinity), greatest, hn::Sub(hn::Xor(size, sign), sign));
    }
    key = hn::Xor(key, flip);
    n == kLanes<Key> ? hn::StoreU(key, d, keys + i) : StorePart(key, keys + i, 0, n);
  });
}

template <class Key>
int64_t SiftSortKeys(const Key* keys, int64_t count, Key bound, int64_t first, Key* kept,
                     Key* positions) {
  constexpr int64_t kStep = kLanes<Key>;
  const Tag<Key> d;
  const auto limit = hn::Set(d, bound);
  int64_t found = 0;
  const auto append = [&](int64_t i, hn::Vec<Tag<Key>> key,
                          hn::Mask<Tag<Key>> live) FOOTHILL_INLINE {
    const auto keep = hn::AndNot(hn::Gt(key, limit), live);
    hn::StoreU(hn::Compress(key, keep), d, kept + found);
    hn::StoreU(hn::Compress(hn::Iota(d, static_cast<Key>(first + i)), keep), d, positions + found);
    found += static_cast<int64_t>(hn::CountTrue(d, keep));
  };
  int64_t i = 0;
  for (; i + 4 * kStep <= count; i += 4 * kStep) {
    const auto load = [&](int64_t j) FOOTHILL_INLINE { return hn::LoadU(d, keys + i + j * kStep); };
    const auto least = hn::Min(hn::Min(load(0), load(1)), hn::Min(load(2), load(3)));
    if (hn::AllTrue(d, hn::Gt(least, limit))) continue;
    for (int64_t j = 0; j < 4; ++j) append(i + j * kStep, load(j), hn::FirstN(d, kStep));
  }
  for (; i < count; i += kStep) {
    const int64_t n = std::min(kStep, count - i);
    append(i, n == kStep ? hn::LoadU(d, keys + i) : LoadPart(keys + i, 0, n, limit),
           hn::FirstN(d, n));
  }
  return found;
}

// The place of a key is the number of keys that are smaller, or equal and earlier. That takes a
// quadratic number of comparisons, but whole vectors of them and no branch.
template <class Key>
void SortByCounting(const Key* keys, int64_t count, int64_t* positions) {
  const Tag<Key> d;
  for (int64_t first = 0; first < count; first += kLanes<Key>) {
    const int64_t end = std::min(first + kLanes<Key>, count);
    const auto own = hn::LoadU(d, keys + first);
    auto places = hn::Zero(d);
    const auto tally = [&](auto precedes) FOOTHILL_INLINE {
      places = hn::Sub(places, hn::VecFromMask(d, precedes));
    };
    for (int64_t j = 0; j < first; ++j) tally(hn::Le(hn::Set(d, keys[j]), own));
    for (int64_t j = first; j < end; ++j) {
      const auto earlier = hn::Lt(hn::Set(d, static_cast<Key>(j - first)), hn::Iota(d, 0));
      const auto other = hn::Set(d, keys[j]);
      tally(hn::Or(hn::Lt(other, own), hn::And(earlier, hn::Eq(other, own))));
    }
    for (int64_t j = end; j < count; ++j) tally(hn::Lt(hn::Set(d, keys[j]), own));

    std::array<Key, kLanes<Key>> found;
    hn::StoreU(places, d, found.data());
    for (int64_t i = first; i < end; ++i) positions[found[i - first]] = i;
  }
}

// The same count, for a vector that spans several slices. Each key meets its neighbours at every
// distance.
template <class Key>
void RankPackedSlices(const Key* keys, const Key* positions, int64_t count, int64_t length,
                      Key* places) {
  const Tag<Key> d;
  static_assert(kLanes<Key> + KeySorting<Key>::kLongestPacked <= KeySorting<Key>::kMargin);
  for (int64_t i = 0; i < count; i += kLanes<Key>) {
    const auto own = hn::LoadU(d, keys + i);
    const auto before = hn::LoadU(d, positions + i);
    const auto after = hn::Sub(hn::Set(d, static_cast<Key>(length - 1)), before);
    auto place = hn::Zero(d);
    auto skipped = hn::Zero(d);
    for (int64_t distance = 1; distance < length; ++distance) {
      const auto earlier =
          hn::AndNot(hn::Lt(own, hn::LoadU(d, keys + i - distance)), hn::Lt(skipped, before));
      const auto later =
          hn::And(hn::Lt(hn::LoadU(d, keys + i + distance), own), hn::Lt(skipped, after));
      place = hn::Sub(hn::Sub(place, hn::VecFromMask(d, earlier)), hn::VecFromMask(d, later));
      skipped = hn::Add(skipped, hn::Set(d, 1));
    }
    hn::StoreU(place, d, places + i);
  }
}

template <class Key>
constexpr KeySorting<Key> SortingOf(int64_t vectors_counted) {
  return {MakeSortKeys<Key>, SiftSortKeys<Key>, SortByCounting<Key>, RankPackedSlices<Key>,
          vectors_counted * kLanes<Key>};
}

}  // namespace

extern constinit const SortKernels kSort = {SortingOf<int32_t>(16), SortingOf<int64_t>(32)};

}  // namespace foothill::cpu::FOOTHILL_ISA
