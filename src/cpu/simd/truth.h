#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {

// Tests elements that are kWords signed integers each. One is true if it has any bit of kMask,
// which leaves out the signs of floats, so that -0 is false and a subnormal true.
template <class Word, uint64_t kMask = ~uint64_t{0}, int kWords = 1>
class Truth {
 public:
  static constexpr int64_t kElementBytes = kWords * sizeof(Word);
  static constexpr int64_t kStep = kVectorBytes;
  using Bytes = hn::Vec<Tag<int8_t>>;

  // A byte for each of `count` elements, not zero where the element is true.
  static HWY_INLINE Bytes Load(const std::byte* from, int64_t count) {
    const auto of_words = [](const Word* words) FOOTHILL_INLINE {
      return Of([words](int64_t at) FOOTHILL_INLINE { return hn::LoadU(Tag<Word>(), words + at); });
    };
    if (count == kStep) return of_words(reinterpret_cast<const Word*>(from));
    if constexpr (kElementBytes == 1) {
      return LoadPart(reinterpret_cast<const int8_t*>(from), 0, count, hn::Zero(Tag<int8_t>()));
    } else {
      std::array<Word, kStep * kWords> padded{};
      std::memcpy(padded.data(), from, count * kElementBytes);
      return of_words(padded.data());
    }
  }

  // The same for a whole step, of which source(at) gives the vector that begins at word `at`.
  template <class Source>
  static HWY_INLINE Bytes Of(const Source& source) {
    return Squeeze<int8_t>(source, 0);
  }

 private:
  // One lane for each element. Narrowing with saturation keeps what is not zero so; beyond 32 bits,
  // where that is slow, the halves are joined with `or`. Loads go in rising order, for the
  // prefetcher.
  template <class Lane, class Source>
  static HWY_INLINE hn::Vec<Tag<Lane>> Squeeze(const Source& source, int64_t at) {
    const Tag<Lane> d;
    constexpr int64_t kHalf = kLanes<Lane> / 2 * kWords;
    if constexpr (sizeof(Lane) == kElementBytes) {
      return Masked(source(at));
    } else if constexpr (std::is_same_v<Lane, Word>) {
      const auto low = Masked(source(at));
      return Join(low, Masked(source(at + kHalf)));
    } else if constexpr (sizeof(Lane) == 4) {
      const auto low = hn::BitCast(d, Squeeze<Word>(source, at));
      return Join(low, hn::BitCast(d, Squeeze<Word>(source, at + kHalf)));
    } else {
      using Wider = hwy::MakeWide<Lane>;
      const auto low = Squeeze<Wider>(source, at);
      return hn::OrderedDemote2To(d, low, Squeeze<Wider>(source, at + kHalf));
    }
  }

  static HWY_INLINE hn::Vec<Tag<Word>> Masked(hn::Vec<Tag<Word>> words) {
    return hn::And(words, hn::Set(Tag<Word>(), static_cast<Word>(kMask)));
  }

  template <class V>
  static HWY_INLINE V Join(V low, V high) {
    const hn::DFromV<V> d;
    return hn::Or(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
  }
};

using FloatTruth = Truth<int32_t, 0x7FFFFFFF>;
using DoubleTruth = Truth<int64_t, 0x7FFFFFFFFFFFFFFF>;

}  // namespace foothill::cpu::FOOTHILL_ISA
