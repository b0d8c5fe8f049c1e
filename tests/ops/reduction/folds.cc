#include <algorithm>
#include <cmath>
#include <numeric>

#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argmin.h"
#include "aclnnop/aclnn_argsort.h"
#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_foreach_norm.h"
#include "aclnnop/aclnn_linalg_vector_norm.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_nansum.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_trace.h"
#include "foreach/lists.h"
#include "harness/call.h"
#include "harness/extremes.h"

namespace foothill::test {
namespace {

// A shape and some of its axes, in ascending order.
struct Folding {
  Shape shape;
  Shape axes;

  bool Has(int64_t axis) const { return std::count(axes.begin(), axes.end(), axis) > 0; }

  // The numbers of the elements that begin a slice or, if `along`, that make up the first.
  Shape Numbers(bool along) const {
    Shape numbers = {0};
    for (int64_t axis = 0; axis < std::ssize(shape); ++axis) {
      Shape longer;
      for (const int64_t number : numbers) {
        for (int64_t i = 0, n = Has(axis) == along ? shape[axis] : 1; i < n; ++i) {
          longer.push_back(number * shape[axis] + i);
        }
      }
      numbers = longer;
    }
    return numbers;
  }
};

// Large calls are shared among threads by rows, by columns, or in parts of either.
const Folding kLargeFoldings[] = {
    {{601, 503}, {1}}, {{2, 270001}, {1}}, {{13001, 23}, {0}}, {{66, 4200}, {0}}};

Folding DrawAxis(Call& c, const Shape& shape) {
  if (c.large()) return kLargeFoldings[c.round() % 4];
  return {shape, {c.Axis(std::ssize(shape))}};
}

Folding DrawAxes(Call& c) {
  if (c.large()) return kLargeFoldings[c.round() % 4];
  const Shape shape = c.AnyShape();
  return {shape, c.Axes(std::ssize(shape))};
}

void DeclareDim(Call& c, const Folding& folding) {
  c.Dim("dim", std::ssize(folding.shape), folding.axes[0]);
}

void DeclareDims(Call& c, const Folding& folding) {
  c.Dims("dims", std::ssize(folding.shape), folding.axes);
}

Shape DrawResult(Call& c, const Folding& folding, bool keep) {
  const Shape result = ReducedShape(folding.shape, folding.axes, keep);
  return result.empty() && c.Chance(0.5) ? Shape{1} : result;
}

aclDataType DrawNumberType(Call& c) {
  if (c.large()) return c.Pick({ACL_FLOAT, ACL_DOUBLE});
  const aclDataType real = c.Pick({ACL_FLOAT, ACL_FLOAT16, ACL_BF16, ACL_DOUBLE});
  return c.DType(kWithBool, real, 0.5);
}

// The value in `dtype`, as a sum sees it. Integers wrap only when they are stored.
Real Converted(Real value, aclDataType from, aclDataType to) {
  if (from == ACL_BOOL || to == ACL_BOOL) return value != 0 ? 1 : 0;
  if (IsInteger(to)) return std::trunc(value);
  return RoundedTo(to, value);
}

// A sum in any dtype, with the bound on its error.
class Tally {
 public:
  // The elements are converted to `to` first, unless the fold `averages`.
  Tally(aclDataType from, aclDataType to, bool scans, bool averages = false)
      : from_(from), to_(to), read_as_(averages ? ACL_DOUBLE : to), scans_(scans) {}

  void Add(Real value) {
    value = from_ == to_ && to_ != ACL_BOOL ? value : Converted(value, from_, read_as_);
    if (IsInteger(to_)) bits_ += static_cast<int64_t>(value);
    sum_ += value;
    sizes_ += std::fabs(value);
    ++count_;
  }

  void Expect(Argument& out, int64_t number, Real divisor = 1) const {
    if (to_ == ACL_BOOL) return out.Expect(number, sum_ != 0 ? 1 : 0);
    if (IsInteger(to_)) return out.Expect(number, Decode(to_, &bits_));
    const double unit = to_ == ACL_DOUBLE ? 0x1p-48 : scans_ ? count_ * 0x1p-53 : 0x1p-20;
    out.ExpectUlps(number, sum_ / divisor, 0.51, static_cast<double>(unit * sizes_ / divisor));
  }

