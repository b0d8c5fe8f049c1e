#pragma once

#include <array>
#include <cstdint>

#include "math/vocabulary.h"

namespace foothill::math {

// One round of Philox4x32 (Salmon, Moraes, Dror and Shaw, 2011). W holds 32-bit words, converts
// from one, and has ^ and MulWide(w, factor), which gives the product's high and low words.
template <class W>
FOOTHILL_MATH void PhiloxRound(std::array<W, 4>& block, uint64_t key, uint32_t round) {
  const uint32_t key_low = static_cast<uint32_t>(key) + round * 0x9E3779B9U;
  const uint32_t key_high = static_cast<uint32_t>(key >> 32) + round * 0xBB67AE85U;
  const auto first = MulWide(block[0], 0xD2511F53U);
  const auto second = MulWide(block[2], 0xCD9E8D57U);
  block = {second.high ^ (block[1] ^ W(key_low)), second.low, first.high ^ (block[3] ^ W(key_high)),
           first.low};
}

inline constexpr int kPhiloxRounds = 10;

template <class W>
FOOTHILL_MATH std::array<W, 4> Philox(std::array<W, 4> counter, uint64_t key) {
#ifdef __CUDA_ARCH__
#pragma unroll
#elif !defined(__CUDACC__)
#pragma GCC unroll 10
#endif
  for (uint32_t round = 0; round < kPhiloxRounds; ++round) PhiloxRound(counter, key, round);
  return counter;
}

// Each key has a keyed stream of its own: the four words of block 0, then those of block 1, and so
// on. The seed is Philox's key, and the offset is half of its counter.
struct StreamKey {
  uint64_t seed = 0;
  uint64_t offset = 0;
};

// The counter of a block, given the halves of its number. The highest bit is set, so it is no
// counter of the grid stream.
template <class W>
FOOTHILL_MATH std::array<W, 4> KeyedCounter(uint64_t offset, W block_low, uint32_t block_high) {
  return {W(static_cast<uint32_t>(offset)), W(static_cast<uint32_t>(offset >> 32)), block_low,
          W(block_high | 0x80000000U)};
}

// The grid stream is that of a GPU grid of this many threads. Each draws one block of four words
// per counter value, so the elements of one block lie this far apart.
inline constexpr int64_t kRandomThreads = int64_t{78} * 2048;

template <class W>
FOOTHILL_MATH std::array<W, 4> PhiloxCounter(uint64_t counter, W thread) {
  return {W(static_cast<uint32_t>(counter)), W(static_cast<uint32_t>(counter >> 32)), thread,
          W(0U)};
}

}  // namespace foothill::math
