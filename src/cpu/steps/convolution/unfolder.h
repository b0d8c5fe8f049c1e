#pragma once

#include <cstdint>

#include "cpu/steps/convolution/phase.h"
#include "cpu/steps/matmul/staging.h"

namespace foothill::cpu::matmul {

// One thread's means to gather the inputs that some positions of a convolution see.
class Unfolder {
 public:
  // The channels of `x` are its third axis.
  Unfolder(const Kernels& kernels, const View& x, DType compute_type, Arena& arena);

  // Writes a row for each channel and tap, and a column for each position. Padding gives zeros.
  void Unfold(const Phase& phase, Range positions, Range channels, Range taps, Rows rows) const;

 private:
  Reader reader_;
  CopyKernel copy_;
  int64_t size_;  // of the computed type
  int64_t channel_stride_;
};

}  // namespace foothill::cpu::matmul
