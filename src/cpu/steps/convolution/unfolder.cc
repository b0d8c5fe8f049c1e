#include "cpu/steps/convolution/unfolder.h"

#include <algorithm>

namespace foothill::cpu::matmul {

Unfolder::Unfolder(const Kernels& kernels, const View& x, DType compute_type, Arena& arena)
    : reader_(kernels, x.dtype, compute_type, arena),
      copy_(kernels.copy(SizeOf(compute_type))),
      converts_(x.dtype != compute_type),
      size_(SizeOf(compute_type)),
      channel_stride_(x.strides[2] * SizeOf(x.dtype)) {}

void Unfolder::Unfold(const Phase& phase, Range positions, Range channels, Range taps,
                      Rows rows) const {
  const bool by_planes = phase.step[1] == 1 && phase.step[2] == 1 &&
                         phase.x.sizes[2] == phase.y.sizes[2] && phase.x.HasFlatPlanes();
  const int64_t length = phase.y.sizes[2] * (by_planes ? phase.y.sizes[1] : 1);
  const Point first_tap = PointAt(phase.taps.sizes, taps.first);
  phase.ForEachRun(positions, length, [&](const Point& output, Range run) {
    Tile to = {rows.data + run.first * size_, channels.count, run.count, taps.count * rows.pitch,
               size_};
    Point tap = first_tap;
    for (int64_t i = 0; i < taps.count;
         ++i, Advance(phase.taps.sizes, tap), to.data += rows.pitch) {
      by_planes ? FillPlane(phase, output, tap, channels, to)
                : FillLine(phase, output, tap, channels, to);
    }
  });
}

void Unfolder::FillLine(const Phase& phase, const Point& output, const Point& tap, Range channels,
                        const Tile& to) const {
  Point input = phase.InputOf(output, tap);
  const Range inside = phase.Inside(input, to.columns, phase.step[2]);
  const int64_t end = inside.first + inside.count;
  Clear(to, 0, inside.first);
  Clear(to, end, to.columns);
  if (inside.count == 0) return;
  input[2] += inside.first * phase.step[2];
  const int64_t stride = phase.step[2] < phase.x.sizes[2] ? phase.step[2] * phase.x.strides[2] : 0;
  Read(phase.x.data + phase.x.OffsetOf(input), stride, channels, to, inside.first, end);
}

// Input and output have one width here, so a tap shifts the whole plane. It is read in one run, and
// what has wrapped around from a neighbouring line is then cleared.
void Unfolder::FillPlane(const Phase& phase, const Point& output, const Point& tap, Range channels,
                         const Tile& to) const {
  const int64_t width = phase.y.sizes[2];
  const Point shift = phase.InputOf({output[0], 0, 0}, tap);
  const int64_t top = std::max<int64_t>(-shift[1], 0);
  const int64_t bottom = std::min(phase.y.sizes[1], phase.x.sizes[1] - shift[1]);
  const int64_t left = std::max<int64_t>(-shift[2], 0);
  const int64_t right = std::min(width, width - shift[2]);
  if (shift[0] < 0 || shift[0] >= phase.x.sizes[0] || top >= bottom || left >= right) {
    return Clear(to, 0, to.columns);
  }
  const int64_t first = output[1] * width + output[2];
  const int64_t begin = std::clamp<int64_t>(top * width + left - first, 0, to.columns);
  const int64_t end = std::clamp((bottom - 1) * width + right - first, begin, to.columns);
  Clear(to, 0, begin);
  Clear(to, end, to.columns);
  if (begin == end) return;
  const Point input = {shift[0], shift[1], shift[2] + first + begin};
  Read(phase.x.data + phase.x.OffsetOf(input), phase.x.strides[2], channels, to, begin, end);
  const int64_t gap = width - (right - left);
  for (int64_t at = right - width - output[2]; at < end && gap > 0; at += width) {
    Clear(to, std::max(at, begin), std::min(at + gap, end));
  }
}

void Unfolder::Clear(const Tile& to, int64_t begin, int64_t end) const {
  if (begin >= end) return;
  uint64_t zero = 0;
  copy_({reinterpret_cast<std::byte*>(&zero), to.rows, end - begin, 0, 0},
        ColumnsOf(to, {begin, end - begin}));
}

void Unfolder::Read(std::byte* first, int64_t stride, Range channels, const Tile& to, int64_t begin,
                    int64_t end) const {
  const Tile from = RowsOf({first, 0, end - begin, channel_stride_, stride}, channels);
  if (!converts_) return copy_(from, ColumnsOf(to, {begin, end - begin}));
  reader_.Pack(from, {to.data + begin * size_, to.row_stride});
}

}  // namespace foothill::cpu::matmul
