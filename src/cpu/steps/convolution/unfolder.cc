#include "cpu/steps/convolution/unfolder.h"

namespace foothill::cpu::matmul {

Unfolder::Unfolder(const Kernels& kernels, const View& x, DType compute_type, Arena& arena)
    : reader_(kernels, x.dtype, compute_type, arena),
      copy_(kernels.copy(SizeOf(compute_type))),
      size_(SizeOf(compute_type)),
      channel_stride_(x.strides[2] * SizeOf(x.dtype)) {}

void Unfolder::Unfold(const Phase& phase, Range positions, Range channels, Range taps,
                      Rows rows) const {
  const int64_t stride = phase.step[2] < phase.x.sizes[2] ? phase.step[2] * phase.x.strides[2] : 0;
  const Point first_tap = PointAt(phase.taps.sizes, taps.first);
  uint64_t zero = 0;
  phase.ForEachLine(positions, [&](const Point& output, Range run) {
    Tile to = {rows.data + run.first * size_, channels.count, run.count, taps.count * rows.pitch,
               size_};
    Point tap = first_tap;
    for (int64_t i = 0; i < taps.count;
         ++i, Advance(phase.taps.sizes, tap), to.data += rows.pitch) {
      Point input = phase.InputOf(output, tap);
      const Range inside = phase.Inside(input, run.count, phase.step[2]);
      const int64_t end = inside.first + inside.count;
      for (const Range outside : {Range{0, inside.first}, Range{end, run.count - end}}) {
        if (outside.count == 0) continue;
        copy_({reinterpret_cast<std::byte*>(&zero), channels.count, outside.count, 0, 0},
              ColumnsOf(to, outside));
      }
      if (inside.count == 0) continue;
      input[2] += inside.first * phase.step[2];
      const Tile line = {phase.x.data + phase.x.OffsetOf(input), 0, inside.count, channel_stride_,
                         stride};
      reader_.Pack(RowsOf(line, channels), {to.data + inside.first * size_, to.row_stride});
    }
  });
}

}  // namespace foothill::cpu::matmul
