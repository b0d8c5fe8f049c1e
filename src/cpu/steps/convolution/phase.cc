#include "cpu/steps/convolution/phase.h"

#include <numeric>

namespace foothill::cpu::matmul {
namespace {

constexpr int kAxes = Convolution::kAxes;
constexpr int kFirstAxis = 3;  // of the spatial ones, in every operand

}  // namespace

Lattice::Lattice(const Job& job, const View& view, const Point& leading)
    : data(job.launch.Address(view)) {
  const int64_t size = SizeOf(view.dtype);
  for (int axis = 0; axis < kAxes; ++axis) {
    data += leading[axis] * view.strides[axis] * size;
    sizes[axis] = view.shape[kFirstAxis + axis];
    strides[axis] = view.strides[kFirstAxis + axis] * size;
  }
}

void Lattice::Keep(int axis, int64_t first, int64_t step) {
  sizes[axis] = first < sizes[axis] ? DivideUp(sizes[axis] - first, step) : 0;
  if (sizes[axis] > 0) data += first * strides[axis];
  strides[axis] *= sizes[axis] > 1 ? step : 0;
}

std::optional<int64_t> Lattice::FlatStride() const {
  int64_t stride = 0;
  int64_t count = 1;
  for (int axis = kAxes - 1; axis >= 0; --axis) {
    if (count == 1) stride = strides[axis];
    if (sizes[axis] > 1 && strides[axis] != stride * count) return {};
    count *= sizes[axis];
  }
  return stride;
}

Phases::Phases(const Step& step, const Convolution& kind) {
  for (int axis = 0; axis < kAxes; ++axis) {
    const int64_t size = step.outputs[0].shape[kFirstAxis + axis];
    if (kind.transposed) counts[axis] = std::min<int64_t>(kind.stride[axis], size);
    positions *= DivideUp(size, counts[axis]);
  }
}

Phase::Phase(const Job& job, const Convolution& kind, const Point& image_group_channel,
             const Point& residues, bool joins_axes)
    : Phase(kind, {job, job.step.inputs[0], {image_group_channel[0], image_group_channel[1], 0}},
            {job, job.step.inputs[1], {image_group_channel[1], image_group_channel[2], 0}},
            {job, job.step.outputs[0], image_group_channel}, residues, joins_axes) {}

Phase::Phase(const Convolution& kind, const Lattice& input, const Lattice& weight,
             const Lattice& output, const Point& residues, bool joins_axes)
    : x(input), taps(weight), y(output) {
  for (int axis = 0; axis < kAxes; ++axis) {
    const int64_t stride = kind.stride[axis];
    const int64_t dilation = kind.dilation[axis];
    if (!kind.transposed) {
      start[axis] = -kind.padding[axis];
      step[axis] = stride;
      reach[axis] = dilation;
      continue;
    }
    const int64_t common = std::gcd(stride, dilation);
    const int64_t shifted = residues[axis] + kind.padding[axis];
    int64_t tap = 0;
    while (tap < taps.sizes[axis] && (shifted - tap * dilation) % stride != 0) ++tap;
    taps.Keep(axis, tap, stride / common);
    y.Keep(axis, residues[axis], stride);
    start[axis] = (shifted - tap * dilation) / stride;
    step[axis] = 1;
    reach[axis] = -dilation / common;
  }
  if (joins_axes) JoinPointwiseAxes();
}

void Phase::JoinPointwiseAxes() {
  if (Volume(taps.sizes) != 1 || start != Point{} || step != Point{1, 1, 1} || x.sizes != y.sizes)
    return;
  const std::optional<int64_t> x_stride = x.FlatStride();
  const std::optional<int64_t> y_stride = y.FlatStride();
  if (!x_stride || !y_stride) return;
  x.sizes = y.sizes = {1, 1, Volume(y.sizes)};
  x.strides = {0, 0, *x_stride};
  y.strides = {0, 0, *y_stride};
}

int64_t Phase::DropPaddingTaps(const Point& output, int64_t count) {
  for (int axis = 0; axis < kAxes; ++axis) {
    // Tap t reads the input at `place` less t gaps. Those from `first` to before `end` are inside.
    const int64_t place = start[axis] + output[axis];
    const int64_t gap = -reach[axis];
    const int64_t all = taps.sizes[axis];
    const auto taps_from = [&](int64_t input) {
      return place < input ? 0 : std::min((place - input) / gap + 1, all);
    };
    const int64_t first = taps_from(x.sizes[axis]);
    const int64_t end = taps_from(0);
    if (axis == kAxes - 1) {
      if (end < all) count = std::min(count, end * gap - place);
      if (first < all) count = std::min(count, x.sizes[axis] + first * gap - place);
    }
    taps.sizes[axis] = end;
    taps.Keep(axis, first, 1);
    start[axis] -= first * gap;
  }
  return count;
}

Range Phase::Inside(const Point& point, int64_t count, int64_t spacing) const {
  if (point[0] < 0 || point[0] >= x.sizes[0] || point[1] < 0 || point[1] >= x.sizes[1]) return {};
  const int64_t first = CountBefore(0, point[2], spacing, count);
  return {first, CountBefore(x.sizes[2], point[2], spacing, count) - first};
}

Range TermsOfRange(const Step& step, int64_t range) {
  const Shape& gradient = step.inputs[1].shape;
  const int64_t ranges = step.outputs[0].shape[0];
  const int64_t terms = gradient.Count() / gradient[2];
  const int64_t first = range * (terms / ranges);
  return {first, range + 1 == ranges ? terms - first : terms / ranges};
}

}  // namespace foothill::cpu::matmul
