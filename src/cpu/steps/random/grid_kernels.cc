// The vectors of even and odd threads are woven together at the end of Philox's rounds.

#include "cpu/steps/random/grid_kernels.h"
#include "cpu/simd/storage.h"
#include "cpu/steps/random/words.h"
#include "math/exponential.h"
#include "math/philox.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

constexpr int64_t kBatch = 256;
using Batch = std::array<std::array<uint32_t, kBatch>, 4>;

// The first kWanted words of each block, in the order of T's lanes. The last two take work of their
// own, and a tensor of up to two rows of threads has no use for them.
template <class T, int kWanted>
HWY_INLINE void Generate(uint64_t seed, const GridBlock& block, int64_t first, int64_t count,
                         Batch& words) {
  using Lanes = Words::Woven;
  // The order of lanes repeats after two vectors.
  constexpr int64_t kPeriod = 2 * kLanes<uint32_t>;
  std::array<uint32_t, kPeriod> positions;
  (Storage<T, 2>::Positions() + (block.first_thread + first)).Store(positions.data());
  for (int64_t i = 0; i < count; i += Lanes::kSize) {
    const Lanes threads = Lanes::Load(&positions[i % kPeriod]) + (i - i % kPeriod);
    // The outputs arrive in the cache while the multiplier is busy.
    FOOTHILL_UNROLL for (int word = 0; word < kWanted; ++word) {
      if (block.bypass_cache || block.outputs[word] == nullptr) continue;
      Prefetch<Lanes::kSize * sizeof(T)>(block.outputs[word], (first + i) * sizeof(T));
    }
    const std::array<Words, 4> state =
        math::Philox(math::PhiloxCounter(block.counter, Words::Spread(threads)), seed);
    FOOTHILL_UNROLL for (int word = 0; word < kWanted; ++word) state[word].Weave().Store(
        &words[word][i]);
  }
}

// Words first, numbers afterwards: one loop for both would run out of registers.
template <class T, int kWanted>
void Fill(uint64_t seed, const math::Exponential exponential, const GridBlock block) {
  using Io = Storage<T, 4>;
  static_assert(kGridStep % Io::kStep == 0);
  alignas(kCacheLine) Batch words;
  for (int64_t first = 0; first < block.count; first += kBatch) {
    const int64_t count =
        std::min(kBatch, (block.count - first + Io::kStep - 1) / Io::kStep * Io::kStep);
    Generate<T, kWanted>(seed, block, first, count, words);
    for (int word = 0; word < kWanted; ++word) {
      if (block.outputs[word] == nullptr) continue;
      for (int64_t i = 0; i < count; i += Io::kStep) {
        Io::Store(exponential.Apply(Io::V::Unsigned::Load(&words[word][i])),
                  block.outputs[word] + (first + i) * sizeof(T), Io::kStep, block.bypass_cache);
      }
    }
  }
}

template <class T>
void Kernel(uint64_t seed, const distributions::GridExponential& exponential,
            const GridBlock& block) {
  const bool all_words = block.outputs[2] != nullptr || block.outputs[3] != nullptr;
  (all_words ? Fill<T, 4> : Fill<T, 2>)(seed, {exponential.scale, exponential.power}, block);
}

}  // namespace

GridKernel FindGridKernel(DType dtype) {
  return WithFloatType(dtype,
                       []<class T>(std::type_identity<T>) -> GridKernel { return Kernel<T>; });
}

}  // namespace foothill::cpu::FOOTHILL_ISA
