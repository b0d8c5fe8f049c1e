#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>

#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_scaled_masked_softmax.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "harness/call.h"
#include "harness/extremes.h"

namespace foothill::test {
namespace {

// The inputs along the axis, at one place.
struct Slice {
  aclDataType dtype;  // of the output
  bool any_double;    // whether any tensor of the call is DOUBLE
  std::array<std::vector<Real>, 2> inputs = {};
};

using SliceReference = void (*)(const Slice& slice, std::span<Bounded> results);

// Compensated, because a million roundings of even a long double would use up a DOUBLE bound.
class Sum {
 public:
  void Add(Real term) {
    const Real total = total_ + term;
    const Real added = total - total_;
    lost_ += (total_ - (total - added)) + (term - added);
    total_ = total;
  }
  Real Total() const { return std::isfinite(total_) ? total_ + lost_ : total_; }

 private:
  Real total_ = 0;
  Real lost_ = 0;
};

// The exponential of a long double is slow, and only a DOUBLE result needs it.
Real Exp(const Slice& slice, Real x) {
  return slice.dtype == ACL_DOUBLE ? std::exp(x) : std::exp(static_cast<double>(x));
}

Real Unit(const Slice& slice) { return slice.dtype == ACL_DOUBLE ? DBL_EPSILON : FLT_EPSILON; }
Real Tiny(const Slice& slice) { return slice.dtype == ACL_DOUBLE ? DBL_MIN : FLT_MIN; }

// An error of `units` units and `normals` smallest normals, and then the rounding to an output that
// is narrower than the type of the computation.
Bounded WithinUnits(const Slice& slice, Real value, Real units, Real normals = 1) {
  const bool narrowed = slice.dtype != (slice.any_double ? ACL_DOUBLE : ACL_FLOAT);
  const double rounding = narrowed ? Ulp(slice.dtype, static_cast<double>(value)) / 2 : 0;
  const Real error = units * Unit(slice) + normals * Tiny(slice);
  return {value, static_cast<double>(error) + rounding};
}

// Leaves exp(x - max) in `terms`. The sum is NaN for a slice with NaN, with +Inf or of only -Inf.
struct Exponentials {
  Exponentials(const Slice& slice, std::span<Bounded> terms) {
    const std::vector<Real>& x = slice.inputs[0];
    max = *std::max_element(x.begin(), x.end());
    Sum all;
    for (size_t i = 0; i < x.size(); ++i) all.Add(terms[i].value = Exp(slice, x[i] - max));
    sum = all.Total();
  }

