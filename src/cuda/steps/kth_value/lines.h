#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "cuda/device/elements.h"
#include "cuda/device/locator.h"
#include "cuda/job.h"
#include "plan/step.h"

// The lines of a KthValue step, read as keys: unsigned integers in the order of the elements.
namespace foothill::cuda {

// One way to count the elements of a line.
struct Walk {
  Locator locate;
  bool dense;
};

struct Lines {
  KthValue kth_value;
  std::byte* values;
  std::byte* positions;  // null for a whole tensor
  const std::byte* input;
  Locator locate;
  int64_t count;
  int64_t length;
  Walk stored;    // as they lie in memory
  Walk ordered;   // by position
  uint64_t sign;  // 0 for an unsigned integer
  // These are 0 for any integer.
  uint64_t infinity;
  uint64_t float_sign;
  uint64_t magnitude_mask;
};

// Word is an unsigned integer of the elements' size.
template <class Word>
class Line {
 public:
  using Key = std::conditional_t<sizeof(Word) == 8, uint64_t, uint32_t>;
  static constexpr int kBits = 8 * sizeof(Word);
  static constexpr bool kMayBeFloat = kBits > 8;
  // The key of every NaN.
  static constexpr Key kLastKey = std::numeric_limits<Word>::max();

  FOOTHILL_DEVICE Line(const Lines& all, int64_t number)
      : all_(all), offsets_(all.locate(number)), start_(all.input + InInput(offsets_)) {}

  FOOTHILL_DEVICE bool IsFloat() const { return kMayBeFloat && all_.infinity != 0; }

  FOOTHILL_DEVICE Key KeyAt(int64_t position) const { return KeyOf(At(all_.ordered, position)); }

  // The place to select, given how many elements have the last key.
  FOOTHILL_DEVICE int64_t Place(int64_t last_keys) const {
    return all_.kth_value.PlaceAmong(all_.length, all_.length - (IsFloat() ? last_keys : 0));
  }

  // A whole tensor's value follows from its key, except for the sign of a zero.
  FOOTHILL_DEVICE bool NeedsPosition(Key key) const {
    return all_.positions != nullptr || (IsFloat() && key == all_.sign);
  }

  FOOTHILL_DEVICE void Emit(Key key, int64_t position) const {
    Store(NeedsPosition(key) ? At(all_.ordered, position) : WordWith(key),
          all_.values + offsets_[0]);
    if (all_.positions != nullptr) Store(position, all_.positions + offsets_[1]);
  }

  // The block's threads share the elements [begin, end), and call visit(key) for each.
  template <class Visit>
  FOOTHILL_DEVICE void ForEachKey(const Walk& walk, int64_t begin, int64_t end,
                                  const Visit& visit) const {
    if (walk.dense) {
      const std::byte* from = start_ + begin * sizeof(Word);
      const int64_t gap = -reinterpret_cast<uintptr_t>(from) % kChunkBytes / sizeof(Word);
      const int64_t head = Min(gap, end - begin);
      const int64_t chunks = (end - begin - head) / kChunkSize<Word>;
      if (threadIdx.x < head) visit(KeyOf(At(walk, begin + threadIdx.x)));
      from += head * sizeof(Word);
      Share(
          0, chunks, [&](int64_t i) { return Load<uint4>(from + i * kChunkBytes); },
          [&](uint4 bits) {
            const auto chunk = BitCast<Chunk<Word>>(bits);
            FOOTHILL_UNROLL for (int j = 0; j < kChunkSize<Word>; ++j) visit(KeyOf(chunk[j]));
          });
      begin += head + chunks * kChunkSize<Word>;
    }
    Share(
        begin, end, [&](int64_t i) { return At(walk, i); }, [&](Word word) { visit(KeyOf(word)); });
  }

 private:
  // Has several loads in flight before it uses one.
  template <class Fetch, class Use>
  static FOOTHILL_DEVICE void Share(int64_t begin, int64_t end, const Fetch& fetch,
                                    const Use& use) {
    constexpr int kLoads = 4;
    for (int64_t at = begin + threadIdx.x; at < end; at += kLoads * kBlockThreads) {
      decltype(fetch(at)) loaded[kLoads] = {};
      FOOTHILL_UNROLL for (int i = 0; i < kLoads; ++i) {
        if (at + i * kBlockThreads < end) loaded[i] = fetch(at + i * kBlockThreads);
      }
      FOOTHILL_UNROLL for (int i = 0; i < kLoads; ++i) {
        if (at + i * kBlockThreads < end) use(loaded[i]);
      }
    }
  }

  FOOTHILL_DEVICE int64_t InInput(const Offsets& offsets) const {
    return all_.positions != nullptr ? offsets[2] : offsets[1];
  }

  FOOTHILL_DEVICE Word At(const Walk& walk, int64_t number) const {
    constexpr int64_t kSize = sizeof(Word);
    return Load<Word>(start_ + (walk.dense ? number * kSize : InInput(walk.locate(number))));
  }

  // Has no branch, since it runs for every element in every pass.
  FOOTHILL_DEVICE Key KeyOf(Key word) const {
    const Key flipped = word ^ static_cast<Key>(all_.sign);
    if constexpr (!kMayBeFloat) return flipped;
    const auto magnitude_mask = static_cast<Key>(all_.magnitude_mask);
    const Key negated = (0 - word) & kLastKey;
    const Key key = (word & static_cast<Key>(all_.float_sign)) != 0 ? negated : flipped;
    return (word & magnitude_mask) > static_cast<Key>(all_.infinity) ? kLastKey : key;
  }

  FOOTHILL_DEVICE Word WordWith(Key key) const {
    const auto sign = static_cast<Key>(all_.sign);
    return static_cast<Word>(IsFloat() && key < sign ? (sign - key) | sign : key ^ sign);
  }

  const Lines& all_;
  Offsets offsets_;
  const std::byte* start_;
};

}  // namespace foothill::cuda
