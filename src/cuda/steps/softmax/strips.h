#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cuda/device/elements.h"

// Moves a thread's share of a line between memory and registers.
namespace foothill::cuda {

// `count` elements, in runs that start `pitch` bytes apart.
struct Strip {
  std::byte* start;
  int64_t pitch;
  int count;
  DType dtype;
  bool aligned;  // whether every run starts at a multiple of kChunkBytes
};

// Runs of kRun elements of type T: one element, or one chunk.
template <class T, int kRun, class R = float>
struct Runs {
  using Real = R;
  using Run = std::array<T, kRun>;
  static constexpr int kWidth = kRun;
  static constexpr math::Precision kPrecision = kPrecisionOf<T>;

  // The items beyond the strip get `fill`.
  template <int kItems>
  static FOOTHILL_DEVICE void Read(const Strip& strip, ScalarPack<Real> fill,
                                   ScalarPack<Real> (&items)[kItems]) {
    std::byte* at = strip.start;
    if (kRun > 1 && !strip.aligned) {
      FOOTHILL_UNROLL for (int i = 0; i < kItems; i += kRun, at = Next(at, strip)) {
        FOOTHILL_UNROLL for (int j = 0; j < kRun; ++j) {
          items[i + j] = i < strip.count ? Widen<Real>(Load<T>(at + j * sizeof(T))) : fill;
        }
      }
      return;
    }
    using Word = WordOf<sizeof(Run)>;
    Run blank;
    FOOTHILL_UNROLL for (int j = 0; j < kRun; ++j) blank[j] = Narrow<T>(fill);
    Word words[kItems / kRun];
    FOOTHILL_UNROLL for (int i = 0; i < kItems; i += kRun, at = Next(at, strip)) {
      words[i / kRun] = BitCast<Word>(blank);
      if (i < strip.count) words[i / kRun] = Load<Word>(at);
    }
    FOOTHILL_UNROLL for (int i = 0; i < kItems; ++i) {
      items[i] = Widen<Real>(BitCast<Run>(words[i / kRun])[i % kRun]);
    }
  }

  template <int kItems>
  static FOOTHILL_DEVICE void Write(const ScalarPack<Real> (&items)[kItems], const Strip& strip) {
    std::byte* at = strip.start;
    FOOTHILL_UNROLL for (int i = 0; i < kItems; i += kRun, at = Next(at, strip)) {
      if (i >= strip.count) break;
      Run run;
      FOOTHILL_UNROLL for (int j = 0; j < kRun; ++j) run[j] = Narrow<T>(items[i + j]);
      if (kRun == 1 || strip.aligned) {
        Store(run, at);
      } else {
        FOOTHILL_UNROLL for (int j = 0; j < kRun; ++j) Store(run[j], at + j * sizeof(T));
      }
    }
  }

 private:
  // Left alone, nvcc derives each address afresh from the indices, in a dozen instructions.
  static FOOTHILL_DEVICE std::byte* Next(std::byte* at, const Strip& strip) {
    at += strip.pitch;
#ifdef __CUDA_ARCH__
    asm("" : "+l"(at));
    __builtin_assume(__isGlobal(at));
#endif
    return at;
  }
};

// Dense rows of one dtype.
template <class T>
using Chunks = Runs<T, kChunkSize<T>>;

// Any strides, and any dtypes that are computed in R.
template <class R>
struct Elements {
  using Real = R;
  static constexpr int kWidth = 1;
  static constexpr math::Precision kPrecision = math::Precision::kFull;

  template <int kItems>
  static FOOTHILL_DEVICE void Read(const Strip& strip, ScalarPack<Real> fill,
                                   ScalarPack<Real> (&items)[kItems]) {
    WithFloatType<Real>(
        strip.dtype, [&](auto type) { Runs<decltype(type), 1, Real>::Read(strip, fill, items); });
  }

  template <int kItems>
  static FOOTHILL_DEVICE void Write(const ScalarPack<Real> (&items)[kItems], const Strip& strip) {
    WithFloatType<Real>(strip.dtype,
                        [&](auto type) { Runs<decltype(type), 1, Real>::Write(items, strip); });
  }
};

}  // namespace foothill::cuda
