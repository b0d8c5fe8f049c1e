#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_avgpool2d.h"
#include "aclnnop/aclnn_max_pool.h"
#include "aclnnop/aclnn_max_pool2d_with_indices.h"
#include "aclnnop/aclnn_max_pool2d_with_indices_backward.h"
#include "harness/call.h"
#include "harness/extremes.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// Each array is (height, width).
struct Windows {
  Shape input, output, kernel, stride, padding, dilation;
  bool ceil_mode;

  Windows(Call& c, bool dilates) : ceil_mode(c.Chance(0.5)) {
    // The second large call has rows of several bands, and the third a very large plane.
    input = !c.large()       ? c.FilledShape(3, 4)
            : c.round() == 0 ? Shape{5, 120, 131}
            : c.round() == 1 ? Shape{1, 7, 9001}
                             : Shape{1, 370, 361};
    if (!c.large() && c.Chance(0.05) && c.round() > 6) input[0] = 0;
    output = input;
    const bool square = c.Chance(0.3);
    const bool whole = !c.large() && c.Chance(0.15);
    for (size_t side = 0; side < 2; ++side) {
      const auto draw = [&](Shape& list, int64_t value) {
        list.push_back(square && side == 1 ? list[0] : value);
      };
      draw(kernel, c.Between(c.large() ? 2 : 1, c.Chance(0.9) || c.large() ? 4 : 20));
      draw(stride, c.large() ? c.round() + 1 : c.Pick<int64_t>({1, 1, 2, 2, 3, 17, kernel[side]}));
      draw(padding, whole ? 0 : c.Between(0, kernel[side] / 2));
      draw(dilation, dilates ? c.Pick({1, 1, 2, 3}) : 1);
      const int64_t span = (kernel[side] - 1) * dilation[side] + 1;
      int64_t& size = input[input.size() - 2 + side];
      size = whole ? span : std::max(size, span - 2 * padding[side]);
      // A window counts if it ends within the padding or, in ceil mode, if it starts before the end
      // of the data and the one before it left something.
      const int64_t end = size + padding[side];
      int64_t& count = output[input.size() - 2 + side] = 0;
      for (int64_t start = -padding[side];
           start + span <= end || (ceil_mode && start < size && start - stride[side] + span < end);
           start += stride[side]) {
        ++count;
      }
    }
  }

  // Declares an array in any of its spellings. `usual` is what an empty one means.
  static Argument& Declare(Call& c, const char* name, const Shape& values, const Shape& usual) {
    Shape told = values[0] == values[1] && c.Chance(0.5) ? Shape{values[0]} : values;
    if (values == usual && c.Chance(0.5)) told.clear();
    return c.Integers(name, told).RefusesShapes({{-1}, {1, 1, 1}, {1, int64_t{1} << 40}});
  }

  int64_t PlaneSize() const { return input.end()[-2] * input.back(); }
  int64_t PerPlane() const { return output.end()[-2] * output.back(); }
  // The number in the input of an element of the plane that a window lies in.
  int64_t ElementAt(int64_t window, int64_t position) const {
    return window / PerPlane() * PlaneSize() + position;
  }

  // Calls visit(number of the window, the positions of its elements in the plane, how many it has
  // with those of the padding).
  template <class Visit>
  void ForEachWindow(const Visit& visit) const {
    const int64_t height = input.end()[-2], width = input.back();
    const int64_t rows = output.end()[-2], columns = output.back();
    Shape positions;
    for (int64_t number = 0, count = Count(output); number < count; ++number) {
      positions.clear();
      int64_t padded = 0;
      for (int64_t tap = 0; tap < kernel[0] * kernel[1]; ++tap) {
        const int64_t i =
            number / columns % rows * stride[0] - padding[0] + tap / kernel[1] * dilation[0];
        const int64_t j = number % columns * stride[1] - padding[1] + tap % kernel[1] * dilation[1];
        if (i < height + padding[0] && j < width + padding[1]) ++padded;
        if (i < 0 || j < 0 || i >= height || j >= width) continue;
        positions.push_back(i * width + j);
      }
      visit(number, positions, padded);
    }
  }

