#include "pooling/windows.h"

#include <algorithm>
#include <array>

namespace foothill::test {

Windows::Windows(Call& c, Kind its_kind, int its_axes)
    : kind(its_kind), axes(its_axes), ceil_mode(c.Chance(0.5)) {
  // The second large call has rows of several bands, and the third a very large plane.
  const std::array<Shape, 3> flat = {{{5, 120, 131}, {1, 7, 9001}, {1, 370, 361}}};
  const std::array<Shape, 3> deep = {{{2, 7, 30, 61}, {1, 3, 4, 4401}, {1, 30, 70, 65}}};
  input = c.large() ? (axes == 2 ? flat : deep)[c.round()] : c.FilledShape(axes + 1, axes + 2);
  if (!c.large() && c.round() % 8 == 5) {  // many small planes
    input = {c.Between(32, 140)};
    for (int i = 0; i < axes; ++i) input.push_back(c.Between(1, axes == 2 ? 8 : 4));
  }
  if (!c.large() && c.round() % 16 == 3) {  // tall and narrow ones
    input = Shape(axes + 1, 2);
    input[axes - 1] = c.Between(130, 300);
  }
  if (!c.large() && c.Chance(0.05) && c.round() > 6) input[0] = 0;
  output = input;
  const bool square = c.Chance(0.3);
  const bool whole = !c.large() && c.Chance(0.15);
  if (axes == 2) spans_.push_back({{{0}, 1}});
  for (size_t axis = input.size() - axes; axis < input.size(); ++axis) {
    spans_.push_back(kind == kAdaptive ? DrawAdaptive(c, input[axis])
                                       : DrawSliding(c, input[axis], square, whole));
    output[axis] = std::ssize(spans_.back());
  }
  plane_size_ = Count(PlaneOf(input));
  per_plane_ = Count(PlaneOf(output));
}

std::vector<Windows::Span> Windows::DrawSliding(Call& c, int64_t& size, bool square, bool whole) {
  const auto draw = [&](Shape& list, int64_t value) {
    return list.emplace_back(square && !list.empty() ? list[0] : value);
  };
  const int64_t most = c.Chance(0.9) || c.large() ? 6 - axes : axes == 2 ? 20 : 5;
  const int64_t taps = draw(kernel, c.Between(c.large() ? 2 : 1, most));
  const int64_t large_step = kind == kDense ? 2 - c.round() : c.round() + 1;
  const int64_t step =
      draw(stride, c.large() ? large_step : c.Pick<int64_t>({1, 1, 2, 2, 3, 17, taps}));
  const int64_t margin = draw(padding, whole ? 0 : c.Between(0, taps / 2));
  const int64_t gap = draw(dilation, kind == kDilated ? c.Pick({1, 1, 2, 3}) : 1);
  const int64_t reach = (taps - 1) * gap + 1;
  size = whole ? reach : std::max(size, reach - 2 * margin);
  // A window counts if it ends within the padding or, in ceil mode, if it starts before the end of
  // the data and the one before it left something.
  const int64_t end = size + margin;
  std::vector<Span> spans;
  for (int64_t start = -margin;
       start + reach <= end || (ceil_mode && start < size && start - step + reach < end);
       start += step) {
    Span& span = spans.emplace_back();
    for (int64_t i = start; i < std::min(start + reach, end); i += gap, ++span.padded) {
      if (i >= 0 && i < size) span.indices.push_back(i);
    }
  }
  return spans;
}

std::vector<Windows::Span> Windows::DrawAdaptive(Call& c, int64_t size) {
  const int64_t any = c.large() ? size * c.Between(50, 95) / 100 : c.Between(1, size + 3);
  const bool is_empty = c.round() > 6 && c.Chance(0.02);
  const int64_t count = is_empty ? 0 : c.large() || c.Chance(0.6) ? any : c.Between(1, 4);
  std::vector<Span> spans(count);
  for (int64_t window = 0; window < count; ++window) {
    Span& span = spans[window];
    for (int64_t i = window * size / count; i * count < (window + 1) * size; ++i, ++span.padded) {
      span.indices.push_back(i);
    }
  }
  return spans;
}

Argument& Windows::Declare(Call& c, const char* name, const Shape& values, const Shape& usual) {
  const bool alike = std::ranges::count(values, values[0]) == std::ssize(values);
  Shape told = alike && c.Chance(0.5) ? Shape{values[0]} : values;
  if (values == usual && c.Chance(0.5)) told.clear();
  Shape huge = values;
  huge.back() = int64_t{1} << 40;
  return c.Integers(name, told).RefusesShapes({{-1}, Shape(5 - values.size(), 1), huge});
}

void Windows::DeclareArrays(Call& c) const {
  if (kind == kAdaptive) return;
  Declare(c, "kernelSize", kernel, {});
  Declare(c, "stride", stride, kernel);
  Declare(c, "padding", padding, Shape(axes, 0));
  if (kind == kDilated) Declare(c, "dilation", dilation, Shape(axes, 1));
  c.Value("ceilMode", ceil_mode);
}

void Windows::DeclareCounts(Call& c) const {
  if (kind != kAdaptive) return;
  c.Integers("outputSize", PlaneOf(output))
      .RefusesShapes({{1}, Shape(axes, -1), Shape(axes, INT64_MAX)});
}

Argument& Windows::Planes(Call& c, aclDataType dtype, const Distribution& data) const {
  Shape hollow(axes + 1, 9);
  hollow[1] = 0;
  return c.In("self", dtype, input, data)
      .ChannelsFirst()
      .RefusesShapes({Shape(axes, 9), Shape(axes + 3, 9), hollow});
}

void Windows::ForEach(const Visitor& visit) const {
  const int64_t height = input.end()[-2], width = input.back();
  Shape positions;
  for (int64_t number = 0, count = Count(output); number < count; ++number) {
    const int64_t row = number / std::ssize(spans_[2]);
    const Span& across = spans_[2][number % spans_[2].size()];
    const Span& down = spans_[1][row % spans_[1].size()];
    const Span& deep = spans_[0][row / spans_[1].size() % spans_[0].size()];
    positions.clear();
    for (const int64_t z : deep.indices) {
      for (const int64_t y : down.indices) {
        for (const int64_t x : across.indices) positions.push_back((z * height + y) * width + x);
      }
    }
    visit(number, positions, deep.padded * down.padded * across.padded);
  }
}

}  // namespace foothill::test
