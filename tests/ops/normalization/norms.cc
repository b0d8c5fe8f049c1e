#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_fast_layer_norm.h"
#include "aclnnop/aclnn_group_norm.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_layer_norm_backward.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_rms_norm_grad.h"
#include "harness/call.h"
#include "harness/extremes.h"
#include "normalization/gradients.h"

namespace foothill::test {
namespace {

// Often with a mean that dwarfs the spread.
Argument& Samples(Call& c, const char* name, aclDataType dtype, const Shape& shape) {
  const double far = dtype == ACL_DOUBLE ? 1e12 : dtype == ACL_FLOAT ? 1e6 : 100;
  const double centre = c.Pick({0.0, 0.0, far});
  return c.In(name, dtype, shape, Uniform(centre - 3, centre + 3))
      .WithSpecials(OneOf({kNan, 0, 3e4}))
      .RefusesDTypes({ACL_INT32});
}

Argument& Factors(Call& c, const char* name, aclDataType dtype, const Shape& shape) {
  return c.In(name, dtype, shape, Uniform(-2, 2)).Tied();
}

// The tensors of a normalisation; those left out are null.
struct Normalization {
  Argument *x, *weight, *bias, *y, *mean, *rstd;
  bool centres;
  int64_t length;
  double eps;
  int64_t repeats = 1;  // neighbouring elements with one weight

  static bool Given(const Argument* tensor) { return tensor != nullptr && tensor->given; }

  Real X(int64_t number) const { return x->IsRead() ? (*x)[number] : x->Found(number); }

  Real Factor(const Argument* tensor, int64_t number, Real otherwise) const {
    return Given(tensor) ? (*tensor)[number / repeats % tensor->before.size()] : otherwise;
  }

  void Expect(int64_t runs) const {
    const double unit = y->dtype == ACL_DOUBLE ? 16 * 0x1p-52 : 3 * 0x1p-23;
    for (int64_t run = 0; run < runs; ++run) {
      const int64_t first = run * length;
      // Differences from the first element are exact here.
      const Real origin = centres && length > 0 ? X(first) : 0;
      Real offset = 0, variance = 0;
      for (int64_t i = first; i < first + length && centres; ++i) offset += X(i) - origin;
      offset /= length;
      for (int64_t i = first; i < first + length; ++i) {
        const Real difference = X(i) - origin - offset;
        variance += difference * difference / length;
      }
      const Real scale = length == 0 ? kNan : 1 / std::sqrt(variance + eps);
      for (int64_t i = first; i < first + length; ++i) {
        const Real z = (X(i) - origin - offset) * scale;
        const Real w = Factor(weight, i, 1);
        const Real right = z * w + Factor(bias, i, 0);
        const Real error = unit * std::fabs(w) * (std::fabs(z) + (centres ? 1 : 0));
        y->ExpectUlps(i, right, 0.51, static_cast<double>(error) + SubnormalSlack(y->dtype, right));
      }
      const auto expect = [&](Argument* tensor, Real right, Real size) {
        if (!Given(tensor) || tensor->unchecked) return;
        const double relative = tensor->dtype == ACL_DOUBLE ? 16 * 0x1p-52 : 0x1p-30;
        tensor->ExpectUlps(
            run, right, 0.5,
            static_cast<double>(relative * size) + SubnormalSlack(tensor->dtype, right));
      };
      expect(mean, origin + offset, std::sqrt(variance));
      expect(rstd, scale, scale);
    }
  }
};

// A shape whose last axes are normalised.
struct Runs {
  Shape shape, last, statistics;

