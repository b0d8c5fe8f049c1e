// Philox needs full 32-bit products, which vector units give only in 64-bit lanes. So each word
// lives in the low half of such a lane, with junk in the high half, and the vectors of even and odd
// threads are woven together at the end. Four vectors are in flight to hide the multiplier's
// latency.

#include "cpu/kernels/lookup.h"
#include "cpu/kernels/storage.h"
#include "math/philox.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

struct Words {
  hn::Vec<Tag<uint32_t>> raw;

  Words() = default;
  HWY_INLINE explicit Words(hn::Vec<Tag<uint32_t>> vector) : raw(vector) {}
  HWY_INLINE explicit Words(uint32_t word) : raw(hn::Set(Tag<uint32_t>(), word)) {}

  friend HWY_INLINE Words operator^(Words a, Words b) { return Words(hn::Xor(a.raw, b.raw)); }
};

struct Product {
  Words high;
  Words low;
};

HWY_INLINE Product MulWide(Words a, uint32_t factor) {
  const Tag<uint32_t> d;
  const auto product = hn::BitCast(d, hn::MulEven(a.raw, hn::Set(d, factor)));
  return {Words(hn::Reverse2(d, product)), Words(product)};
}

HWY_INLINE Pack<uint32_t> Weave(Words even, Words odd) {
  return hn::InterleaveEven(Tag<uint32_t>(), even.raw, odd.raw);
}

template <class T>
void Kernel(const Random& random, const RandomBlock& block) {
  using Io = Storage<T>;
  static_assert(kRandomStep % Io::kStep == 0);
  const Tag<uint32_t> d;
  const math::Exponential distribution = random.distribution;
  const uint64_t seed = random.seed;
  const RandomBlock job = block;

  // The thread of each lane of the pair, in the order that Store undoes.
  const auto order = Io::InOrder(FromBits<uint32_t>(hn::Iota(d, 0)),
                                 FromBits<uint32_t>(hn::Iota(d, kLanes<uint32_t>)));
  for (int64_t i = 0; i < job.count; i += Io::kStep) {
    std::array<std::array<Words, 4>, 4> blocks;
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; ++half) {
      const auto threads = (Bits(order[half]) + static_cast<uint32_t>(job.first_thread + i)).raw;
      blocks[2 * half] = math::PhiloxCounter(job.counter, Words(threads));
      blocks[2 * half + 1] = math::PhiloxCounter(job.counter, Words(hn::Reverse2(d, threads)));
    }
#pragma GCC unroll 10
    for (uint32_t round = 0; round < math::kPhiloxRounds; ++round) {
#pragma GCC unroll 4
      for (auto& words : blocks) math::PhiloxRound(words, seed, round);
    }
#pragma GCC unroll 4
    for (int word = 0; word < 4; ++word) {
      if (job.outputs[word] == nullptr) continue;
      Io::Store({distribution.Apply(Weave(blocks[0][word], blocks[1][word])),
                 distribution.Apply(Weave(blocks[2][word], blocks[3][word]))},
                job.outputs[word] + i * sizeof(T), Io::kStep, job.bypass_cache);
    }
  }
}

}  // namespace

RandomKernel FindRandom(DType dtype) {
  return WithFloatType(dtype,
                       []<class T>(std::type_identity<T>) -> RandomKernel { return Kernel<T>; });
}

}  // namespace foothill::cpu::FOOTHILL_ISA