 private:
  aclDataType from_, to_, read_as_;
  bool scans_;
  uint64_t bits_ = 0;
  Real sum_ = 0, sizes_ = 0;
  double count_ = 0;
};

Argument& Summands(Call& c, aclDataType from, aclDataType to, const Shape& shape) {
  const Distribution data = IsInteger(from) && IsInteger(to) ? AnyBits()
                            : c.Chance(0.5)                  ? Uniform(-100, 100)
                                                             : Uniform(0, 3);
  auto& x = c.In("self", from, shape, data);
  return IsInteger(from) || IsInteger(to) ? x : x.WithSpecials(OneOf({kInf, -kInf, kNan, -0.0}));
}

aclDataType DrawWideRealType(Call& c) {
  return c.large() ? (c.round() % 3 == 0 ? ACL_FLOAT : ACL_DOUBLE)
                   : c.Pick({ACL_FLOAT, ACL_FLOAT, ACL_DOUBLE, ACL_DOUBLE, ACL_BF16});
}

void ExpectSums(const Argument& x, const Folding& folding, Argument& out, bool averages,
                bool skips_nan = false) {
  const Shape along = folding.Numbers(true);
  int64_t number = 0;
  for (const int64_t start : folding.Numbers(false)) {
    Tally tally(x.dtype, out.dtype, false, averages);
    for (const int64_t step : along) {
      if (!skips_nan || !std::isnan(x[start + step])) tally.Add(x[start + step]);
    }
    tally.Expect(out, number++, averages ? along.size() : 1);
  }
}

void SumCall(Call& c, bool averages, bool extreme = false) {
  c.Rounds(80, averages == extreme ? 4 : 1);
  const Folding folding = DrawAxes(c);
  const aclDataType from = extreme ? DrawWideRealType(c) : DrawNumberType(c);
  aclDataType to = extreme || c.large() ? from : c.DType(kWithBool, from, 0.6);
  if (averages && IsInteger(to)) to = c.Pick(kReals);
  const bool keep = c.Chance(0.5);
  auto& x = Summands(c, from, to, folding.shape);
  if (extreme) x.data = Extremes(c);
  DeclareDims(c, folding);
  c.Value("keepDim", keep);
  c.Value("dtype", to).Refuses({ACL_UINT16, -1});
  auto& out = c.Out("out", to, DrawResult(c, folding, keep));
  if (averages) out.RefusesDTypes({ACL_INT64});
  if (c.Run()) ExpectSums(x, folding, out, averages);
}

OP_TEST(aclnnReduceSum) { SumCall(c, false); }
OP_TEST(aclnnMean) { SumCall(c, true); }
OP_TEST(aclnnReduceSum, Extremes) { SumCall(c, false, true); }
OP_TEST(aclnnMean, Extremes) { SumCall(c, true, true); }

OP_TEST(aclnnReduceNansum) {
  const Folding folding = DrawAxes(c);
  const aclDataType from = DrawNumberType(c);
  const aclDataType to = c.DType(kWithBool, from, 0.6);
  auto& x = Summands(c, from, to, folding.shape).RefusesAllBut(kWithBool);
  if (!IsInteger(from)) x.data = Mix(x.data, OneOf({kNan}), c.Pick({0.1, 0.99}));
  c.Dims("dim", x.rank(), folding.axes);
  const bool keep = c.Flag("keepDim");
  c.Value("dtype", to).Refuses({ACL_UINT16, -1});
  auto& out = c.Out("out", to, DrawResult(c, folding, keep));
  if (c.Run()) ExpectSums(x, folding, out, false, true);
}

OP_TEST(aclnnMeanV2) {
  Folding folding = DrawAxes(c);
  const aclDataType dtype = c.DType(kReals);
  auto& x = Summands(c, dtype, dtype, folding.shape);
  const bool names_none = c.Chance(0.3);
  c.Integers("dim", names_none ? Shape{} : folding.axes).RefusesShapes({{8}, {0, 0}});
  const bool keep = c.Flag("keepDim");
  const bool copies = c.Flag("noopWithEmptyAxes") && names_none;
  if (names_none) {
    folding.axes.resize(copies ? 0 : x.rank());
    std::iota(folding.axes.begin(), folding.axes.end(), 0);
  }
  auto& out = c.Out("out", dtype, copies ? x.shape : DrawResult(c, folding, keep));
  if (c.Run()) ExpectSums(x, folding, out, true);
}

OP_TEST(aclnnTrace) {
  const aclDataType from = c.DType(kNumbers);
  const aclDataType to = IsInteger(from) ? ACL_INT64 : from;
  auto& x = Summands(c, from, to, c.AnyShape(2, 2)).RefusesShapes({{4}, {2, 2, 2}});
  auto& out = c.Out("out", to, {}).RefusesDTypes({IsInteger(from) ? ACL_BOOL : ACL_INT64});
  if (!c.Run()) return;
  Tally tally(from, to, false);
  for (int64_t i = 0; i < std::ranges::min(x.shape); ++i) tally.Add(x.At({i, i}));
  tally.Expect(out, 0);
}

// They are summed in float, and again in double if that overflows.
OP_EXAMPLE(aclnnMean, OfShortColumns) {
  c.Rounds(8);
  const Folding folding = {{c.round() / 2 * 2 + 3, 4200}, {0}};
  const Distribution data = Mix(Uniform(-9, 9), OneOf({3e38}), c.round() % 2 * 0.02);
  auto& x = c.In("self", ACL_FLOAT, folding.shape, data);
  c.Integers("dims", folding.axes);
  c.Value("keepDim", false);
  c.Value("dtype", ACL_FLOAT);
  auto& out = c.Out("out", ACL_FLOAT, {4200});
  if (c.Run()) ExpectSums(x, folding, out, true);
}

OP_EXAMPLE(aclnnMean, OfNumbersWhoseSumOverflows) {
  auto& x = c.In("self", ACL_FLOAT, {2}, Values({3e38}));
  c.Integers("dims", {0});
  c.Value("keepDim", true);
  c.Value("dtype", ACL_FLOAT);
  auto& out = c.Out("out", ACL_FLOAT, {1});
  if (c.Run()) out.Expect(0, x[0]);
}

OP_EXAMPLE(aclnnMean, OfElementsThatOverflowItsDtype) {
  c.Rounds(2);
  const bool wide = c.round() == 1;
  const aclDataType dtype = wide ? ACL_FLOAT : ACL_FLOAT16;
  c.In("self", wide ? ACL_DOUBLE : ACL_FLOAT, {2}, Values({wide ? 0x1p128 : 0x1p16, 0}));
  c.Integers("dims", {0});
  c.Value("keepDim", true);
  c.Value("dtype", dtype);
  auto& out = c.Out("out", dtype, {1});
  if (c.Run()) out.Expect(0, wide ? 0x1p127 : 0x1p15);
}

// Each 0.1 is rounded the same way, so a plain running sum drifts far.
OP_EXAMPLE(aclnnReduceSum, LongAxesDoNotDrift) {
  c.Rounds(4);
  constexpr int64_t kLength = 1 << 22;
  const aclDataType dtype = c.round() % 2 == 0 ? ACL_FLOAT : ACL_DOUBLE;
  const bool columns = c.round() >= 2;
  const Shape shape = columns ? Shape{kLength / 4, 4} : Shape{kLength, 1};
  auto& x = c.In("self", dtype, shape, Values({0.1}));
  c.Integers("dims", {0});
  c.Value("keepDims", false);
  c.Value("dtype", dtype);
  auto& out = c.Out("out", dtype, {shape[1]});
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) out.ExpectUlps(i, x[0] * shape[0], 8);
}

// The slices are made of long rows that lie apart.
OP_EXAMPLE(aclnnReduceSum, OuterAndInnerAxes) {
  const Folding folding = {{9, 3, 700}, {0, 2}};
  auto& x = c.In("self", ACL_INT32, folding.shape, AnyBits());
  c.Integers("dims", folding.axes);
  c.Value("keepDims", true);
  c.Value("dtype", ACL_INT64);
  auto& out = c.Out("out", ACL_INT64, {1, 3, 1});
  if (!c.Run()) return;
  for (int64_t i = 0; i < 3; ++i) {
    Real sum = 0;
    for (const int64_t step : folding.Numbers(true)) sum += x[700 * i + step];
    out.Expect(i, sum);
  }
}

Real NormOf(const Argument& x, int64_t start, const Shape& along, Real p) {
  Real extreme = p < 0 ? kInf : 0;
  Real nonzero = 0;
  for (const int64_t step : along) {
    const Real size = std::fabs(x[start + step]);
    if (std::isnan(size) && p != 0) return size;
    extreme = p < 0 ? std::min(extreme, size) : std::max(extreme, size);
    nonzero += size != 0 ? 1 : 0;
  }
  if (p == 0) return nonzero;
  if (std::isinf(p) || !std::isnormal(extreme)) return extreme;
  // The powers themselves may be beyond even a long double.
  Real sum = 0, lost = 0;
  for (const int64_t step : along) {
    const Real ratio = std::fabs(x[start + step]) / extreme;
    const Real term = (p == 2 ? ratio * ratio : std::pow(ratio, p)) - lost;
    lost = (sum + term) - sum - term;
    sum += term;
  }
  return extreme * std::pow(sum, 1 / p);
}

void ExpectNorm(Argument& out, int64_t number, Real norm, double power) {
  const bool rounds = out.dtype == ACL_DOUBLE && power != 0 && std::isnormal(norm);
  const Real relative =
      rounds ? 0x1p-52 * (2 + 18 / std::fabs(power) + std::fabs(std::log(norm))) : 0;
  out.ExpectUlps(
      number, norm, 0.51,
      rounds ? static_cast<double>(relative * norm) + SubnormalSlack(ACL_DOUBLE, norm) : 0);
}

// A dtype that holds every value of this one.
aclDataType DrawAsWide(Call& c, aclDataType dtype) {
  return c.Chance(0.7) ? dtype : Promoted(dtype, c.Rng::Pick(kReals));
}

void NormCall(Call& c, bool extreme, bool is_linalg = false) {
  c.Rounds(80, extreme ? 3 : 2);
  const Folding folding = DrawAxes(c);
  const bool keep = c.Chance(0.5);
  const Shape along = folding.Numbers(true);
  // The squares of the last data overflow a float.
  auto& x = c.In("self", c.Pick(kReals), folding.shape,
                 c.Pick({Uniform(-3, 3), Uniform(-3, 3), Uniform(-1e30, 1e30)}));
  x.WithSpecials(OneOf({kInf, -kInf, kNan, -0.0})).RefusesDTypes({ACL_INT32});
  double power = c.Pick({2.0, 2.0, 0.0, 1.0, kInf, -kInf, 3.0, 0.5, -1.5});
  if (extreme) {
    x.dtype = DrawWideRealType(c);
    x.data = Extremes(c);
    power =
        c.Pick({2.0, 2.0, 1.0, 3.0, 0.5, -1.0, -2.0, -0.75, 100.0, 500.0, -100.0, 0x1p60, 0x1p-30});
  }
  if (along.empty()) power = c.Pick({0, 2, 3});
  if (c.large()) power = c.round() == 0 || extreme ? 2 : kInf;
  auto& p = c.Scalar(is_linalg ? "ord" : "p", power).Refuses({kNan});
  c.Dims(is_linalg ? "dim" : "dims", x.rank(), folding.axes);
  c.Value("keepDim", keep);
  const aclDataType result = is_linalg ? DrawAsWide(c, x.dtype) : c.DType(kReals, x.dtype, 0.7);
  if (is_linalg) c.Value("dtype", result).Refuses({ACL_INT32, -1});
  if (is_linalg && result != ACL_DOUBLE) c.Refuses("dtype", [&] { x.dtype = ACL_DOUBLE; });
  auto& out = c.Out("out", result, DrawResult(c, folding, keep));
  c.Refuses(p.name, [&] {
    x.shape.assign(std::max<int64_t>(x.rank(), 1), 0);
    p.value = c.Pick({-2.0, kInf});
  });
  if (!c.Run()) return;
  int64_t number = 0;
  for (const int64_t start : folding.Numbers(false)) {
    ExpectNorm(out, number++, NormOf(x, start, along, power), power);
  }
}
OP_TEST(aclnnNorm) { NormCall(c, false); }
OP_TEST(aclnnNorm, Extremes) { NormCall(c, true); }
OP_TEST(aclnnLinalgVectorNorm) { NormCall(c, false, true); }

OP_TEST(aclnnForeachNorm) {
  std::vector<Argument*> inputs, outputs;
  c.List("x");
  for (const auto& [dtype, shape] : DrawEntries(c, kReals)) {
    inputs.push_back(&c.Item(dtype, shape, Uniform(-3, 3)).RefusesAllBut(kReals));
    inputs.back()->WithSpecials(OneOf({kInf, -kInf, kNan, -0.0}));
  }
  const bool filled = std::ranges::all_of(inputs, &Argument::count);
  const double power = c.Pick({1.0, 2.0, 2.0, filled ? kInf : 3.0});
  c.Scalar("p", power).Refuses({kNan});
  c.List("out");
  for (const Argument* x : inputs) {
    outputs.push_back(&c.OutItem(DrawAsWide(c, x->dtype), Shape(c.Below(2), 1)));
    outputs.back()->RefusesDTypes({ACL_INT32, x->dtype == ACL_BF16 ? ACL_FLOAT16 : ACL_BF16});
  }
  if (!c.Run()) return;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Shape all = Folding{{inputs[i]->count()}, {0}}.Numbers(true);
    ExpectNorm(*outputs[i], 0, NormOf(*inputs[i], 0, all, power), power);
  }
}

