#pragma once

#include <cstdint>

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

}  // namespace matmul

struct ConvolutionKernels {
  void (*filter)(const matmul::Filtering& work);
  // The gradient of the weights, where `weights` holds that of each position and `from` is unused:
  // to[t] += the sum over i of weights[i] x[i step + t reach].
  void (*add_to_taps)(const matmul::Filtering& work);
};

}  // namespace foothill::cpu
