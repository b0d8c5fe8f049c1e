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
  // These fill one tap's tile, which has a row for each channel and a column for each position from
  // `output` on. The positions lie in one line, or in one plane.
  void FillLine(const Phase& phase, const Point& output, const Point& tap, Range channels,
                const Tile& to) const;
  void FillPlane(const Phase& phase, const Point& output, const Point& tap, Range channels,
                 const Tile& to) const;

  // These write the columns [begin, end) of the tile.
  void Clear(const Tile& to, int64_t begin, int64_t end) const;
  void Read(std::byte* first, int64_t stride, Range channels, const Tile& to, int64_t begin,
            int64_t end) const;

  Reader reader_;
  CopyKernel copy_;
  bool converts_;
  int64_t size_;  // of the computed type
  int64_t channel_stride_;
};

}  // namespace foothill::cpu::matmul
