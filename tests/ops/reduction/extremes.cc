#include <algorithm>
#include <cmath>
#include <numeric>

#include "aclnnop/aclnn_all.h"
#include "aclnnop/aclnn_amax.h"
#include "aclnnop/aclnn_any.h"
#include "aclnnop/aclnn_max.h"
#include "aclnnop/aclnn_min.h"
#include "harness/call.h"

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
  Shape axes(x.rank());
  std::iota(axes.begin(), axes.end(), 0);
  ExpectExtreme(c, x, axes, false, sign);
}

OP_TEST(aclnnAmax) {
  Argument& x = Candidates(c);
  const Shape axes = c.Dims("dim", x.rank());
  ExpectExtreme(c, x, axes, c.Flag("keepDim"), 1);
}
OP_TEST(aclnnMax) { ExtremeOfAll(c, 1); }
OP_TEST(aclnnMin) { ExtremeOfAll(c, -1); }

// One element with the truth value `decisive` settles a slice. About half of the slices have one.
void Verdict(Call& c, bool decisive) {
  c.Rounds(80, 3);
  const aclDataType dtype = c.DType(kWithBool, ACL_BOOL, 0.4);
  const auto element = [=](Draw& draw) {
    const bool rare = draw.rng.Chance(0.7 / draw.length);
    if (rare != decisive) return Encode(dtype, draw.rng.Pick({0.0, -0.0}));
    // One bit, which is not the sign of a float, or NaN.
    const int64_t bits = 8 * SizeOf(dtype) - (IsInteger(dtype) ? 0 : 1);
    if (!IsInteger(dtype) && draw.rng.Chance(0.2)) return Encode(dtype, kNan);
    return Element{uint64_t{1} << draw.rng.Below(bits)};
  };
  const Distribution data = {"a few that decide", element};
  auto& x = c.In("self", dtype, c.AnyShape(), data).WithSpecials().RefusesAllBut(kWithBool);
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
