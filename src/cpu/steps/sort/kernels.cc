// The place of a key is the number of keys that are smaller, or equal and earlier. That takes a
// quadratic number of comparisons, but whole vectors of them and no branch.

#include <array>

#include "cpu/simd/access.h"
#include "cpu/steps/sort/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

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

}  // namespace

extern constinit const SortKernels kSort = {{16 * kLanes<int32_t>, SortByCounting<int32_t>},
                                            {32 * kLanes<int64_t>, SortByCounting<int64_t>}};

}  // namespace foothill::cpu::FOOTHILL_ISA
