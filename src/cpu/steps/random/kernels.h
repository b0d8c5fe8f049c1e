#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "cpu/tile.h"
#include "math/philox.h"
#include "plan/steps/random.h"

namespace foothill::cpu {

// Turns `count` Philox blocks, of successive threads, into numbers. outputs[i] gets word i of each
// block, and has room for `count` rounded up to kGridStep. Only the first `words` are needed.
struct GridBlock {
  uint64_t counter = 0;
  uint32_t first_thread = 0;
  int64_t count = 0;
  int words = 0;
  std::array<std::byte*, 4> outputs{};
  bool bypass_cache = false;
};
inline constexpr int64_t kGridStep = 64;
using GridKernel = void (*)(uint64_t seed, const distributions::GridExponential& exponential,
                            const GridBlock& block);

// `count` elements from a keyed stream, from number `first` on, which is a multiple of kKeyedStep.
struct KeyedRun {
  math::StreamKey key;
  int64_t first = 0;
  int64_t count = 0;
  DType dtype = DType::kFloat;  // FLOAT or DOUBLE, but INT64 for integers and UINT8 for bits
  std::byte* output = nullptr;
};
inline constexpr int64_t kKeyedStep = 128;

inline constexpr int64_t kWeightSegment = 64;

struct RandomKernels {
  GridKernel (*grid)(DType dtype);
  void (*uniform)(const distributions::Uniform& uniform, const KeyedRun& run);
  void (*normal)(const distributions::Normal& normal, const KeyedRun& run);
  void (*integers)(const distributions::Integers& integers, const KeyedRun& run);
  void (*bits)(const distributions::PackedBits& bits, const KeyedRun& run);
  // Sums weight times scale over each kWeightSegment of `count` weights, in the same order on every
  // instruction set. A negative weight makes its sum NaN.
  void (*sum_segments)(const double* weights, int64_t count, double scale, double* sums);
  // The block is one row. Its inputs are the elements, and their bits as in ApplyMask.
  void (*apply_mask)(DType dtype, double scale, const Block& block);
};

}  // namespace foothill::cpu