// With so high a power, the norm is the first element.
void VerifyHighPower(Call& c, const std::vector<double>& values, double power) {
  c.Rounds(2);
  const aclDataType dtype = c.round() == 0 ? ACL_FLOAT : ACL_DOUBLE;
  auto& x = c.In("self", dtype, {std::ssize(values)}, Values(values));
  c.Scalar("p", power);
  c.Integers("dims", {0});
  c.Value("keepDim", true);
  auto& out = c.Out("out", dtype, {1});
  if (c.Run()) out.Expect(0, x[0]);
}
OP_EXAMPLE(aclnnNorm, APowerThatUnderflows) { VerifyHighPower(c, {1e-4}, 100); }
OP_EXAMPLE(aclnnNorm, APowerThatOverflows) { VerifyHighPower(c, {5, 2}, 500); }
OP_EXAMPLE(aclnnNorm, ANegativePowerThatUnderflows) { VerifyHighPower(c, {5, 20}, -500); }

// NaN is greatest.
bool Precedes(Real a, Real b) { return std::isnan(b) ? !std::isnan(a) : a < b; }

Argument& Keys(Call& c, aclDataType dtype, const Shape& shape) {
  const Distribution data = c.Pick(
      {AnyBits(), Uniform(-100, 100), OneOf({-1, -0.0, 0, 1}), OneOf({-kInf}), Uniform(0, 1e4)});
  return c.In("self", dtype, shape, dtype == ACL_BOOL ? OneOf({0, 1}) : data)
      .WithSpecials(dtype == ACL_BOOL ? OneOf({1}) : Specials());
}