  explicit Runs(Call& c)
      : shape(c.large() && c.round() > 0 ? Shape{29, 10007} : c.AnyShape(1)), statistics(shape) {
    const int64_t axes = c.large() || c.Chance(0.6) ? 1 : c.Between(1, std::ssize(shape));
    last.assign(shape.end() - axes, shape.end());
    std::fill(statistics.end() - axes, statistics.end(), 1);
  }
};

// Gives the samples extreme values, and often the factors too.
void DrawExtremes(Call& c, Argument& x, std::initializer_list<Argument*> factors) {
  x.data = Extremes(c);
  for (Argument* factor : factors) {
    if (c.Chance(0.5)) factor->data = Extremes(c);
  }
}

double ExtremeEps(Call& c) {
  return c.Pick({0.0, 0.0, 1e-5, 1e-5, std::fabs(AnyMagnitude(ACL_FLOAT, c)),
                 std::fabs(AnyMagnitude(ACL_DOUBLE, c))});
}

void LayerCall(Call& c, bool extreme) {
  c.Rounds(60, 2);
  const Runs runs(c);
  const double eps = extreme ? ExtremeEps(c) : c.Pick({1e-5, 1e-12, 0.5});
  auto& x = Samples(c, "input", c.DType(kReals), runs.shape);
  c.Integers("normalizedShape", runs.last).RefusesShapes({{}, {1 << 20}, Shape(9, 1)});
  auto& weight = Factors(c, "weight", c.DType(kReals), runs.last).Optional(c.Chance(0.6));
  auto& bias = Factors(c, "bias", c.DType(kReals), runs.last).Optional(c.Chance(0.6));
  if (extreme) DrawExtremes(c, x, {&weight, &bias});
  c.Value("eps", eps);
  auto& y = c.Out("out", c.DType(kReals), x.shape);
  auto& mean = c.Out("meanOut", c.DType(kReals), runs.statistics).Optional(c.Chance(0.6));
  auto& rstd = c.Out("rstdOut", c.DType(kReals), runs.statistics).Optional(c.Chance(0.6));
  if (mean.count() == 0 && c.Chance(0.5)) mean.shape = rstd.shape = {0};
  if (!c.Run()) return;
  Normalization{&x, &weight, &bias, &y, &mean, &rstd, true, Count(runs.last), eps}.Expect(
      mean.count());
}
OP_TEST(aclnnLayerNorm) { LayerCall(c, false); }
OP_TEST(aclnnLayerNorm, Extremes) { LayerCall(c, true); }
OP_TEST(aclnnFastLayerNorm) { LayerCall(c, false); }

OP_TEST(aclnnLayerNormBackward) {
  c.Rounds(60, 2);
  const Runs runs(c);
  auto& dy = NormGradients::DeclareGradient(c, runs.shape).Tied();
  auto& x = NormGradients::DeclareModerate(c, "input", runs.shape, -3, 4);
  c.Integers("normalizedShape", runs.last).RefusesShapes({{}, {1 << 20}, Shape(9, 1)});
  auto& mean = NormGradients::DeclareModerate(c, "mean", runs.statistics, -1, 2).Tied();
  auto& rstd = NormGradients::DeclareModerate(c, "rstd", runs.statistics, 0.1, 2).Tied();
  auto& weight = NormGradients::DeclareModerate(c, "weight", runs.last, -2, 2);
  weight.Optional(c.Chance(0.7)).Tied();
  Factors(c, "bias", c.DType(kReals), runs.last).Optional(c.Chance(0.5));
  const std::vector<bool> wanted = c.Mask("outputMask", 3);
  auto& dx = c.OutIf(wanted[0], "gradInput", c.DType(kReals), runs.shape);
  auto& dweight = c.OutIf(wanted[1], "gradWeight", c.DType(kReals), runs.last);
  auto& dbias = c.OutIf(wanted[2], "gradBias", c.DType(kReals), runs.last);
  if (!c.Run()) return;
  const int64_t length = Count(runs.last);
  const auto run_of = [=](int64_t i) { return i / length; };
  const auto factor_of = [=](int64_t i) { return i % length; };
  const std::vector<Real> means = mean.BroadcastTo(mean.shape),
                          rstds = rstd.BroadcastTo(rstd.shape);
  NormGradients{dy, x, weight, means, rstds, run_of, factor_of}.Expect(dx, dweight, dbias, true);
}

// Declares a LayerNorm of one run, without weight and bias.
Normalization OneRun(Call& c, int64_t length, const Distribution& data) {
  auto& x = c.In("input", ACL_FLOAT, {length}, data);
  c.Integers("normalizedShape", {length});
  c.Null("weight");
  c.Null("bias");
  c.Value("eps", 1e-5);
  auto& y = c.Out("out", ACL_FLOAT, {length});
  auto& mean = c.Out("meanOut", ACL_FLOAT, {1});
  return {&x, nullptr, nullptr, &y, &mean, &c.Out("rstdOut", ACL_FLOAT, {1}), true, length, 1e-5};
}

OP_EXAMPLE(aclnnLayerNorm, DifferencesThatOverflow) {
  const Normalization norm = OneRun(c, 3, Values({3e38, -3e38, -3e38}));
  if (!c.Run()) return;
  norm.Expect(1);
  for (int64_t i = 0; i < 3; ++i) norm.y->ExpectUlps(i, i == 0 ? 1.41421356 : -0.70710678, 1);
}

// The sums are of differences from the first element, so here the variance cancels the most.
OP_EXAMPLE(aclnnLayerNorm, ALongRunThatBeginsWithAnOutlier) {
  const Normalization norm = OneRun(
      c, 1 << 21, Formula("an outlier", [](Draw& draw) { return draw.index == 0 ? 1e4 : 0.1; }));
  if (c.Run()) norm.Expect(1);
}

// The normalised axes may be kept, or dropped, or all the others merged.
Argument& Rstd(Call& c, const Runs& runs, aclDataType dtype) {
  const Shape dropped(runs.shape.begin(), runs.shape.end() - std::ssize(runs.last));
  return c.Out("rstdOut", dtype, c.Pick({runs.statistics, dropped, Shape{Count(dropped)}}));
}

void RmsCall(Call& c, bool extreme) {
  c.Rounds(60, 2);
  const Runs runs(c);
  const double eps = extreme ? ExtremeEps(c) : c.Pick({1e-6, 0.0, 0.5});
  auto& x = Samples(c, "x", c.DType(kReals), runs.shape);
  auto& gamma = Factors(c, "gamma", c.DType(kReals), runs.last).RefusesShapes({{}});
  if (extreme) DrawExtremes(c, x, {&gamma});
  c.Value("epsilon", eps);
  auto& y = c.Out("yOut", c.DType(kReals), x.shape);
  auto& rstd = Rstd(c, runs, c.DType(kReals, ACL_FLOAT, 0.7));
  if (!c.Run()) return;
  Normalization{&x, &gamma, nullptr, &y, nullptr, &rstd, false, gamma.count(), eps}.Expect(
      rstd.count());
}
OP_TEST(aclnnRmsNorm) { RmsCall(c, false); }
OP_TEST(aclnnRmsNorm, Extremes) { RmsCall(c, true); }

OP_TEST(aclnnRmsNormGrad) {
  const Runs runs(c);
  auto& dy = NormGradients::DeclareGradient(c, runs.shape, "dy").Tied();
  auto& x = NormGradients::DeclareModerate(c, "x", runs.shape, -3, 4);
  const Shape statistics = c.Pick({runs.statistics, Shape{Count(runs.statistics)}});
  auto& rstd = NormGradients::DeclareModerate(c, "rstd", statistics, 0.1, 2).Tied();
  auto& gamma = NormGradients::DeclareModerate(c, "gamma", runs.last, -2, 2).Tied();
  auto& dx = c.OutIf(true, "dx", c.DType(kReals), runs.shape);
  auto& dgamma = c.OutIf(true, "dgamma", c.DType(kReals), runs.last);
  if (!c.Run()) return;
  const int64_t length = Count(runs.last);
  Argument no_bias;
  NormGradients{dy,
                x,
                gamma,
                std::vector<Real>(rstd.count()),
                rstd.BroadcastTo(statistics),
                [=](int64_t i) { return i / length; },
                [=](int64_t i) { return i % length; },
                false}
      .Expect(dx, dgamma, no_bias, true);
}

OP_EXAMPLE(aclnnRmsNorm, OfSubnormals) {
  c.In("x", ACL_FLOAT, {2}, Values({1e-40, -1e-40}));
  c.In("gamma", ACL_FLOAT, {2}, Values({1}));
  c.Value("epsilon", 0);
  auto& y = c.Out("yOut", ACL_FLOAT, {2});
  auto& rstd = c.Out("rstdOut", ACL_FLOAT, {1});
  if (!c.Run()) return;
  y.Expect(0, 1);
  y.Expect(1, -1);
  rstd.Expect(0, kInf);
}

// The first normalised element is far below the smallest normal, and its weight brings it back.
OP_EXAMPLE(aclnnRmsNorm, AWeightThatUndoesAnUnderflow) {
  c.Rounds(2);
  const double weight = c.round() == 0 ? 1e6 : 1e30;
  auto& x = c.In("x", ACL_FLOAT, {2}, Values({1e-30, c.round() == 0 ? 1e13 : 1e20}));
  auto& gamma = c.In("gamma", ACL_FLOAT, {2}, Values({weight, 1}));
  c.Value("epsilon", 0);
  auto& y = c.Out("yOut", ACL_FLOAT, {2});
  auto& rstd = c.Out("rstdOut", ACL_FLOAT, {1});
  if (c.Run()) Normalization{&x, &gamma, nullptr, &y, nullptr, &rstd, false, 2, 0}.Expect(1);
}

void AddRmsCall(Call& c, bool extreme) {
  const Runs runs(c);
  const aclDataType dtype = c.Pick(kReals);
  auto& a = Samples(c, "x1", dtype, runs.shape);
  auto& b = Factors(c, "x2", dtype, runs.shape);
  auto& gamma = Factors(c, "gamma", c.Pick({dtype, ACL_FLOAT}), runs.last);
  const double eps = extreme ? ExtremeEps(c) : 1e-6;
  if (extreme) DrawExtremes(c, a, {&b, &gamma});
  c.Value("epsilon", eps);
  auto& y = c.Out("yOut", dtype, a.shape);
  auto& rstd = Rstd(c, runs, ACL_FLOAT);
  if (rstd.rank() == 4 && rstd.shape[3] == 1) rstd.Dense().Lenient();
  auto& sum = c.Out("xOut", dtype, a.shape);
  if (!c.Run()) return;
  for (int64_t i = 0, n = sum.count(); i < n; ++i) sum.ExpectUlps(i, a[i] + b[i], 0.51);
  Normalization{&sum, &gamma, nullptr, &y, nullptr, &rstd, false, gamma.count(), eps}.Expect(
      rstd.count());
}
OP_TEST(aclnnAddRmsNorm) { AddRmsCall(c, false); }
OP_EXAMPLE(aclnnAddRmsNorm, Extremes) {
  c.Rounds(60);
  AddRmsCall(c, true);
}

// As ggml calls it: the sum replaces x1 and is replaced by the result, and a stride is garbage.
OP_EXAMPLE(aclnnAddRmsNorm, InPlaceWithAnyFirstStride) {
  c.Rounds(3);
  const Shape shape = {2, 3, 5, 64};
  auto& a = c.In("x1", ACL_FLOAT, shape, Values({1, -5})).Dense();
  c.In("x2", ACL_FLOAT, shape, Values({3, 1}));
  c.In("gamma", ACL_FLOAT, {64}, Values({3}));
  c.Value("epsilon", 0);
  auto& y = c.Out("yOut", ACL_FLOAT, shape).Over(a);
  auto& rstd = c.Out("rstdOut", ACL_FLOAT, {2, 3, 5, 1}).Dense();
  rstd.told_strides = {Shape{0, INT64_MAX / 2, 7}[c.round()], 5, 1, 1};
  c.Out("xOut", ACL_FLOAT, shape).Over(a).Unchecked();
  if (!c.Run()) return;
  for (int64_t i = 0; i < y.count(); ++i) y.Expect(i, i % 2 == 0 ? 3 : -3);
  for (int64_t i = 0; i < rstd.count(); ++i) rstd.Expect(i, 0.25);
}

OP_EXAMPLE(aclnnAddRmsNorm, ReversedStatistics) {
  const Shape shape = {3, 1, 1, 1};
  c.In("x1", ACL_FLOAT, shape, Values({0, 1, 3}));
  c.In("x2", ACL_FLOAT, shape, Values({1}));
  c.In("gamma", ACL_FLOAT, {1}, Values({1}));
  c.Value("epsilon", 0);
  c.Out("yOut", ACL_FLOAT, shape).Unchecked();
  auto& rstd = c.Out("rstdOut", ACL_FLOAT, shape).Strided({-1, 1, 1, 1}, 2);
  c.Out("xOut", ACL_FLOAT, shape).Unchecked();
  if (!c.Run()) return;
  for (int64_t i = 0; i < 3; ++i) rstd.Expect(i, 1.0 / (1 << i));
}

// With `as_ggml`, rstd begins one byte after the mean for each of its elements.
void GroupCall(Call& c, Shape shape, int64_t groups, bool as_ggml, bool extreme = false) {
  const int64_t area = Count(Shape(shape.begin() + 2, shape.end()));
  auto& x = Samples(c, "self", c.DType(kReals), shape).RefusesShapes({{4}});
  auto& gamma = Factors(c, "gamma", c.DType(kReals), {shape[1]}).Optional(c.Chance(0.6));
  auto& beta = Factors(c, "beta", c.DType(kReals), {shape[1]}).Optional(c.Chance(0.6));
  c.Value("N", shape[0]).Refuses({shape[0] + 1.0L});
  c.Value("C", shape[1]).Refuses({std::max(shape[1] * 2.0L, 1.0L)});
  c.Value("HxW", area).Refuses({area + 1.0L});
  c.Value("group", groups).Refuses({0, -1, shape[1] + 1.0L});
  const double eps = extreme ? ExtremeEps(c) : 1e-5;
  if (extreme) DrawExtremes(c, x, {&gamma, &beta});
  c.Value("eps", eps);
  auto& y = c.Out("out", c.DType(kReals), shape);
  for (Argument* image : {&x, &y}) image->ChannelsFirst();
  auto& mean =
      c.Out("meanOut", c.DType(kReals), {shape[0], groups}).Optional(as_ggml || c.Chance(0.8));
  auto& rstd = c.Out("rstdOut", c.DType(kReals), mean.shape).Optional(as_ggml || c.Chance(0.8));
  if (as_ggml) {
    mean.dtype = rstd.dtype = ACL_FLOAT;
    rstd.Over(mean.Dense().Unchecked(), mean.count());
  }
  if (!c.Run()) return;
  Normalization{&x, &gamma, &beta, &y, &mean, &rstd, true, shape[1] / groups * area, eps, area}
      .Expect(mean.count());
}

OP_TEST(aclnnGroupNorm) {
  Shape shape = c.large() ? Shape{3, 4, 71, 83} : c.AnyShape(2);
  const int64_t groups = c.large() ? 4 : c.Between(1, 4);
  shape[1] *= groups;
  GroupCall(c, shape, groups, false);
}

OP_EXAMPLE(aclnnGroupNorm, Extremes) {
  c.Rounds(80);
  const int64_t groups = c.Between(1, 3);
  const int64_t area = c.round() % 10 == 0 ? 2500 : c.Length(70);
  GroupCall(c, {2, groups * c.Between(1, 3), area}, groups, false, true);
}

OP_EXAMPLE(aclnnGroupNorm, OverlappingMisalignedStatistics) { GroupCall(c, {1, 6, 5, 7}, 3, true); }

}  // namespace
}  // namespace foothill::test
