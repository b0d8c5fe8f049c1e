#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/steps/kth_value/kernels.h"
#include "cpu/thread_pool.h"
#include "cpu/tile_buffer.h"
#include "plan/iteration_space.h"

namespace foothill::cpu {

// The elements that one selection is made from.
struct Line {
  std::byte* base;
  const IterationSpace& space;
  int operand;  // whose strides in the space apply
};

// Selects from a line of any length in about one pass, and in memory far smaller than the line.
//
// Two keys of a sample bracket the wanted place. One pass counts the keys below this band and keeps
// those inside, a few in a hundred, and the selection goes on among these. If the sample misleads,
// further passes each cut the range of possible values to a third, so the time stays linear.
template <class Key>
class Selector {
 public:
  using Pick = typename KeyKernels<Key>::Pick;

  struct Outcome {
    Pick pick;
    bool may_be_negative_zero;  // for a pick of zero, whose sign only its position tells
  };

  // The room for kept keys that a line of this length is all but certain to stay within.
  static int64_t KeptCapacity(int64_t length);

  // `buffer` reads the line's dtype as keys. `kept` has room for `capacity` keys and the kernels'
  // slack, and lies outside the first half of each thread's scratch.
  Selector(const KeyKernels<Key>& kernels, const KthValue& kth_value, const TileBuffer& buffer,
           int element_bytes, Key* kept, int64_t capacity)
      : kernels_(kernels),
        kth_value_(kth_value),
        buffer_(buffer),
        element_bytes_(element_bytes),
        kept_(kept),
        capacity_(capacity) {}

  // Without a pool, the calling thread works alone in `scratch`.
  Outcome Choose(const Line& line, const ThreadPool* threads, std::byte* scratch) const;

  // The number of the picked element in the line.
  int64_t Find(const Line& line, Pick pick, std::byte* scratch) const;

 private:
  using Band = typename KeyKernels<Key>::Band;
  using Tally = typename KeyKernels<Key>::Tally;

  Band BandFromSample(const Line& line, std::byte* scratch) const;
  Tally Sift(const Line& line, const Band& band, const ThreadPool* threads,
             std::byte* scratch) const;

  const KeyKernels<Key>& kernels_;
  const KthValue& kth_value_;
  const TileBuffer& buffer_;
  int element_bytes_;
  Key* kept_;
  int64_t capacity_;
};

}  // namespace foothill::cpu