// `sign` is 1 for the greatest element and -1 for the least.
void PositionCall(Call& c, int sign) {
  c.Rounds(sign > 0 ? 100 : 40, sign > 0 ? 4 : 1);
  Folding folding = DrawAxis(c, c.AnyShape());
  if (folding.Numbers(true).empty()) folding.shape[folding.axes[0]] = 1;
  const bool keep = c.Chance(0.5);
  auto& x = Keys(c, c.DType(kNumbers), folding.shape);
  x.RefusesDTypes({ACL_BOOL}).RefusesShapes({Shape(std::max<int64_t>(x.rank(), 1), 0)});
  DeclareDim(c, folding);
  c.Value("keepDim", keep);
  auto& out = c.Out("out", c.Pick({ACL_INT32, ACL_INT64}), DrawResult(c, folding, keep));
  out.RefusesDTypes({ACL_FLOAT, ACL_INT16});
  if (!c.Run()) return;
  const Shape along = folding.Numbers(true);
  int64_t number = 0;
  for (const int64_t start : folding.Numbers(false)) {
    const auto less = [&](int64_t a, int64_t b) {
      return Precedes(sign * x[start + a], sign * x[start + b]);
    };
    out.Expect(number++, std::max_element(along.begin(), along.end(), less) - along.begin());
  }
}
OP_TEST(aclnnArgMax) { PositionCall(c, 1); }
OP_TEST(aclnnArgMin) { PositionCall(c, -1); }

