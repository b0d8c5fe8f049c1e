#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "base/float_mode.h"
#include "cuda/device/locator.h"
#include "cuda/device/operands.h"
#include "cuda/job.h"
#include "math/distributions.h"
#include "math/philox.h"

// The kernel of the keyed stream. A thread makes an item, which is the elements that one Philox
// block gives, or the byte of bits that two give. A Maker turns the words into the item's bits.
namespace foothill::cuda {

using PhiloxBlock = std::array<ScalarPack<uint32_t>, 4>;

FOOTHILL_DEVICE PhiloxBlock KeyedBlock(const math::StreamKey& key, uint64_t number) {
  return math::Philox(
      math::KeyedCounter(key.offset, ScalarPack<uint32_t>(static_cast<uint32_t>(number)),
                         static_cast<uint32_t>(number >> 32)),
      key.seed);
}

// Word i of a block, as wide as T.
template <class T>
FOOTHILL_DEVICE auto WordAt(const PhiloxBlock& block, int i) {
  if constexpr (sizeof(T) == 4) {
    return block[i];
  } else {
    return ScalarPack<uint64_t>(block[2 * i].value | uint64_t{block[2 * i + 1].value} << 32);
  }
}

template <class T>
using DrawnAs = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class T>
struct UniformMaker {
  using Element = T;
  static constexpr int kSize = 16 / sizeof(DrawnAs<T>);

  FOOTHILL_DEVICE std::array<T, kSize> Make(const math::StreamKey& key, int64_t item) const {
    const PhiloxBlock block = KeyedBlock(key, item);
    std::array<T, kSize> values;
    FOOTHILL_UNROLL for (int i = 0; i < kSize; ++i) {
      values[i] = Narrow<T>(uniform.Apply(WordAt<DrawnAs<T>>(block, i)));
    }
    return values;
  }

  math::Uniform<DrawnAs<T>> uniform;
};

template <class T>
struct NormalMaker {
  using Element = T;
  static constexpr int kSize = 16 / sizeof(DrawnAs<T>);

  FOOTHILL_DEVICE std::array<T, kSize> Make(const math::StreamKey& key, int64_t item) const {
    const PhiloxBlock block = KeyedBlock(key, item);
    std::array<T, kSize> values;
    FOOTHILL_UNROLL for (int i = 0; i < kSize; i += 2) {
      const auto pair =
          normal.Apply(WordAt<DrawnAs<T>>(block, i), WordAt<DrawnAs<T>>(block, i + 1));
      values[i] = Narrow<T>(pair[0]);
      values[i + 1] = Narrow<T>(pair[1]);
    }
    return values;
  }

  math::Normal<DrawnAs<T>> normal;
};

template <bool kWide>
struct IntegerMaker {
  using Element = uint64_t;  // of which the dtype takes the lowest bytes
  static constexpr int kSize = kWide ? 1 : 2;

  FOOTHILL_DEVICE std::array<uint64_t, kSize> Make(const math::StreamKey& key, int64_t item) const {
    const PhiloxBlock block = KeyedBlock(key, item);
    const uint64_t low = kWide ? WordAt<uint64_t>(block, 0).value : 0;
    std::array<uint64_t, kSize> values;
    FOOTHILL_UNROLL for (int i = 0; i < kSize; ++i) {
      const uint64_t high = WordAt<uint64_t>(block, kWide ? 1 : i).value;
      const uint64_t value = integers.first + math::ScaleFraction(high, low, integers.count);
      values[i] = BitsFrom(static_cast<int64_t>(value), dtype);
    }
    return values;
  }

  distributions::Integers integers;
  DType dtype;
};

struct BitMaker {
  using Element = uint8_t;
  static constexpr int kSize = 1;

  FOOTHILL_DEVICE std::array<uint8_t, 1> Make(const math::StreamKey& key, int64_t item) const {
    const PhiloxBlock low = KeyedBlock(key, 2 * item);
    const PhiloxBlock high = KeyedBlock(key, 2 * item + 1);
    uint32_t bits = 0;
    FOOTHILL_UNROLL for (int i = 0; i < 4; ++i) {
      bits |= ((low[i].value >= threshold ? 1U : 0U) | (high[i].value >= threshold ? 16U : 0U))
              << i;
    }
    return {static_cast<uint8_t>(bits)};
  }

