// Philox needs full 32-bit products, which vector units give only in 64-bit lanes. So each word
// lives in the low half of such a lane, with junk in the high half, and the vectors of even and odd
// threads are woven together at the end. As many vectors are in flight as the registers hold,
// to hide the multiplier's latency.

#include "cpu/steps/random/kernels.h"
#include "cpu/simd/storage.h"
#include "math/exponential.h"
#include "math/philox.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// The lanes of the results, as the Words of their even threads and then of their odd ones.
constexpr int kResults = kManyRegisters ? 2 : 1;
constexpr int kCount = 2 * kResults;

struct Words {
  hn::Vec<Tag<uint32_t>> raw[kCount];

  Words() = default;
  HWY_INLINE explicit Words(uint32_t word) : Words(Spread(word)) {}

  static HWY_INLINE Words Spread(Pack<uint32_t, kResults> lanes) {
    FOOTHILL_EACH(Words,
                  i % 2 == 0 ? lanes.raw[i / 2] : hn::Reverse2(Tag<uint32_t>(), lanes.raw[i / 2]));
  }
  HWY_INLINE Pack<uint32_t, kResults> Weave() const {
    Pack<uint32_t, kResults> lanes;
    FOOTHILL_UNROLL for (int i = 0; i < kCount; i += 2) lanes.raw[i / 2] =
        hn::InterleaveEven(Tag<uint32_t>(), raw[i], raw[i + 1]);
    return lanes;
  }

  friend HWY_INLINE Words operator^(Words a, Words b) {
    FOOTHILL_EACH(Words, hn::Xor(a.raw[i], b.raw[i]));
  }
};

struct Product {
  Words high;
  Words low;
};

HWY_INLINE Product MulWide(Words a, uint32_t factor) {
  const Tag<uint32_t> d;
  Product product;
  FOOTHILL_UNROLL for (int i = 0; i < kCount; ++i) {
    const auto wide = hn::MulEven(a.raw[i], hn::Set(d, factor));
    product.high.raw[i] = hn::Reverse2(d, hn::BitCast(d, wide));
    product.low.raw[i] = hn::BitCast(d, wide);
  }
  return product;
}

constexpr int64_t kBatch = 256;
using Batch = std::array<std::array<uint32_t, kBatch>, 4>;

// The first kWanted words of each block, in the order of T's lanes. The last two take work of their
// own, and a tensor of up to two rows of threads has no use for them.
template <class T, int kWanted>
HWY_INLINE void Generate(uint64_t seed, const RandomBlock& block, int64_t first, int64_t count,
                         Batch& words) {
  using Lanes = Pack<uint32_t, kResults>;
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
    std::array<Words, 4> state = math::PhiloxCounter(block.counter, Words::Spread(threads));
    FOOTHILL_UNROLL for (uint32_t round = 0; round < math::kPhiloxRounds; ++round)
        math::PhiloxRound(state, seed, round);
    FOOTHILL_UNROLL for (int word = 0; word < kWanted; ++word) state[word].Weave().Store(
        &words[word][i]);
  }
}

// Words first, numbers afterwards: one loop for both would run out of registers.
template <class T, int kWanted>
void Fill(const Random random, const RandomBlock block) {
  using Io = Storage<T, 4>;
  static_assert(kRandomStep % Io::kStep == 0);
  alignas(kCacheLine) Batch words;
  for (int64_t first = 0; first < block.count; first += kBatch) {
    const int64_t count =
        std::min(kBatch, (block.count - first + Io::kStep - 1) / Io::kStep * Io::kStep);
    Generate<T, kWanted>(random.seed, block, first, count, words);
    for (int word = 0; word < kWanted; ++word) {
      if (block.outputs[word] == nullptr) continue;
      for (int64_t i = 0; i < count; i += Io::kStep) {
        Io::Store(math::Exponential{random.scale, random.power}.Apply(
                      Io::V::Unsigned::Load(&words[word][i])),
                  block.outputs[word] + (first + i) * sizeof(T), Io::kStep, block.bypass_cache);
      }
    }
  }
}

template <class T>
void Kernel(const Random& random, const RandomBlock& block) {
  const bool all_words = block.outputs[2] != nullptr || block.outputs[3] != nullptr;
  (all_words ? Fill<T, 4> : Fill<T, 2>)(random, block);
}

RandomKernel FindRandom(DType dtype) {
  return WithFloatType(dtype,
                       []<class T>(std::type_identity<T>) -> RandomKernel { return Kernel<T>; });
}

}  // namespace

extern constinit const RandomKernels kRandom = {FindRandom};

}  // namespace foothill::cpu::FOOTHILL_ISA