  Real max;
  Real sum;
};

void Softmax(const Slice& slice, std::span<Bounded> results) {
  const Exponentials all(slice, results);
  const bool half = SizeOf(slice.dtype) == 2;
  for (size_t i = 0; i < results.size(); ++i) {
    const Real distance = all.max - slice.inputs[0][i];
    const Real y = results[i].value / all.sum;
    const Real error =
        half ? Ulp(slice.dtype, static_cast<double>(y)) : (16 + distance) * Unit(slice) * y;
    const Real flushed = y - error < Tiny(slice) ? Tiny(slice) : 0;
    results[i] = {y, std::isinf(distance) ? 0 : static_cast<double>(error + flushed)};
  }
}

void LogSoftmax(const Slice& slice, std::span<Bounded> results) {
  const Exponentials all(slice, results);
  const std::vector<Real>& x = slice.inputs[0];
  const size_t peak = std::ranges::find(x, all.max) - x.begin();
  Sum rest;
  for (size_t i = 0; i < x.size(); ++i) rest.Add(i == peak ? 0 : results[i].value);
  const Real log_sum = std::isnan(all.sum) ? all.sum : std::log1p(rest.Total());
  for (size_t i = 0; i < x.size(); ++i) {
    const Real y = (x[i] - all.max) - log_sum;
    const Real size = std::fabs(y);
    const Real near_zero = size > 0 && size < 1 ? size * (32 - std::log(size))
                           : size == 0          ? 0
                                                : kInf;
    results[i] =
        WithinUnits(slice, y, std::min(16 + 2 * size, near_zero), size < Tiny(slice) ? 1 : 0);
  }
}

void SoftmaxBackward(const Slice& slice, std::span<Bounded> results) {
  const std::vector<Real>& g = slice.inputs[0];
  const std::vector<Real>& y = slice.inputs[1];
  Sum sum;
  Real magnitude = 0;
  for (size_t i = 0; i < g.size(); ++i) {
    sum.Add(g[i] * y[i]);
    magnitude += std::fabs(g[i] * y[i]);
  }
  for (size_t i = 0; i < g.size(); ++i) {
    results[i] = WithinUnits(slice, y[i] * (g[i] - sum.Total()),
                             4 * std::fabs(y[i]) * (std::fabs(g[i]) + magnitude),
                             std::fmax(1, std::fabs(y[i])));
  }
}

void LogSoftmaxBackward(const Slice& slice, std::span<Bounded> results) {
  const std::vector<Real>& g = slice.inputs[0];
  Sum sum;
  Real magnitude = 0;
  for (const Real term : g) {
    sum.Add(term);
    magnitude += std::fabs(term);
  }
  for (size_t i = 0; i < g.size(); ++i) {
    const Real p = Exp(slice, slice.inputs[1][i]);
    results[i] = WithinUnits(slice, g[i] - p * sum.Total(), std::fabs(g[i]) + 8 * p * magnitude);
  }
}

// Work may be split between slices, between columns, or within one slice.
const std::pair<Shape, int64_t> kLargeSlices[] = {
    {{251, 1021}, 1}, {{2503, 101}, 0}, {{620003}, 0}, {{110017, 3}, 0}};

Argument& FirstInput(Call& c, const char* name, const Distribution& data) {
  c.Exhaustive();
  c.Rounds(40, std::size(kLargeSlices));
  // Narrow outputs would round away a change in the order of a sum.
  if (c.large())
    return c.In(name, c.Pick({ACL_FLOAT, ACL_DOUBLE}), kLargeSlices[c.round()].first, data);
  return c.In(name, c.DType(kReals), c.AnyShape(), data);
}

aclDataType FurtherDType(Call& c, const Argument& first) {
  return c.large() ? first.dtype : c.DType(kReals);
}

void AlongAxisCall(Call& c, const std::vector<Argument*>& inputs, SliceReference reference) {
  const Argument& x = *inputs[0];
  const int64_t axis =
      c.Dim("dim", x.rank(), c.large() ? kLargeSlices[c.round()].second : c.Axis(x.rank()));
  Argument& out = c.Out("out", FurtherDType(c, x), x.shape);
  Slice slice = {out.dtype, false};
  for (Argument* tensor : {inputs.front(), inputs.back(), &out}) {
    tensor->Along({axis}).RefusesAllBut(kReals).ExactShape();
    slice.any_double |= tensor->dtype == ACL_DOUBLE;
  }
  if (!c.Run() || out.count() == 0) return;
  const int64_t length = x.SliceLength();
  std::vector<Bounded> results(length);
  for (int64_t first = 0, count = out.count(); first < count; first += length) {
    for (size_t n = 0; n < inputs.size(); ++n) {
      slice.inputs[n].resize(length);
      for (int64_t i = 0; i < length; ++i) slice.inputs[n][i] = (*inputs[n])[first + i];
    }
    reference(slice, results);
    for (int64_t i = 0; i < length; ++i) out.Expect(first + i, results[i]);
  }
}

Argument& Scores(Call& c) { return FirstInput(c, "self", Uniform(-8, 8)).WithSpecials(); }

OP_TEST(aclnnSoftmax) { AlongAxisCall(c, {&Scores(c)}, Softmax); }
OP_TEST(aclnnLogSoftmax) { AlongAxisCall(c, {&Scores(c)}, LogSoftmax); }

OP_TEST(aclnnScaledMaskedSoftmax) {
  auto& x = c.In("x", c.DType(kReals), c.AnyShape(), Uniform(-8, 8)).RefusesAllBut(kReals);
  x.WithSpecials(OneOf({kNan, kInf, -kInf})).WithExtremes(OneOf({1e-40, -6e4, 6e4}));
  auto& mask = c.In("mask", ACL_BOOL, c.Pick({x.shape, c.BroadcastSource(x.shape)}), Truths());
  mask.RefusesDTypes({ACL_FLOAT}).RefusesShapes({{x.count() + 7919}});
  const Real scale = c.Value("scale", c.Pick({1.0, 0.125, -0.3})).value;
  c.Value("fixedTriuMask", 0).Refuses({1});
  auto& out = c.Out("out", c.DType(kReals), x.shape);
  if (!c.Run() || out.count() == 0) return;
  const std::vector<Real> hidden = mask.BroadcastTo(x.shape);
  Slice slice = {out.dtype, x.dtype == ACL_DOUBLE || out.dtype == ACL_DOUBLE};
  const aclDataType working = slice.any_double ? ACL_DOUBLE : ACL_FLOAT;
  std::vector<Bounded> results(x.rank() == 0 ? 1 : x.shape.back());
  for (int64_t first = 0, count = out.count(); first < count; first += std::ssize(results)) {
    slice.inputs[0].clear();
    for (int64_t i = first; i < first + std::ssize(results); ++i) {
      const Real logit = slice.any_double ? static_cast<double>(x[i]) * static_cast<double>(scale)
                                          : RoundedTo(working, x[i] * RoundedTo(working, scale));
      slice.inputs[0].push_back(hidden[i] != 0 ? -kInf : logit);
    }
    Softmax(slice, results);
    for (int64_t i = 0; i < std::ssize(results); ++i) out.Expect(first + i, results[i]);
  }
}

Argument& Gradient(Call& c) {
  return FirstInput(c, "gradOutput", Uniform(-1, 2))
      .WithSpecials(OneOf({0, -0.0, 1e-40, -1e-7, 1, -1000, 6e4, kInf, -kInf, kNan}));
}

OP_TEST(aclnnSoftmaxBackward) {
  Argument& g = Gradient(c);
  Argument& y = c.In("output", FurtherDType(c, g), g.shape, Probabilities());
  y.WithSpecials(OneOf({0, 0, 1, 1e-7, 1e-30, 1e-40, kNan}));
  if (c.Chance(0.5)) y.WithExtremes(y.data);
  AlongAxisCall(c, {&g, &y}, SoftmaxBackward);
}

// Logarithms of probabilities, down to where no gradient could make up for the exponential.
Distribution DeepLogarithms(Rng& rng) {
  const double depth = rng.Pick({3, 100, 200, 760, 1500});
  return Formula("deep logarithms", [depth](Draw& draw) {
    return draw.rng.Chance(0.1) ? -std::fabs(AnyMagnitude(draw.dtype, draw.rng))
                                : -depth * draw.rng.Unit();
  });
}

OP_TEST(aclnnLogSoftmaxBackward) {
  Argument& g = Gradient(c);
  Argument& y = c.In("output", FurtherDType(c, g), g.shape, LogProbabilities());
  y.WithSpecials(OneOf({0, -0.0, -1e-40, -80, -kInf, -kInf, kNan})).WithExtremes(DeepLogarithms(c));
  AlongAxisCall(c, {&g, &y}, LogSoftmaxBackward);
}

}  // namespace
}  // namespace foothill::test
