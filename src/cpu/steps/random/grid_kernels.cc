// One loop draws the next words while it turns the last ones into numbers. Philox and the logarithm
// then fill each other's idle units, and the stores are spread evenly.

#include "cpu/steps/random/grid_kernels.h"
#include "cpu/simd/storage.h"
#include "cpu/steps/random/words.h"
#include "math/exponential.h"

// On x86, GCC interleaves independent chains of instructions only if it is asked to.
#if HWY_COMPILER_GCC_ACTUAL
#define FOOTHILL_INTERLEAVED __attribute__((optimize("schedule-insns", "sched-pressure")))
#else
#define FOOTHILL_INTERLEAVED
#endif

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T, int kWanted, bool kBypassesCache>
FOOTHILL_INTERLEAVED void FillGrid(uint64_t seed, const math::Exponential exponential,
                                   const GridBlock block) {
  // With fewer logarithms, it takes more chains of Philox to fill the units.
  constexpr int kCount = kWanted < 4 ? 4 : 2;
  using Io = Storage<T, kCount>;
  static_assert(kGridStep % Io::kStep == 0);
  Words<kCount> threads = Io::Positions() + block.first_thread;
  const auto draw = [&]() FOOTHILL_INLINE {
    return DrawBlocks(math::PhiloxCounter(block.counter, threads), seed);
  };
  std::array<Words<kCount>, 4> words = draw();
  const auto store = [&](int64_t first) FOOTHILL_INLINE {
    FOOTHILL_UNROLL for (int word = 0; word < kWanted; ++word) {
      std::byte* const to = block.outputs[word] + first * sizeof(T);
      if constexpr (!kBypassesCache) Prefetch<Io::kStepBytes>(to);
      Io::Store(exponential.Apply(words[word]), to, Io::kStep, kBypassesCache);
    }
  };
  int64_t first = 0;
  for (; first + Io::kStep < block.count; first += Io::kStep) {
    store(first);
    threads = threads + Io::kStep;
    words = draw();
  }
  store(first);
}

template <class T>
void Kernel(uint64_t seed, const distributions::GridExponential& exponential,
            const GridBlock& block) {
  const auto fill = block.words == 1     ? FillGrid<T, 1, false>
                    : block.words == 2   ? FillGrid<T, 2, false>
                    : block.bypass_cache ? FillGrid<T, 4, true>
                                         : FillGrid<T, 4, false>;
  fill(seed, {exponential.scale, exponential.power}, block);
}

}  // namespace

GridKernel FindGridKernel(DType dtype) {
  return WithFloatType(dtype,
                       []<class T>(std::type_identity<T>) -> GridKernel { return Kernel<T>; });
}

}  // namespace foothill::cpu::FOOTHILL_ISA
