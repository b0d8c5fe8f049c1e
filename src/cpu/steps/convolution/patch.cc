#include "cpu/steps/convolution/patch.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <numeric>

#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/matmul/kernels.h"

namespace foothill::cpu::matmul {
namespace {

std::span<int32_t> TakeOffsets(Arena& arena, int64_t count) {
  return {reinterpret_cast<int32_t*>(arena.Take((count + IndirectProduct::kRows) * 4)), size_t{0}};
}

// Lists the offsets of a grid of points in row-major order.
void ListOffsets(int64_t first, const Place& sizes, const Place& strides,
                 std::span<int32_t>& list) {
  int32_t* to = list.data();
  for (int64_t i = 0; i < sizes[0]; ++i) {
    for (int64_t j = 0; j < sizes[1]; ++j) {
      for (int64_t k = 0; k < sizes[2]; ++k) {
        const int64_t line = first + i * strides[0] + j * strides[1] + k * strides[2];
        for (int64_t l = 0; l < sizes[3]; ++l) *to++ = static_cast<int32_t>(line + l * strides[3]);
      }
    }
  }
  list = {list.data(), to};
  std::fill_n(to, IndirectProduct::kRows, list[0]);
}

}  // namespace

Boxes::Boxes(const Place& whole, int64_t most) : whole_(whole) {
  for (int axis = Convolution::kAxes; axis >= 0; --axis) {
    largest_[axis] = std::min(EvenSize(whole[axis], most, 1), whole[axis]);
    counts_[axis] = DivideUp(whole[axis], largest_[axis]);
    most = counts_[axis] == 1 ? most / whole[axis] : 1;
  }
}

Box Boxes::operator[](int64_t number) const {
  Box box{};
  for (int axis = Convolution::kAxes; axis >= 0; number /= counts_[axis--]) {
    const Range range = BlockOf(whole_[axis], largest_[axis], number % counts_[axis]);
    box.first[axis] = range.first;
    box.sizes[axis] = range.count;
  }
  return box;
}

int64_t Boxes::NumberAt(int64_t output) const {
  int64_t number = 0;
  int64_t inner = 1;
  for (int axis = Convolution::kAxes; axis >= 0; output /= whole_[axis--]) {
    number += output % whole_[axis] / largest_[axis] * inner;
    inner *= counts_[axis];
  }
  return number;
}

int64_t Boxes::StartOf(const Box& box) const {
  int64_t output = 0;
  for (size_t axis = 0; axis < whole_.size(); ++axis)
    output = output * whole_[axis] + box.first[axis];
  return output;
}

int64_t InputPatch::MostTaps(const Shape& filters, const Convolution& kind) {
  int64_t taps = 1;
  for (int axis = 0; axis < Convolution::kAxes; ++axis) {
    const int64_t stride = kind.transposed ? kind.stride[axis] : 1;
    taps *= DivideUp(filters[3 + axis], stride / std::gcd(stride, kind.dilation[axis]));
  }
  return taps;
}

int64_t InputPatch::FitOutputs(const Shape& filters, const Convolution& kind, const Place& whole,
                               int64_t channels, int64_t most) {
  constexpr int64_t kFewOutputs = 48;
  for (; most >= kFewOutputs; most = most * 3 / 4) {
    const Place box = Boxes(whole, most).largest();
    auto inputs = static_cast<double>(box[0]);
    for (int axis = 0; axis < Convolution::kAxes; ++axis) {
      const auto gaps = static_cast<double>(filters[3 + axis] - 1);
      const double step = kind.transposed || gaps == 0 ? 1 : kind.stride[axis];
      const double window = gaps * kind.dilation[axis] / (kind.transposed ? kind.stride[axis] : 1);
      inputs *= static_cast<double>(box[1 + axis] - 1) * step + std::floor(window) + 1;
    }
    if (inputs > static_cast<double>(2 * Volume(box) * MostTaps(filters, kind))) break;
    // Each channel may be spread by two cache lines.
    if ((inputs * SizeOf(kind.compute_type) + 128) * static_cast<double>(channels) <= kMostBytes)
      return most;
  }
  return 0;
}

InputPatch::InputPatch(const Kernels& kernels, const View& x, DType compute_type,
                       const Pairing& pairing, Arena& arena)
    : reader_(kernels, x, compute_type, pairing, arena),
      x_(x),
      size_(SizeOf(compute_type)),
      data_(arena.Take(kMostBytes)),
      outputs_(TakeOffsets(arena, kMostOutputs)),
      terms_(TakeOffsets(arena, kMostTerms)) {}

void InputPatch::Frame(const Phase& phase, const Box& box, int64_t channels) {
  const int64_t stored = SizeOf(x_.dtype);
  std::array<int64_t, kAxes> spans = {channels, box.sizes[0]};
  axes_[kChannels] = {channels, x_.strides[2] * stored};
  axes_[1] = {box.sizes[0], x_.strides[0] * stored};
  int64_t from = box.first[0] * axes_[1].from_stride;
  Point steps{};
  Point backs{};    // from the first tap to the start of the patch
  Point margins{};  // of padding before the first input
  bool has_padding = false;
  bool has_inputs = true;
  for (int i = 0; i < Convolution::kAxes; ++i) {
    // A single tap needs none of the inputs between two outputs.
    const int64_t spacing = phase.taps.sizes[i] == 1 ? phase.step[i] : 1;
    const int64_t window = (phase.taps.sizes[i] - 1) * phase.reach[i];
    steps[i] = phase.step[i] / spacing;
    backs[i] = std::max<int64_t>(-window, 0);
    const int64_t span = spans[2 + i] = (box.sizes[1 + i] - 1) * steps[i] + std::abs(window) + 1;
    const int64_t first = phase.start[i] + box.first[1 + i] * phase.step[i] - backs[i];
    margins[i] = CountBefore(0, first, spacing, span);
    const int64_t count = CountBefore(phase.x.sizes[i], first, spacing, span) - margins[i];
    axes_[2 + i] = {count, count > 1 ? spacing * phase.x.strides[i] : 0};
    if (count > 0) from += (first + margins[i] * spacing) * phase.x.strides[i];
    has_padding |= count < span;
    has_inputs &= count > 0;
  }

  constexpr int64_t kShortLine = 4;
  const Axis& line = axes_[kAxes - 1];
  const bool channels_last = line.from_stride != stored && axes_[kChannels].from_stride == stored;
  inner_ = line.size < kShortLine || channels_last ? kChannels : kAxes - 1;
  int64_t bytes = inner_ == kChannels ? channels * size_ : size_;
  for (int axis = kAxes - 1; axis > kChannels; bytes *= spans[axis--])
    axes_[axis].to_stride = bytes;
  axes_[kChannels].to_stride = inner_ == kChannels ? size_ : SpreadPitch(bytes);
  if (inner_ != kChannels) bytes = channels * SpreadPitch(bytes);
  if (has_padding) std::memset(data_, 0, bytes);

  Place output_strides = {axes_[1].to_stride};
  Place term_strides = {axes_[kChannels].to_stride};
  int64_t first_term = 0;
  to_ = data_;
  for (int i = 0; i < Convolution::kAxes; ++i) {
    const int64_t stride = axes_[2 + i].to_stride;
    output_strides[1 + i] = steps[i] * stride;
    term_strides[1 + i] = phase.reach[i] * stride;
    first_term += backs[i] * stride;
    if (has_inputs) to_ += margins[i] * stride;
  }
  from_ = has_inputs ? phase.x.data + from : nullptr;
  const Point& taps = phase.taps.sizes;
  taps_ = Volume(taps);
  ListOffsets(0, box.sizes, output_strides, outputs_);
  ListOffsets(first_term, {channels, taps[0], taps[1], taps[2]}, term_strides, terms_);
}

void InputPatch::Load(Range channels) const {
  if (from_ == nullptr) return;
  // A tile has the dense axis and the longest of the others.
  std::array<Axis, kAxes> axes = axes_;
  axes[kChannels].size = channels.count;
  std::swap(axes[inner_], axes[4]);
  std::iter_swap(std::ranges::max_element(axes.begin(), axes.begin() + 4, {}, &Axis::size),
                 axes.begin() + 3);
  std::byte* const from = from_ + channels.first * axes_[kChannels].from_stride;
  const Point sizes = {axes[0].size, axes[1].size, axes[2].size};
  Point point{};
  for (int64_t left = Volume(sizes); left > 0; --left, Advance(sizes, point)) {
    Tile tile = {from, axes[3].size, axes[4].size, axes[3].from_stride, axes[4].from_stride};
    Rows to = {to_, axes[3].to_stride};
    for (int i = 0; i < 3; ++i) {
      tile.data += point[i] * axes[i].from_stride;
      to.data += point[i] * axes[i].to_stride;
    }
    reader_.Pack(tile, to);
  }
}

Panels::Panels(const Kernels& kernels, const View& factor, DType compute_type,
               const Pairing& pairing, Arena& arena)
    : reader_(kernels, factor, compute_type, pairing, arena),
      size_(SizeOf(compute_type)),
      panel_bytes_(kernels.matmul.panel_bytes),
      data_(arena.Take(kMostRows * kMostRowBytes)) {}

void Panels::Resize(int64_t rows, int64_t columns) {
  rows_ = rows;
  // Subnormal leftovers in the spare lanes would slow the product.
  const int64_t spare = columns * size_ % panel_bytes_;
  if (spare != 0) std::memset(data_ + (columns * size_ - spare) * rows, 0, panel_bytes_ * rows);
}

void Panels::Pack(const Tile& from, int64_t first, int64_t step) const {
  ForEachBlock(from.columns, panel_bytes_ / size_, [&](Range panel) {
    reader_.Pack(ColumnsOf(from, panel),
                 {data_ + panel.first * size_ * rows_ + first * panel_bytes_, step * panel_bytes_});
  });
}

}  // namespace foothill::cpu::matmul