  // The same with the elements themselves.
  template <class Expect>
  void ForEach(const Argument& x, const Expect& expect) const {
    std::vector<Real> elements;
    ForEachWindow([&](int64_t number, const Shape& positions, int64_t padded) {
      elements.clear();
      for (const int64_t position : positions) elements.push_back(x[ElementAt(number, position)]);
      expect(number, elements, padded);
    });
  }

  // For each window, the position of its last NaN or else its first maximum, or -1 if it is empty.
  Shape Winners(const Argument& x) const {
    Shape winners(Count(output), -1);
    ForEachWindow([&](int64_t number, const Shape& positions, int64_t) {
      int64_t& winner = winners[number];
      for (const int64_t position : positions) {
        const Real element = x[ElementAt(number, position)];
        if (winner < 0 || std::isnan(element) || element > x[ElementAt(number, winner)]) {
          winner = position;
        }
      }
    });
    return winners;
  }

  Shape MaskShape() const {
    Shape shape = output;
    shape.end()[-2] = Count(kernel);
    shape.back() = 32 * ((PerPlane() + 15) / 16 + 1);
    return shape;
  }

  // Each plane's bytes begin with its winners, as INT32, unless the kernel has only one tap.
  std::vector<Real> MaskOf(const Shape& winners) const {
    const Shape shape = MaskShape();
    std::vector<Real> mask(Count(shape));
    for (int64_t i = 0; i < std::ssize(winners) && Count(kernel) > 1; ++i) {
      const int64_t first = i / PerPlane() * Count(kernel) * shape.back() + i % PerPlane() * 4;
      for (int byte = 0; byte < 4; ++byte) {
        mask[first + byte] = static_cast<int8_t>(winners[i] >> 8 * byte);
      }
    }
    return mask;
  }

  void DeclareArrays(Call& c) const {
    Declare(c, "kernelSize", kernel, {});
    Declare(c, "stride", stride, kernel);
    Declare(c, "padding", padding, {0, 0});
    Declare(c, "dilation", dilation, {1, 1});
    c.Value("ceilMode", ceil_mode);
  }
};

Argument& Planes(Call& c, const Windows& windows) {
  return c.In("self", c.Pick(kReals), windows.input, Uniform(-9, 5))
      .ChannelsFirst()
      .WithSpecials(OneOf({kInf, -kInf, kNan}))
      .RefusesDTypes({ACL_INT32})
      .RefusesShapes({{9, 9}, {1, 1, 1, 9, 9}, {1, 0, 9}});
}

void AverageCall(Call& c, bool extreme) {
  c.Rounds(60, 2);
  const Windows w(c, false);
  const bool counts_padding = c.Chance(0.5);
  const int64_t divisor = c.Pick({0, 0, 0, 7, -2});
  auto& x = Planes(c, w);
  if (extreme) x.data = Extremes(c);
  auto& kernel = Windows::Declare(c, "kernelSize", w.kernel, {});
  auto& strides = Windows::Declare(c, "strides", w.stride, w.kernel);
  auto& padding = Windows::Declare(c, "paddings", w.padding, {0, 0});
  c.Value("ceilMode", w.ceil_mode);
  c.Value("countIncludePad", counts_padding);
  c.Value("divisorOverride", divisor);
  c.Value("cubeMathType", c.Below(5)).Refuses({-1, 5});
  auto& out = c.Out("out", c.DType(kReals, x.dtype, 0.8), w.output).ChannelsFirst();
  c.Refuses("paddings", [&] { padding.shape = {w.kernel[0] / 2 + 1, 0}; });
  c.Refuses("kernelSize", [&] { kernel.shape = {}; });
  c.Refuses("kernelSize", [&] {
    kernel.shape = {1 << 20, w.kernel[1]};
    strides.shape = {1};
  });
  c.Refuses("kernelSize", [&] { kernel.shape = {w.kernel[0], x.shape.back() = (1 << 18) + 1}; });
  if (!c.Run()) return;
  w.ForEach(x, [&](int64_t number, const std::vector<Real>& elements, int64_t padded) {
    const Real count = divisor != 0 ? divisor : counts_padding ? padded : std::ssize(elements);
    Real sum = 0, sizes = 0;
    for (const Real element : elements) {
      sum += element;
      sizes += std::fabs(element / count);
    }
    const bool is_mean = w.kernel == Shape(x.shape.end() - 2, x.shape.end()) &&
                         Count(w.kernel) == std::ssize(elements);
    const double unit = !is_mean ? static_cast<double>(w.kernel[0] + w.kernel[1] + 4) * 0x1p-53
                        : out.dtype == ACL_DOUBLE ? 0x1p-48
                                                  : 0x1p-20;
    out.ExpectUlps(
        number, sum / count, 0.51,
        static_cast<double>(unit * sizes) + (extreme ? SubnormalSlack(out.dtype, sum / count) : 0));
  });
}
OP_TEST(aclnnAvgPool2d) { AverageCall(c, c.extreme()); }
OP_TEST(aclnnAvgPool2d, Extremes) { AverageCall(c, true); }

