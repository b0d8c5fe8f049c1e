// A batch of the keyed stream's words is stored in the first-level cache, and then turned into
// numbers. One loop for both would run out of registers.

#include "cpu/steps/random/kernels.h"

#include <cstring>

#include "cpu/simd/access.h"
#include "cpu/steps/random/grid_kernels.h"
#include "cpu/steps/random/words.h"
#include "math/distributions.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

constexpr int64_t kBatchWords = 1024;

// Stores `count` words from word `first` on. Both are multiples of kKeyedStep, so the blocks in
// flight share the high half of their numbers.
HWY_NOINLINE void StoreKeyedWords(const math::StreamKey key, uint64_t first, int64_t count,
                                  uint32_t* words) {
  constexpr int kCount = 2;
  constexpr int64_t kBlocks = kLanes<uint32_t>;  // in one vector
  static_assert(kKeyedStep % (4 * kBlocks * kCount) == 0);
  const Tag<uint32_t> d;
  const Tag<uint64_t> wide;
  // Each four lanes are transposed. Lane j of every four then lands in the j-th vector stored.
  const auto lanes = hn::Iota(d, 0);
  const auto order = hn::Add(hn::Mul(hn::And(lanes, hn::Set(d, 3)), hn::Set(d, kBlocks / 4)),
                             hn::ShiftRight<2>(lanes));
  for (int64_t done = 0; done < count; done += 4 * kBlocks * kCount) {
    const uint64_t block = (first + done) / 4;
    Words<kCount> numbers;
    FOOTHILL_FOR(kCount, numbers.raw[i] = hn::Add(
                             order, hn::Set(d, static_cast<uint32_t>(block + i * kBlocks))));
    const std::array<Words<kCount>, 4> state = DrawBlocks(
        math::KeyedCounter(key.offset, numbers, static_cast<uint32_t>(block >> 32)), key.seed);
    const auto store = [&](auto low, auto high, uint32_t* to) FOOTHILL_INLINE {
      const auto a = hn::BitCast(wide, low), b = hn::BitCast(wide, high);
      hn::Store(hn::BitCast(d, hn::InterleaveLower(wide, a, b)), d, to);
      hn::Store(hn::BitCast(d, hn::InterleaveUpper(wide, a, b)), d, to + kBlocks);
    };
    FOOTHILL_UNROLL for (int i = 0; i < kCount; ++i) {
      uint32_t* const to = words + done + 4 * kBlocks * i;
      store(hn::InterleaveLower(d, state[0].raw[i], state[1].raw[i]),
            hn::InterleaveLower(d, state[2].raw[i], state[3].raw[i]), to);
      store(hn::InterleaveUpper(d, state[0].raw[i], state[1].raw[i]),
            hn::InterleaveUpper(d, state[2].raw[i], state[3].raw[i]), to + 2 * kBlocks);
    }
  }
}

// make(words, to) turns kWords words for each into kStep elements of type T.
template <class T, int64_t kWords, int64_t kStep, class Make>
HWY_INLINE void DrawRun(const KeyedRun& run, const Make& make) {
  constexpr int64_t kElements = kBatchWords / kWords;
  static_assert(kElements % kKeyedStep == 0 && kKeyedStep % (kStep * kWords) == 0);
  alignas(kCacheLine) std::array<uint32_t, kBatchWords> words;
  for (int64_t done = 0; done < run.count; done += kElements) {
    const int64_t count = std::min(kElements, run.count - done);
    T* const output = reinterpret_cast<T*>(run.output) + done;
    StoreKeyedWords(run.key, static_cast<uint64_t>(run.first + done) * kWords,
                    (count * kWords + kKeyedStep - 1) / kKeyedStep * kKeyedStep, words.data());
    std::array<T, kStep> last;
    for (int64_t i = 0; i < count; i += kStep) {
      // The next batch's place arrives in the cache while the multiplier is busy.
      Prefetch<kStep * sizeof(T)>(output + i, kElements * sizeof(T));
      make(&words[i * kWords], i + kStep <= count ? output + i : last.data());
    }
    const int64_t rest = count % kStep;
    if (rest != 0) std::memcpy(output + count - rest, last.data(), rest * sizeof(T));
  }
}

template <class T>
void DrawUniformAs(const math::Uniform<T> uniform, const KeyedRun& run) {
  using Word = typename Pack<T, 2>::Unsigned;
  DrawRun<T, sizeof(T) / 4, Word::kSize>(run, [&](const uint32_t* words, T* to) FOOTHILL_INLINE {
    uniform.Apply(Word::Load(reinterpret_cast<const typename Word::Element*>(words))).Store(to);
  });
}

void DrawUniform(const distributions::Uniform& uniform, const KeyedRun& run) {
  if (run.dtype == DType::kDouble) return DrawUniformAs(math::Uniform<double>(uniform), run);
  DrawUniformAs(math::Uniform<float>(uniform), run);
}

template <class T>
void DrawNormalAs(const math::Normal<T> normal, const KeyedRun& run) {
  using Word = typename Pack<T, 2>::Unsigned;
  using U = typename Word::Element;
  constexpr int64_t kPair = 2 * kLanes<T>;
  DrawRun<T, sizeof(T) / 4, 2 * kPair>(run, [&](const uint32_t* words, T* to) FOOTHILL_INLINE {
    Word first;
    Word second;
    FOOTHILL_FOR(2, hn::LoadInterleaved2(Tag<U>(), reinterpret_cast<const U*>(words) + i * kPair,
                                         first.raw[i], second.raw[i]));
    const auto pair = normal.Apply(first, second);
    FOOTHILL_FOR(2,
                 hn::StoreInterleaved2(pair[0].raw[i], pair[1].raw[i], Tag<T>(), to + i * kPair));
  });
}

