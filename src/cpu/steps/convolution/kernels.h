#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/dtype.h"
#include "cpu/tile.h"

namespace foothill::cpu {

namespace matmul {

// Correlates lines of FLOAT in which each position has kChannels elements, channel by channel:
// to[i] = from[i] + the sum over t of weights[t] x[i step + t reach].
struct Filtering {
  static constexpr int64_t kChannels = 32;

  int64_t count = 0;
  int64_t taps = 0;
  int64_t step = 0;
  int64_t reach = 0;
  const float* x = nullptr;
  const float* weights = nullptr;
  const float* from = nullptr;  // `to`, or else one position that stands for all
  float* to = nullptr;
};

// c = a b, or c += a b, where element (i, k) of a lies rows[i] + terms[k] bytes from `a`, and b is
// cut into panels. It computes whole tiles, so `rows` and c need room for a multiple of kRows rows,
// and b and c for whole vectors.
struct IndirectProduct {
  static constexpr int64_t kRows = 6;

  const std::byte* a = nullptr;
  std::span<const int32_t> rows;
  std::span<const int32_t> terms;
  const std::byte* b = nullptr;
  int64_t row_bytes = 0;  // of b and c
  Rows c;
  bool adds = false;
  bool has_pairs = false;  // of BFLOAT16 in a and b, in place of FLOAT; see MatmulKernels::pairs
};

}  // namespace matmul

struct ConvolutionKernels {
  void (*multiply)(const matmul::IndirectProduct& work, DType dtype);
  void (*filter)(const matmul::Filtering& work);
  // The gradient of the weights, where `weights` holds that of each position and `from` is unused:
  // to[t] += the sum over i of weights[i] x[i step + t reach].
  void (*add_to_taps)(const matmul::Filtering& work);
};

}  // namespace foothill::cpu