void ScanCall(Call& c, bool extreme) {
  c.Rounds(80, extreme ? 3 : 4);
  const Folding folding = DrawAxis(c, c.AnyShape());
  const aclDataType from = extreme ? DrawWideRealType(c) : DrawNumberType(c);
  const aclDataType to = extreme || c.large() ? from : c.DType(kNumbers, from, 0.6);
  auto& x = Summands(c, from, to, folding.shape);
  if (extreme) x.data = Extremes(c);
  DeclareDim(c, folding);
  c.Value("dtype", to).Refuses({ACL_BOOL});
  auto& out = c.Out("out", to, x.shape);
  if (!c.Run()) return;
  const Shape along = folding.Numbers(true);
  for (const int64_t start : folding.Numbers(false)) {
    Tally tally(from, to, true);
    for (const int64_t step : along) {
      tally.Add(x[start + step]);
      tally.Expect(out, start + step);
    }
  }
}
OP_TEST(aclnnCumsum) { ScanCall(c, false); }
OP_TEST(aclnnCumsum, Extremes) { ScanCall(c, true); }

// One order alone has every position once, and no element before a lesser or an earlier equal one.
void SortCall(Call& c, const Folding& folding, aclDataType dtype) {
  const bool descending = c.Chance(0.5);
  auto& x = Keys(c, dtype, folding.shape);
  DeclareDim(c, folding);
  c.Value("descending", descending);
  auto& out = c.Out("out", c.Pick({ACL_INT32, ACL_INT64}), x.shape).RefusesDTypes({ACL_FLOAT});
  if (!c.Run()) return;
  const Shape along = folding.Numbers(true);
  for (const int64_t start : folding.Numbers(false)) {
    int64_t last = -1;
    for (const int64_t step : along) {
      const auto position = static_cast<int64_t>(out.Found(start + step));
      Require(position >= 0 && position < std::ssize(along), "positions lie on the axis");
      if (last >= 0) {
        Real a = x[start + along[last]], b = x[start + along[position]];
        if (descending) std::swap(a, b);
        Require(Precedes(a, b) || (!Precedes(b, a) && last < position), "the sort is stable");
      }
      out.Expect(start + step, last = position);
    }
  }
}

OP_TEST(aclnnArgsort) {
  c.Rounds(100, 3);
  SortCall(c, DrawAxis(c, c.AnyShape()), DrawNumberType(c));
}

// On both sides of each length at which the method or its working space changes.
OP_EXAMPLE(aclnnArgsort, EveryMethod) {
  constexpr int64_t kLengths[] = {64, 65, 128, 129, 256, 257, 4096, 4097, 65536, 65537};
  c.Rounds(20);
  const int64_t length = kLengths[c.round() / 2];
  SortCall(c, {{c.round() == 19 ? 9 : 2, length}, {1}}, c.round() % 2 == 0 ? ACL_INT64 : ACL_FLOAT);
}

}  // namespace
}  // namespace foothill::test
