#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "cuda/device/elements.h"
#include "cuda/job.h"

// What the threads of a block do together. All of them must make each call, and the order in which
// values are combined is fixed.
namespace foothill::cuda {

inline constexpr int kWarp = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;
// A block is as large as one span of teams, or else has the fewest threads.
inline constexpr int kFewestThreads = 128;
inline constexpr int kMostThreads = 1024;

template <class T>
using WordsOf = std::array<uint32_t, sizeof(T) / 4>;

// Combines the values of the lanes whose numbers differ only in the bits from `low` up to below
// `high`, both powers of two. `combine` is commutative, so they all get the same result.
template <class T, class Combine>
FOOTHILL_DEVICE T ReduceLanes(T value, int low, int high, const Combine& combine) {
  for (int bit = low; bit < high; bit *= 2) {
    auto words = BitCast<WordsOf<T>>(value);
    FOOTHILL_UNROLL for (size_t i = 0; i < sizeof(T) / 4; ++i) {
      words[i] = __shfl_xor_sync(kWholeWarp, words[i], bit);
    }
    value = combine(value, BitCast<T>(words));
  }
  return value;
}

// Divides a block into teams, each of which works on one line of elements. Neighbouring threads
// serve `across` different lines, which coalesces their accesses if the lines are columns.
struct Teams {
  int across_bits = 0;  // at most 5
  int size_bits = 0;

  constexpr int across() const { return 1 << across_bits; }
  constexpr int size() const { return 1 << size_bits; }
  // The threads of `across` teams, which are interleaved.
  constexpr int span() const { return across() << size_bits; }

  FOOTHILL_DEVICE int Member() const { return threadIdx.x >> across_bits & (size() - 1); }
  // The calling thread's team, within the block.
  FOOTHILL_DEVICE int Number() const {
    return (threadIdx.x >> (across_bits + size_bits) << across_bits) +
           (threadIdx.x & (across() - 1));
  }

  // A team wider than a warp leaves one value for each warp, which its first warp combines.
  template <class T, class Combine>
  FOOTHILL_DEVICE T Reduce(T value, T identity, const Combine& combine) const {
    __shared__ WordsOf<T> partials[kMostThreads];
    __shared__ WordsOf<T> totals[kBlockThreads / 2];
    value = ReduceLanes(value, across(), span() < kWarp ? span() : kWarp, combine);
    if (span() <= kWarp) return value;

    const int lane = threadIdx.x % kWarp;
    const int first_slot = threadIdx.x / kWarp * across();
    if (lane < across()) partials[first_slot + lane] = BitCast<WordsOf<T>>(value);
    __syncthreads();
    if ((threadIdx.x & (span() - 1)) < kWarp) {
      value = identity;
      for (int slot = lane; slot < span() / kWarp * across(); slot += kWarp) {
        value = combine(value, BitCast<T>(partials[first_slot + slot]));
      }
      value = ReduceLanes(value, across(), kWarp, combine);
      if (lane < across()) totals[Number()] = BitCast<WordsOf<T>>(value);
    }
    __syncthreads();
    return BitCast<T>(totals[Number()]);
  }
};

struct BlockScan {
  int64_t before;  // the sum over the threads before this one
  int64_t total;
};

// For a block of kBlockThreads.
FOOTHILL_DEVICE BlockScan ScanBlock(int64_t value) {
  __shared__ int64_t warp_totals[kBlockThreads / kWarp];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  int64_t inclusive = value;
  FOOTHILL_UNROLL for (int distance = 1; distance < kWarp; distance *= 2) {
    const int64_t other = __shfl_up_sync(kWholeWarp, inclusive, distance);
    if (lane >= distance) inclusive += other;
  }
  if (lane == kWarp - 1) warp_totals[warp] = inclusive;
  __syncthreads();
  BlockScan scan{inclusive - value, 0};
  FOOTHILL_UNROLL for (int i = 0; i < kBlockThreads / kWarp; ++i) {
    if (i < warp) scan.before += warp_totals[i];
    scan.total += warp_totals[i];
  }
  __syncthreads();
  return scan;
}

// The least n with 2^n >= count.
inline int BitsFor(int64_t count) {
  return count <= 1 ? 0 : static_cast<int>(std::bit_width(static_cast<uint64_t>(count - 1)));
}

}  // namespace foothill::cuda
