#include <cmath>

#include "aclnnop/aclnn_adaptive_avg_pool2d.h"
#include "aclnnop/aclnn_adaptive_avg_pool2d_backward.h"
#include "aclnnop/aclnn_adaptive_avg_pool3d.h"
#include "aclnnop/aclnn_adaptive_avg_pool3d_backward.h"
#include "aclnnop/aclnn_avgpool2d.h"
#include "aclnnop/aclnn_avgpool2d_backward.h"
#include "aclnnop/aclnn_avgpool3d.h"
#include "aclnnop/aclnn_avgpool3d_backward.h"
#include "harness/extremes.h"
#include "matmul/sums.h"
#include "pooling/windows.h"

namespace foothill::test {
namespace {

// What the sum of a window is divided by.
struct Divisor {
  // Declares the arguments from countIncludePad to cubeMathType, where the operator has them.
  Divisor(Call& c, const Windows& w) {
    if (w.kind == Windows::kAdaptive) return;
    counts_padding = c.Flag("countIncludePad");
    fixed = c.Pick({0, 0, 0, 7, -2});
    c.Value("divisorOverride", fixed);
    if (w.axes == 2) c.Choice("cubeMathType", 0, 4);
  }

  int64_t Of(const Shape& positions, int64_t padded) const {
    return fixed != 0 ? fixed : counts_padding ? padded : std::ssize(positions);
  }