OP_TEST(aclnnAvgPool2d, Integers) {
  c.Rounds(30, 0);
  const Windows w(c, false);
  // The wide numbers have more digits than a double, and no sum of them overflows.
  const Distribution wide = {"wide", [](Draw& draw) {
                               return Element{static_cast<uint64_t>(
                                   draw.rng.Below(int64_t{1} << 55) - (int64_t{1} << 54))};
                             }};
  auto& x = c.In("self", ACL_INT64, w.input, c.Chance(0.5) ? wide : Uniform(-9, 9)).ChannelsFirst();
  Windows::Declare(c, "kernelSize", w.kernel, {});
  Windows::Declare(c, "strides", w.stride, w.kernel);
  Windows::Declare(c, "paddings", w.padding, {0, 0});
  c.Value("ceilMode", w.ceil_mode);
  const bool counts_padding = c.Flag("countIncludePad");
  const int64_t divisor = c.Pick({0, 0, 0, 7, -2});
  c.Value("divisorOverride", divisor);
  c.Value("cubeMathType", 0);
  auto& out = c.Out("out", ACL_INT64, w.output).ChannelsFirst().RefusesDTypes({ACL_FLOAT});
  if (!c.Run()) return;
  w.ForEach(x, [&](int64_t number, const std::vector<Real>& elements, int64_t padded) {
    const int64_t count = divisor != 0 ? divisor : counts_padding ? padded : std::ssize(elements);
    int64_t sum = 0;
    for (const Real element : elements) sum += static_cast<int64_t>(element);
    const int64_t quotient = sum / count;
    out.Expect(number, quotient);
  });
}

// The NHWC image [[[[1, 10], [3, 30]]]] is refused with that tag, and taken as a permuted view.
OP_TEST(aclnnAvgPool2d, ChannelsLast) {
  c.Rounds(1);
  const Shape shape = {1, 2, 1, 2};
  const Shape strides = {4, 1, 4, 2};
  auto& x = c.In("self", ACL_FLOAT, shape, Values({1, 3, 10, 30})).Strided(strides);
  c.Integers("kernelSize", {3});
  c.Integers("strides", {1});
  c.Integers("paddings", {1});
  for (const char* name : {"ceilMode", "countIncludePad", "divisorOverride", "cubeMathType"}) {
    c.Value(name, 0);
  }
  auto& out = c.Out("out", ACL_FLOAT, shape).Strided(strides);
  c.Refuses("NHWC", [&] {
    for (Argument* image : {&x, &out}) {
      image->shape = {1, 1, 2, 2};
      image->Dense().format = ACL_FORMAT_NHWC;
    }
  });
  x.ChannelsFirst().WithExtremes(x.data);
  out.ChannelsFirst();
  if (!c.Run()) return;
  for (int64_t i = 0; i < 4; ++i) out.Expect(i, i < 2 ? 2 : 20);
}

OP_TEST(aclnnMaxPool) {
  c.Rounds(60, 2);
  const Windows w(c, true);
  auto& x = Planes(c, w);
  Windows::Declare(c, "kernelShape", w.kernel, {});
  Windows::Declare(c, "strides", w.stride, w.kernel);
  c.Value("autoPad", 0).Refuses({1});
  auto& pads = Windows::Declare(c, "pads", w.padding, {0, 0});
  if (w.padding[0] == w.padding[1] && c.Chance(0.5)) pads.shape.assign(4, w.padding[0]);
  Windows::Declare(c, "dilations", w.dilation, {1, 1});
  c.Value("ceilMode", (w.ceil_mode ? 1 : 0) + c.Pick({0, 0x7F00}));
  auto& out = c.Out("out", x.dtype, w.output).ChannelsFirst();
  c.Refuses("pads", [&] { pads.shape = {0, 1, 0, 0}; });
  if (!c.Run()) return;
  w.ForEach(x, [&](int64_t number, const std::vector<Real>& elements, int64_t) {
    Real peak = -kInf;
    for (const Real element : elements)
      peak = element > peak || std::isnan(element) ? element : peak;
    out.Expect(number, peak);
  });
}

