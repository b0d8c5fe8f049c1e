#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "aclnnop/aclnn_affine_grid.h"
#include "aclnnop/aclnn_grid_sampler2d.h"
#include "aclnnop/aclnn_grid_sampler2d_backward.h"
#include "aclnnop/aclnn_grid_sampler3d.h"
#include "aclnnop/aclnn_grid_sampler3d_backward.h"
#include "harness/call.h"
#include "harness/extremes.h"
#include "resampling/terms.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnAffineGrid) {
  const int64_t axes = c.Between(2, 3);
  Shape shape = c.AnyShape(axes + 1, axes + 1);
  if (c.large()) shape.back() = shape.back() / axes + 1;
  auto& theta = c.In("theta", c.DType(kReals), {shape[0], axes, axes + 1}, Uniform(-2, 2));
  theta.WithSpecials(OneOf({kInf, kNan, 0}))
      .WithExtremes(ExtremeFactors())
      .RefusesAllBut(kReals)
      .Tied();
  Shape size = shape;
  size.insert(size.begin() + 1, 3);
  c.Integers("size", size).RefusesShapes({{1, 1, 1}, Shape(6, 1), Shape(size.size(), -1)});
  const bool aligns_corners = c.Flag("alignCorners");
  shape.push_back(axes);
  auto& out = c.Out("out", theta.dtype, shape).RefusesAllBut({theta.dtype}).ExactShape();
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    const int64_t row = (i / (out.count() / shape[0]) * axes + i % axes) * (axes + 1);
    WeightedSum sum = {theta[row + axes], std::fabs(theta[row + axes])};
    for (int64_t k = 0, rest = i / axes; k < axes; rest /= shape[axes - k++]) {
      const int64_t n = shape[axes - k];
      const Real x = n == 1           ? 0
                     : aligns_corners ? 2.0L * (rest % n) / (n - 1) - 1
                                      : (2.0L * (rest % n) + 1) / n - 1;
      sum.value += theta[row + k] * x;
      sum.size += std::fabs(theta[row + k]);
    }
    ExpectWeightedSum(out, i, sum, 2.5);
  }
}

// An element that a point is sampled from. The slopes are those of the weight by each coordinate.
struct GridTap {
  int64_t offset = 0;
  Real weight = 1;
  Real slopes[3] = {1, 1, 1};
};

// The arguments that the samplers share with their gradients.
class GridCall {
 public:
  GridCall(Call& c, int axes)
      : dtype(c.DType(kReals)), samples(c.AnyShape(axes + 2, axes + 2)), axes_(axes) {
    c.Rounds(30);
    // Fewer points serve threads, since each has several taps.
    if (c.large()) samples.back() = samples.back() / 8 + 1;
    images_ = {samples[0], samples[1]};
    for (int k = 0; k < axes; ++k)
      images_.push_back(c.Length(Count(samples) > 5000 && !c.large() ? 2 : 10));
  }

  void DeclareInputs(Call& c) {
    Shape flat = images_;
    flat.back() = 0;
    input = &Data(c, "input", images_).RefusesShapes({{1, 1, 1}, flat});
    Shape points = samples;
    points.erase(points.begin() + 1);
    points.push_back(axes_);
    // Each position is exact, and many lie on an edge or half way between two elements.
    const Distribution dyadic = Formula("dyadic coordinates", [](Draw& d) {
      const int64_t unit = d.rng.Pick({4, 1024});
      const int64_t reach = d.rng.Pick({1, 1, 5}) * unit;
      return static_cast<double>(d.rng.Below(2 * reach + 1) - reach) / static_cast<double>(unit);
    });
    grid = &c.In("grid", dtype, points, dyadic).WithExtremes(dyadic).RefusesAllBut({dtype}).Tied();
    mode_ = c.Choice("interpolationMode", 0, axes_ == 2 ? 2 : 1);
    padding_ = c.Choice("paddingMode", 0, 2);
    aligns_corners_ = c.Flag("alignCorners");
  }

  Argument& Data(Call& c, const char* name, const Shape& shape) const {
    return c.In(name, dtype, shape, Uniform(-9, 9))
        .WithExtremes(ExtremeFactors())
        .RefusesAllBut(kReals)
        .ChannelsFirst();
  }

  // Calls visit(point, sample, element, tap) with the numbers of those in their tensors.
  void ForEachTap(
      const std::function<void(int64_t, int64_t, int64_t, const GridTap&)>& visit) const {
    const int64_t points = Count(Shape(samples.begin() + 2, samples.end()));
    const int64_t plane = Count(Shape(images_.begin() + 2, images_.end()));
    for (int64_t point = 0; point < samples[0] * points && samples[1] > 0; ++point) {
      for (const GridTap& tap : TapsOf(point)) {
        for (int64_t channel = 0; channel < samples[1]; ++channel) {
          const int64_t number = point / points * samples[1] + channel;
          visit(point, number * points + point % points, number * plane + tap.offset, tap);
        }
      }
    }
  }

  int64_t SideOf(int axis) const { return images_[axes_ + 1 - axis]; }

  aclDataType dtype;
  Shape samples;
  const Argument* input = nullptr;
  const Argument* grid = nullptr;

 private:
  // Moves a position into a side, and multiplies `slope` by the derivative of that.
  Real Padded(Real x, int64_t side, Real& slope) const {
    if (padding_ == 0) return x;
    const Real low = aligns_corners_ ? 0 : -0.5;
    const Real high = side - 1 - low;
    for (; padding_ == 2 && high > low && (x < low || x > high); slope = -slope) {
      x = 2 * (x < low ? low : high) - x;
    }
    if (x <= 0 || x >= side - 1) slope = 0;
    return std::clamp<Real>(x, 0, side - 1);
  }