  bool counts_padding = false;
  int64_t fixed = 0;
};

// Declares the arguments between self and the divisor's.
void DeclareAverageWindows(Call& c, const Windows& w, Argument& x) {
  if (w.axes == 3 || w.kind == Windows::kAdaptive) {
    w.DeclareCounts(c);
    return w.DeclareArrays(c);
  }
  auto& kernel = Windows::Declare(c, "kernelSize", w.kernel, {});
  auto& strides = Windows::Declare(c, "strides", w.stride, w.kernel);
  auto& padding = Windows::Declare(c, "paddings", w.padding, {0, 0});
  c.Value("ceilMode", w.ceil_mode);
  c.Refuses("paddings", [&] { padding.shape = {w.kernel[0] / 2 + 1, 0}; });
  c.Refuses("kernelSize", [&] { kernel.shape = {}; });
  c.Refuses("kernelSize", [&] {
    kernel.shape = {1 << 20, w.kernel[1]};
    strides.shape = {1};
  });
  c.Refuses("kernelSize", [&] { kernel.shape = {w.kernel[0], x.shape.back() = (1 << 18) + 1}; });
}

void AverageCall(Call& c, Windows::Kind kind, int axes, bool extreme) {
  c.Rounds(60, 2);
  const Windows w(c, kind, axes);
  auto& x = w.Planes(c, c.Pick(kReals), extreme ? Extremes(c) : Uniform(-9, 5));
  x.WithSpecials(OneOf({kInf, -kInf, kNan})).RefusesDTypes({ACL_INT32});
  DeclareAverageWindows(c, w, x);
  const Divisor divisor(c, w);
  auto& out = c.Out("out", c.DType(kReals, x.dtype, 0.8), w.output).ChannelsFirst();
  if (!c.Run()) return;
  // The rows of a window are added first, and then its columns.
  const int64_t width = w.input.back();
  w.ForEach([&](int64_t number, const Shape& positions, int64_t padded) {
    const auto count = static_cast<Real>(divisor.Of(positions, padded));
    Real sum = 0, sizes = 0;
    for (const int64_t position : positions) {
      const Real element = x[w.ElementAt(number, position)];
      sum += element;
      sizes += std::fabs(element / count);
    }
    const int64_t columns = positions.back() % width - positions.front() % width + 1;
    const int64_t roundings = std::ssize(positions) / columns + columns + 2 * axes;
    const bool is_mean = w.PerPlane() == 1 && std::ssize(positions) == Count(w.PlaneOf(w.input)) &&
                         (kind == Windows::kAdaptive || w.kernel == w.PlaneOf(w.input));
    const double unit = !is_mean                  ? static_cast<double>(roundings) * 0x1p-53
                        : out.dtype == ACL_DOUBLE ? 0x1p-48
                                                  : 0x1p-20;
    out.ExpectUlps(
        number, sum / count, 0.51,
        static_cast<double>(unit * sizes) + (extreme ? SubnormalSlack(out.dtype, sum / count) : 0));
  });
}
OP_TEST(aclnnAvgPool2d) { AverageCall(c, Windows::kDense, 2, c.extreme()); }
OP_TEST(aclnnAvgPool2d, Extremes) { AverageCall(c, Windows::kDense, 2, true); }
OP_TEST(aclnnAvgPool3d) { AverageCall(c, Windows::kDense, 3, c.extreme()); }
OP_TEST(aclnnAdaptiveAvgPool2d) { AverageCall(c, Windows::kAdaptive, 2, c.extreme()); }
OP_TEST(aclnnAdaptiveAvgPool3d) { AverageCall(c, Windows::kAdaptive, 3, c.extreme()); }

void IntegerAverageCall(Call& c, int axes) {
  c.Rounds(30, 0);
  const Windows w(c, Windows::kDense, axes);
  // The wide numbers have more digits than a double, and no sum of them overflows.
  const Distribution wide = {"wide", [](Draw& draw) {
                               return Element{static_cast<uint64_t>(
                                   draw.rng.Below(int64_t{1} << 55) - (int64_t{1} << 54))};
                             }};
  auto& x = w.Planes(c, ACL_INT64, c.Chance(0.5) ? wide : Uniform(-9, 9));
  DeclareAverageWindows(c, w, x);
  const Divisor divisor(c, w);
  auto& out = c.Out("out", ACL_INT64, w.output).ChannelsFirst().RefusesDTypes({ACL_FLOAT});
  if (!c.Run()) return;
  w.ForEach([&](int64_t number, const Shape& positions, int64_t padded) {
    int64_t sum = 0;
    for (const int64_t position : positions) {
      sum += static_cast<int64_t>(x[w.ElementAt(number, position)]);
    }
    const int64_t quotient = sum / divisor.Of(positions, padded);
    out.Expect(number, quotient);
  });
}
OP_TEST(aclnnAvgPool2d, Integers) { IntegerAverageCall(c, 2); }
OP_TEST(aclnnAvgPool3d, Integers) { IntegerAverageCall(c, 3); }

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

void AverageGradientCall(Call& c, Windows::Kind kind, int axes) {
  c.Rounds(60, 2);
  const Windows w(c, kind, axes);
  auto& dy = c.In("gradOutput", c.DType(kReals), w.output, Uniform(-2, 2)).ChannelsFirst();
  dy.WithSpecials(OneOf({kInf, kNan})).WithExtremes(ExtremeFactors()).RefusesDTypes({ACL_INT64});
  dy.RefusesShapes({Joined({w.output[0] + 1}, {w.output.begin() + 1, w.output.end()})});
  w.Planes(c, dy.dtype, Uniform(0, 1));
  w.DeclareArrays(c);
  const Divisor divisor(c, w);
  auto& dx = c.Out("gradInput", c.DType(kReals), w.input).ChannelsFirst();
  if (!c.Run()) return;
  std::vector<SumOfProducts> sums(dx.count(), SumOfProducts(dx));
  w.ForEach([&](int64_t number, const Shape& positions, int64_t padded) {
    const Real term = dy[number] / static_cast<Real>(divisor.Of(positions, padded));
    for (const int64_t position : positions) sums[w.ElementAt(number, position)].Add(term, 1);
  });
  const double roundoff = ProductTypes(dy.dtype, dy.dtype, dx.dtype).Roundoff();
  for (int64_t i = 0; i < std::ssize(sums); ++i) sums[i].Expect(i, roundoff);
}
OP_TEST(aclnnAvgPool2dBackward) { AverageGradientCall(c, Windows::kDense, 2); }
OP_TEST(aclnnAvgPool3dBackward) { AverageGradientCall(c, Windows::kDense, 3); }
OP_TEST(aclnnAdaptiveAvgPool2dBackward) { AverageGradientCall(c, Windows::kAdaptive, 2); }
OP_TEST(aclnnAdaptiveAvgPool3dBackward) { AverageGradientCall(c, Windows::kAdaptive, 3); }

}  // namespace
}  // namespace foothill::test