// Few values make many ties.
Argument& PlanesWithTies(Call& c, const Windows& w, aclDataType dtype) {
  auto& x = c.In("self", dtype, w.input, c.Chance(0.5) ? Uniform(-9, 99) : OneOf({-kInf, 0, 1}));
  x.ChannelsFirst().RefusesDTypes({ACL_BOOL}).RefusesShapes({{9, 9}, {1, 1, 1, 9, 9}, {1, 0, 9}});
  return x.WithSpecials(IsInteger(dtype) ? AnyBits() : OneOf({kInf, -kInf, kNan, -0.0}));
}

OP_TEST(aclnnMaxPool2dWithMask) {
  c.Rounds(80, 2);
  const Windows w(c, true);
  auto& x = PlanesWithTies(c, w, c.DType(kNumbers));
  w.DeclareArrays(c);
  auto& out = c.Out("out", x.dtype, w.output).ChannelsFirst();
  auto& mask = c.Out("indices", ACL_INT8, w.MaskShape()).RefusesDTypes({ACL_INT32});
  if (!c.Run()) return;
  const Shape winners = w.Winners(x);
  const Element lowest = Encode(x.dtype, -kInf);
  const Real least = Decode(x.dtype, &lowest);
  for (int64_t i = 0; i < std::ssize(winners); ++i) {
    out.Expect(i, winners[i] < 0 ? least : x[w.ElementAt(i, winners[i])]);
  }
  const std::vector<Real> bytes = w.MaskOf(winners);
  for (int64_t i = 0; i < std::ssize(bytes); ++i) mask.Expect(i, bytes[i]);
}

OP_TEST(aclnnMaxPool2dWithMaskBackward) {
  c.Rounds(80, 3);
  const Windows w(c, true);
  auto& dy = c.In("gradOutput", c.DType(kReals), w.output, Uniform(-2, 2)).ChannelsFirst().Tied();
  dy.WithSpecials(OneOf({kInf, kNan})).WithExtremes(ExtremeFactors());
  auto& x = PlanesWithTies(c, w, c.DType(kReals));
  c.In("indices", ACL_INT8, w.MaskShape(), Values({0})).Tied().Derived([w](Case& call) {
    return w.MaskOf(w.Winners(call["self"]));
  });
  w.DeclareArrays(c);
  auto& dx = c.Out("gradInput", c.DType(kReals), w.input).ChannelsFirst();
  if (!c.Run()) return;
  const Shape winners = w.Winners(x);
  std::vector<SumOfProducts> sums(dx.count(), SumOfProducts(dx));
  for (int64_t i = 0; i < std::ssize(winners); ++i) {
    if (winners[i] >= 0) sums[w.ElementAt(i, winners[i])].Add(dy[i], 1);
  }
  const double roundoff = ProductTypes(dy.dtype, dy.dtype, dx.dtype).Roundoff();
  for (int64_t i = 0; i < std::ssize(sums); ++i) sums[i].Expect(i, roundoff);
}

OP_EXAMPLE(aclnnMaxPool2dWithMaskBackward, APositionOutsideThePlane) {
  c.Rounds(2);
  c.In("gradOutput", ACL_FLOAT, {1, 1, 1}, Values({1}));
  c.In("self", ACL_FLOAT, {1, 2, 2}, Values({1}));
  c.In("indices", ACL_INT8, {1, 4, 64},
       c.round() == 0 ? Values({4, 0, 0, 0}) : Values({-2, -1, -1, -1}));
  c.Integers("kernelSize", {2});
  for (const char* name : {"stride", "padding", "dilation"}) c.Integers(name, {});
  c.Value("ceilMode", 0);
  c.Out("gradInput", ACL_FLOAT, {1, 2, 2});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

}  // namespace
}  // namespace foothill::test
