#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_all.h"
#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_amin.h"
#include "aclnnop/aclnn_aminmax.h"
#include "aclnnop/aclnn_aminmax_all.h"
#include "aclnnop/aclnn_aminmax_dim.h"
#include "aclnnop/aclnn_any.h"
#include "aclnnop/aclnn_cummax.h"
#include "aclnnop/aclnn_cummin.h"
#include "aclnnop/aclnn_max.h"
#include "aclnnop/aclnn_max_dim.h"
#include "aclnnop/aclnn_min.h"
#include "aclnnop/aclnn_min_dim.h"
#include "harness/call.h"
#include "harness/complex.h"
#include "reduction/slices.h"

namespace foothill::test {
namespace {

Argument& Candidates(Call& c) {
  const aclDataType dtype = c.DType(kWithBool);
  const Distribution data = IsInteger(dtype) && c.Chance(0.5) ? AnyBits() : Uniform(-100, 100);
  auto& x = c.In("self", dtype, c.FilledShape(), data).WithSpecials();
  return x.RefusesAllBut(kWithBool).RefusesShapes({Shape(std::max<int64_t>(x.rank(), 1), 0)});
}

// `sign` is 1 for the greatest element and -1 for the least.
void ExpectExtreme(Call& c, Argument& x, const Shape& axes, bool keep, int sign) {
  c.ExpectReduction(x, axes, keep, Ulps(0), [sign](std::span<const Real> slice) {
    const auto loses = [sign](Real a, Real b) { return sign * a < sign * b || std::isnan(b); };
    return std::ranges::max(slice, loses);
  });
}

void ExtremeOfAll(Call& c, int sign) {
  Argument& x = Candidates(c);
  ExpectExtreme(c, x, EveryAxisOf(x), false, sign);
}

void ExtremeAlongDims(Call& c, int sign) {
  Argument& x = Candidates(c);
  const Shape axes = c.Dims("dim", x.rank());
  ExpectExtreme(c, x, axes, c.Flag("keepDim"), sign);
}

OP_TEST(aclnnAmax) { ExtremeAlongDims(c, 1); }
OP_TEST(aclnnAmin) { ExtremeAlongDims(c, -1); }
OP_TEST(aclnnMax) { ExtremeOfAll(c, 1); }
OP_TEST(aclnnMin) { ExtremeOfAll(c, -1); }

// An element of `x` as an extreme sees it.
Real CandidateAt(const Argument& x, int64_t number) {
  return x.dtype == ACL_BOOL ? Real(x[number] != 0) : x[number];
}

// Checks the extreme of a slice, which may be either zero, and returns its first position.
int64_t ExpectExtremeOfSlice(const Argument& x, int64_t slice, int sign, Argument& out) {
  const int64_t length = x.SliceLength();
  int64_t at = 0;
  Real best = CandidateAt(x, slice * length);
  for (int64_t i = 1; i < length && !std::isnan(best); ++i) {
    const Real value = CandidateAt(x, slice * length + i);
    if (sign * value <= sign * best) continue;
    best = value;
    at = i;
  }
  out.Expect(slice, best == 0 && out.Found(slice) == 0 ? out.Found(slice) : best);
  return at;
}

void ExpectBothExtremes(Call& c, Argument& x, const Shape& axes, bool keep) {
  const Shape shape = ReducedShape(x.Along(axes).shape, axes, keep);
  auto& min = c.Out("min", x.dtype, shape).RefusesAllBut({x.dtype});
  auto& max = c.Out("max", x.dtype, shape).RefusesAllBut({x.dtype});
  if (!c.Run()) return;
  for (int64_t slice = 0; slice < min.count(); ++slice) {
    ExpectExtremeOfSlice(x, slice, -1, min);
    ExpectExtremeOfSlice(x, slice, 1, max);
  }
}

OP_TEST(aclnnAminmax) {
  Argument& x = Candidates(c);
  const Shape axes = c.Dims("dim", x.rank());
  ExpectBothExtremes(c, x, axes, c.Flag("keepDim"));
}
OP_TEST(aclnnAminmaxDim) {
  Argument& x = Candidates(c);
  const int64_t axis = c.Dim("dim", x.rank());
  ExpectBothExtremes(c, x, {axis}, c.Flag("keepDim"));
}
OP_TEST(aclnnAminmaxAll) {
  Argument& x = Candidates(c);
  ExpectBothExtremes(c, x, EveryAxisOf(x), false);
}

Argument& DeclarePositions(Call& c, const Shape& shape) {
  return c.Out("indices", c.Pick({ACL_INT64, ACL_INT32}), shape)
      .RefusesAllBut({ACL_INT32, ACL_INT64});
}

void ExtremeAndPosition(Call& c, int sign) {
  Argument& x = Candidates(c);
  const int64_t axis = c.Dim("dim", x.rank());
  const Shape shape = ReducedShape(x.Along({axis}).shape, {axis}, c.Flag("keepDim"));
  auto& values = c.Out("values", x.dtype, shape).RefusesAllBut({x.dtype});
  auto& indices = DeclarePositions(c, shape);
  if (!c.Run()) return;
  for (int64_t slice = 0; slice < values.count(); ++slice) {
    indices.Expect(slice, ExpectExtremeOfSlice(x, slice, sign, values));
  }
}
OP_TEST(aclnnMaxDim) { ExtremeAndPosition(c, 1); }
OP_TEST(aclnnMinDim) { ExtremeAndPosition(c, -1); }

void RunningExtreme(Call& c, int sign, const Shape& shape, int64_t axis) {
  const Distribution trend = Ordered("a noisy trend", [sign](Draw& d) {
    return 0.5 + sign * (0.4 * d.Progress() - 0.01 * d.rng.Unit());
  });
  const Distribution data = c.Pick({Uniform(-100, 100), OneOf({-0.0, 0, -sign * kInf}), trend});
  auto& x = c.In("self", c.DType(kWithBool), shape, data).WithSpecials().RefusesAllBut(kWithBool);
  x.Along({c.Dim("dim", x.rank(), axis)});
  auto& values = c.Out("values", x.dtype, shape).RefusesAllBut({x.dtype}).Along(x.axes);
  auto& indices = DeclarePositions(c, shape).Along(x.axes);
  if (!c.Run()) return;
  const int64_t length = x.SliceLength();
  for (int64_t i = 0, at = 0; i < x.count(); ++i) {
    const Real value = CandidateAt(x, i);
    if (i % length == 0 || std::isnan(value) || sign * value >= sign * CandidateAt(x, at)) at = i;
    values.Expect(i, CandidateAt(x, at));
    indices.Expect(i, at % length);
  }
}

void RunningExtreme(Call& c, int sign) {
  const Shape shape = c.AnyShape();
  RunningExtreme(c, sign, shape, c.Axis(std::ssize(shape)));
}
OP_TEST(aclnnCummax) { RunningExtreme(c, 1); }
OP_TEST(aclnnCummin) { RunningExtreme(c, -1); }

OP_EXAMPLE(aclnnCummax, SlicesOfSeveralBlocks) {
  c.Rounds(6);
  RunningExtreme(c, 1, c.round() % 2 == 0 ? Shape{9001} : Shape{1100, 9}, 0);
}

// One element with the truth value `decisive` settles a slice. About half of the slices have one.
void Verdict(Call& c, bool decisive) {
  c.Rounds(80, 3);
  const auto element = [=](Draw& draw) {
    const aclDataType dtype = draw.dtype;
    const bool rare = draw.rng.Chance(0.7 / draw.length);
    if (rare != decisive) return Encode(dtype, draw.rng.Pick({0.0, -0.0}));
    // One bit, which is not the sign of a float, or NaN.
    const int64_t bits = 8 * SizeOf(dtype) - (IsInteger(dtype) ? 0 : 1);
    if (!IsInteger(dtype) && draw.rng.Chance(0.2)) return Encode(dtype, kNan);
    return Element{uint64_t{1} << draw.rng.Below(bits)};
  };
  const aclDataType dtype = c.DType(AllDTypes(), ACL_BOOL, 0.4);
  auto& x = c.In("self", dtype, c.AnyShape(), InBothParts({"a few that decide", element}));
  x.WithSpecials(InBothParts(Specials()));
  const Shape axes = c.Dims("dim", x.rank());
  const Shape shape = ReducedShape(x.Along(axes).shape, axes, c.Flag("keepDim"));
  auto& out = c.Out("out", c.Pick({ACL_BOOL, ACL_UINT8}), shape);
  out.RefusesAllBut({ACL_BOOL, ACL_UINT8});
  if (!c.Run()) return;
  for (int64_t number = 0, length = x.SliceLength(); number < out.count(); ++number) {
    bool decided = false;
    for (int64_t i = 0; i < length; ++i) decided |= (x[number * length + i] != 0) == decisive;
    out.Expect(number, decided == decisive ? 1 : 0);
  }
}
OP_TEST(aclnnAll) { Verdict(c, false); }
OP_TEST(aclnnAny) { Verdict(c, true); }

}  // namespace
}  // namespace foothill::test