void DrawNormal(const distributions::Normal& normal, const KeyedRun& run) {
  if (run.dtype == DType::kDouble) return DrawNormalAs(math::Normal<double>(normal), run);
  DrawNormalAs(math::Normal<float>(normal), run);
}

// No vector unit has the 128-bit products that a wide range needs.
void DrawWideIntegers(const distributions::Integers integers, const KeyedRun& run) {
  constexpr int64_t kStep = 8;
  DrawRun<uint64_t, 4, kStep>(run, [&](const uint32_t* words, uint64_t* to) FOOTHILL_INLINE {
    FOOTHILL_UNROLL for (int64_t i = 0; i < kStep; ++i) {
      std::array<uint64_t, 2> halves;
      std::memcpy(halves.data(), words + 4 * i, sizeof(halves));
      to[i] = integers.first + math::ScaleFraction(halves[1], halves[0], integers.count);
    }
  });
}

void DrawIntegers(const distributions::Integers& integers, const KeyedRun& run) {
  if (integers.IsWide()) return DrawWideIntegers(integers, run);
  const Tag<uint32_t> d;
  const Tag<uint64_t> wide;
  const auto count = hn::Set(d, static_cast<uint32_t>(integers.count));
  const auto first = hn::Set(wide, static_cast<uint64_t>(integers.first));
  DrawRun<uint64_t, 2, 4 * kLanes<uint64_t>>(
      run, [&](const uint32_t* words, uint64_t* to) FOOTHILL_INLINE {
        FOOTHILL_UNROLL for (int i = 0; i < 4; ++i) {
          const auto both = hn::Load(d, words + i * kLanes<uint32_t>);
          const auto scaled = hn::Add(hn::MulEven(hn::Reverse2(d, both), count),
                                      hn::ShiftRight<32>(hn::MulEven(both, count)));
          hn::StoreU(hn::Add(first, hn::ShiftRight<32>(scaled)), wide, to + i * kLanes<uint64_t>);
        }
      });
}

void DrawPackedBits(const distributions::PackedBits& bits, const KeyedRun& run) {
  const Tag<uint32_t> d;
  const auto threshold = hn::Set(d, bits.threshold);
  DrawRun<uint8_t, 8, 8>(run, [&](const uint32_t* words, uint8_t* to) FOOTHILL_INLINE {
    uint64_t below = 0;
    FOOTHILL_UNROLL for (int64_t i = 0; i < 64; i += kLanes<uint32_t>) {
      uint64_t part = 0;
      hn::StoreMaskBits(d, hn::Lt(hn::Load(d, words + i), threshold),
                        reinterpret_cast<uint8_t*>(&part));
      below |= part << i;
    }
    const uint64_t set = ~below;
    std::memcpy(to, &set, sizeof(set));
  });
}

void SumWeightSegments(const double* weights, int64_t count, double scale, double* sums) {
  constexpr int64_t kWays = 8;
  constexpr int kVectors = kWays / kLanes<double>;
  using V = Pack<double, kVectors>;
  ForEachStep<kWeightSegment>(count, [&](int64_t first, int64_t length) FOOTHILL_INLINE {
    V total = 0;
    ForEachStep<kWays>(length, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      const V weight = LoadPack<kVectors>(weights + first + i, n, hn::Zero(Tag<double>()));
      total = total + Where(weight < V(0), V(math::kNaN), weight * scale);
    });
    std::array<double, kWays> x;
    total.Store(x.data());
    sums[first / kWeightSegment] =
        ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
  });
}

template <class T>
void ApplyMaskAs(T scale, const Block& block) {
  using Word = hwy::MakeUnsigned<T>;
  constexpr int64_t kBits = 32;
  const Tag<Word> d;
  const auto* const input = reinterpret_cast<const T*>(block.inputs[0].data);
  const std::byte* const mask = block.inputs[1].data;
  auto* const output = reinterpret_cast<T*>(block.output.data);
  const auto lowest = hn::Shl(hn::Set(d, 1), hn::Iota(d, 0));
  ForEachStep<kBits>(block.columns, [&](int64_t first, int64_t count) FOOTHILL_INLINE {
    uint32_t word = 0;
    std::memcpy(&word, mask + first / 8, sizeof(word));
    auto bits = hn::Set(d, word);
    for (int64_t i = 0; i < count; i += kLanes<T>) {
      const int64_t n = count == kBits ? kLanes<T> : std::min(kLanes<T>, count - i);
      const auto kept = hn::RebindMask(Tag<T>(), hn::TestBit(bits, lowest));
      const auto factor = Pack<T, 1>::Repeat(hn::IfThenElseZero(kept, hn::Set(Tag<T>(), scale)));
      StorePack(LoadPack<1>(input + first + i, n, hn::Zero(Tag<T>())) * factor, output + first + i,
                n, false);
      bits = hn::ShiftRight<kLanes<T>>(bits);
    }
  });
}

void ApplyPackedMask(DType dtype, double scale, const Block& block) {
  if (dtype == DType::kDouble) return ApplyMaskAs(scale, block);
  ApplyMaskAs(static_cast<float>(scale), block);
}

}  // namespace

extern constinit const RandomKernels kRandom = {FindGridKernel, DrawUniform,    DrawNormal,
                                                DrawIntegers,   DrawPackedBits, SumWeightSegments,
                                                ApplyPackedMask};

}  // namespace foothill::cpu::FOOTHILL_ISA