  uint32_t threshold;
};

template <class Maker>
struct KeyedArguments {
  Maker maker;
  math::StreamKey key;
  // What is added to the key, unless they are null.
  const std::byte* seed;
  const std::byte* offset;
  Operand output;
  Locator locate;
  int64_t count;
  bool chunked;  // whether an item is one aligned piece of the output
};

template <class Maker>
__global__ void __launch_bounds__(kBlockThreads)
    DrawKeyed(const __grid_constant__ KeyedArguments<Maker> a, Guard guard) {
  if (guard.Stops()) return;
  using T = typename Maker::Element;
  math::StreamKey key = a.key;
  if (a.seed != nullptr) {
    key.seed += Load<uint64_t>(a.seed);
    key.offset += Load<uint64_t>(a.offset);
  }
  for (int64_t item = int64_t{blockIdx.x} * blockDim.x + threadIdx.x; item * Maker::kSize < a.count;
       item += int64_t{gridDim.x} * blockDim.x) {
    const std::array<T, Maker::kSize> values = a.maker.Make(key, item);
    const int64_t first = item * Maker::kSize;
    if (a.chunked && first + Maker::kSize <= a.count) {
      Store(values, a.output.base + first * sizeof(T));
      continue;
    }
    FOOTHILL_UNROLL for (int i = 0; i < Maker::kSize; ++i) {
      if (first + i >= a.count) break;
      StoreRaw({BitCast<WordOf<sizeof(T)>>(values[i]), 0}, a.output, a.locate(first + i)[0]);
    }
  }
}

template <class Maker>
void StartKeyed(const Job& job, const Random& random, const Maker& maker) {
  constexpr int64_t kBytes = sizeof(typename Maker::Element);
  const IterationSpace space = IterationSpace::Of(job.step.outputs[0]);
  const Operand output = OperandAt(job, 0);
  const bool has_key = !job.step.inputs.empty();
  const KeyedArguments<Maker> a = {maker,
                                   {random.seed, random.offset},
                                   has_key ? job.Address(1) : nullptr,
                                   has_key ? job.Address(2) : nullptr,
                                   output,
                                   Locator(space),
                                   space.Count(),
                                   output.size == kBytes && space.rank() == 1 &&
                                       space[0].strides[0] == kBytes &&
                                       IsAligned(output.base, kBytes * Maker::kSize)};
  job.Start(DrawKeyed<Maker>, a, DivideUp(a.count, kBlockThreads * Maker::kSize));
}

inline void RunKeyed(const Job& job, const Random& random, const distributions::Uniform& its) {
  const DefaultFloatMode mode;  // for the rounding of the parameters
  WithFloatType<double>(job.TypeOf(0), [&](auto type) {
    using T = decltype(type);
    return StartKeyed(job, random, UniformMaker<T>{math::Uniform<DrawnAs<T>>(its)});
  });
}

inline void RunKeyed(const Job& job, const Random& random, const distributions::Normal& its) {
  const DefaultFloatMode mode;  // for the rounding of the parameters
  WithFloatType<double>(job.TypeOf(0), [&](auto type) {
    using T = decltype(type);
    return StartKeyed(job, random, NormalMaker<T>{math::Normal<DrawnAs<T>>(its)});
  });
}

inline void RunKeyed(const Job& job, const Random& random, const distributions::Integers& its) {
  if (its.IsWide()) return StartKeyed(job, random, IntegerMaker<true>{its, job.TypeOf(0)});
  StartKeyed(job, random, IntegerMaker<false>{its, job.TypeOf(0)});
}

inline void RunKeyed(const Job& job, const Random& random, const distributions::PackedBits& its) {
  StartKeyed(job, random, BitMaker{its.threshold});
}

}  // namespace foothill::cuda