  // Those outside the image are left out.
  std::vector<GridTap> TapsOf(int64_t point) const {
    std::vector<GridTap> taps(1);
    int64_t stride = 1;
    for (int axis = 0; axis < axes_; stride *= SideOf(axis++)) {
      const int64_t side = SideOf(axis);
      Real slope = (aligns_corners_ ? side - 1 : side) / 2.0L;
      Real x = (*grid)[point * axes_ + axis] * slope + (side - 1) / 2.0L;
      if (mode_ != 2) x = Padded(x, side, slope);
      std::vector<GridTap> longer;
      const auto add = [&](Real index, Real weight, Real derivative) {
        if (index < 0 || index >= side) return;
        for (GridTap tap : taps) {
          tap.offset += static_cast<int64_t>(index) * stride;
          tap.weight *= weight;
          for (int k = 0; k < 3; ++k) tap.slopes[k] *= k == axis ? derivative * slope : weight;
          longer.push_back(tap);
        }
      };
      const Real base = std::floor(x);
      if (mode_ == 1) add(std::rint(x), 1, 0);
      for (int k = 0; k < 2 && mode_ == 0; ++k)
        add(base + k, 1 - std::fabs(x - base - k), 2 * k - 1);
      for (int k = -1; k < 3 && mode_ == 2; ++k) {
        const Real d = std::fabs(x - base - k);
        const Real derivative = d <= 1 ? 3.75 * d * d - 4.5 * d : -2.25 * d * d + 7.5 * d - 6;
        Real unused = 0;
        add(Padded(base + k, side, unused), CubicKernel(d, -0.75),
            k <= 0 ? derivative : -derivative);
      }
      taps = std::move(longer);
    }
    return taps;
  }

  int axes_;
  Shape images_;
  int64_t mode_ = 0;
  int64_t padding_ = 0;
  bool aligns_corners_ = false;
};

// The sums of a tensor's elements, whose error grows with their number of terms.
class GridSums {
 public:
  explicit GridSums(int64_t count) : sums_(count), terms_(count) {}

  void Add(int64_t i, Real weight, Real x, Real size_of_weight = 1) {
    sums_[i].value += weight * x;
    sums_[i].size += size_of_weight * std::fabs(x);
    ++terms_[i];
  }
  void ExpectIn(Argument& out) const {
    for (int64_t i = 0; i < out.count(); ++i)
      ExpectWeightedSum(out, i, sums_[i], 4 + 0.5 * terms_[i]);
  }

 private:
  std::vector<WeightedSum> sums_;
  Shape terms_;
};

void GridSampleRow(Call& c, int axes) {
  GridCall call(c, axes);
  call.DeclareInputs(c);
  auto& out = c.Out("out", call.dtype, call.samples)
                  .RefusesAllBut({call.dtype})
                  .ExactShape()
                  .ChannelsFirst();
  if (!c.Run()) return;
  GridSums sums(out.count());
  call.ForEachTap([&](int64_t, int64_t sample, int64_t element, const GridTap& tap) {
    sums.Add(sample, tap.weight, (*call.input)[element]);
  });
  sums.ExpectIn(out);
}

void GridSampleGradientRow(Call& c, int axes) {
  GridCall call(c, axes);
  auto& gradient = call.Data(c, "gradOutput", call.samples).Tied();
  call.DeclareInputs(c);
  const std::vector<bool> wanted = c.Mask("outputMask", 2);
  auto& of_input = c.OutIf(wanted[0], "gradInput", call.dtype, call.input->shape);
  auto& of_grid = c.OutIf(wanted[1], "gradGrid", call.dtype, call.grid->shape);
  if (!c.Run()) return;
  GridSums input_sums(call.input->count());
  GridSums grid_sums(call.grid->count());
  call.ForEachTap([&](int64_t point, int64_t sample, int64_t element, const GridTap& tap) {
    const Real dy = gradient[sample];
    const Real product = dy * (*call.input)[element];
    input_sums.Add(element, tap.weight, dy);
    for (int k = 0; k < axes; ++k)
      grid_sums.Add(point * axes + k, tap.slopes[k], product, call.SideOf(k));
  });
  if (wanted[0]) input_sums.ExpectIn(of_input);
  if (wanted[1]) grid_sums.ExpectIn(of_grid);
}

OP_TEST(aclnnGridSampler2D) { GridSampleRow(c, 2); }
OP_TEST(aclnnGridSampler3D) { GridSampleRow(c, 3); }
OP_TEST(aclnnGridSampler2DBackward) { GridSampleGradientRow(c, 2); }
OP_TEST(aclnnGridSampler3DBackward) { GridSampleGradientRow(c, 3); }

OP_EXAMPLE(aclnnGridSampler2D, WildCoordinates) {
  c.Rounds(6);
  const std::vector<double> xs = {kNan, -kInf, -1e30, kInf, 1e30};
  c.In("input", ACL_FLOAT, {1, 1, 1, 3}, Values({4, kInf, 6})).Dense();
  c.In("grid", ACL_FLOAT, {1, 1, 5, 2},
       Formula("wild", [=](Draw& d) { return d.index == 0 ? xs[d.slice] : 0; }))
      .Dense();
  c.Value("interpolationMode", c.round() < 3 ? c.round() : 1);
  c.Value("paddingMode", c.round() < 3 ? 0 : 1);
  c.Flag("alignCorners");
  auto& out = c.Out("out", ACL_FLOAT, {1, 1, 1, 5});
  if (!c.Run()) return;
  for (int i = 0; i < 5; ++i) out.Expect(i, c.round() < 3 ? 0 : i < 3 ? 4 : 6, 1e-30);
}

}  // namespace
}  // namespace foothill::test
