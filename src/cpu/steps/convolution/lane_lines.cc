#include "cpu/steps/convolution/lane_lines.h"

#include <algorithm>
#include <cstdlib>

namespace foothill::cpu::matmul {

bool LaneLines::Suit(const Shape& filters, const Convolution& kind) {
  return kind.compute_type == DType::kFloat && filters[0] >= 4 && filters[1] <= 4 &&
         filters[2] == 1 && filters[3] * filters[4] * filters[5] <= kMaxTaps &&
         (filters[5] - 1) * kind.dilation[2] < kMaxSpan / 2;
}

LaneLines::LaneLines(const Kernels& kernels, DType dtype, int64_t group_stride, Arena& arena)
    : reader_(kernels, dtype, DType::kFloat, arena), group_stride_(group_stride * SizeOf(dtype)) {
  for (Line& line : lines_) line.data = Take(arena, kMaxSpan);
}

void LaneLines::Forget() {
  for (Line& line : lines_) line.span = 0;
}

int64_t LaneLines::WindowOf(const Phase& phase) {
  return std::max<int64_t>(phase.taps.sizes[2] - 1, 0) * std::abs(phase.reach[2]) + 1;
}

const float* LaneLines::Read(const Phase& phase, const Point& output, int64_t count,
                             const Point& tap, int64_t groups) {
  const int64_t window = WindowOf(phase);
  const int64_t span = (count - 1) * phase.step[2] + window;
  const int64_t back = phase.reach[2] < 0 ? window - 1 : 0;
  Point first = phase.InputOf(output, tap);
  first[2] -= back;
  Line& line = lines_[first[1] & (kKeptLines - 1)];
  const float* const result = line.data + back * kLanes;
  if (line.span == span && line.first == first) return result;
  line = {first, span, line.data};
  const Range inside = phase.Inside(first, span, 1);
  const int64_t kept = groups == kLanes ? inside.first + inside.count : inside.first;
  std::fill_n(line.data, inside.first * kLanes, 0.0F);
  std::fill_n(line.data + kept * kLanes, (span - kept) * kLanes, 0.0F);
  if (inside.count == 0) return result;
  reader_.Pack({phase.x.data + phase.x.OffsetOf({first[0], first[1], first[2] + inside.first}),
                inside.count, groups, phase.x.strides[2], group_stride_},
               RowsAt(line.data + inside.first * kLanes));
  return result;
}

}  // namespace foothill::cpu::matmul
