#include "aclnnop/aclnn_geglu.h"
#include "aclnnop/aclnn_geglu_backward.h"
#include "aclnnop/aclnn_glu.h"
#include "aclnnop/aclnn_glu_backward.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "aclnnop/aclnn_swi_glu_grad.h"
#include "activation/formulas.h"

namespace foothill::test::unary {
namespace {

// Declares a tensor and the dim along which it is halved. For a gradient, gradOutput comes before
// them, and for that of GeGluV3, gelu comes between them.
struct Halves {
  enum Others : uint8_t { kNone, kGradient, kGradientAndGelu };

  Halves(Call& c, const char* name, Others others = kNone)
      : shape(c.AnyShape(1)),
        dtype(c.DType(kReals)),
        dy(others == kNone ? nullptr : &Beside(c, "gradOutput")),
        whole(c.In(name, dtype, shape, Uniform(-12, 12))),
        gelu(others == kGradientAndGelu ? &Beside(c, "gelu") : nullptr) {
    const int64_t axis = c.Dim("dim", whole.rank());
    if (c.Chance(0.2)) whole.data = Uniform(-150, 150);
    run = Count(Shape(shape.begin() + axis, shape.end()));
    if (others != kNone) whole.WithExtremes(ExtremeFactors());
    Shape odd = shape;
    odd[axis] = (whole.shape[axis] *= 2) + 1;
    whole.RefusesShapes({odd, {}}).RefusesDTypes({ACL_INT32});
  }

  Argument& Beside(Call& c, const char* name) const {
    return c.In(name, dtype, shape, Uniform(-3, 3)).Tied().WithExtremes(ExtremeFactors());
  }

  // Where element i of a half lies in the whole.
  int64_t Place(bool first, int64_t i) const { return i + (i / run + (first ? 0 : 1)) * run; }
  Real operator()(bool first, int64_t i) const { return whole[Place(first, i)]; }

  Shape shape;
  aclDataType dtype;
  Argument* dy;
  Argument& whole;
  Argument* gelu;
  int64_t run = 0;
};

// A sigmoid that is subnormal may be 0.
void ExpectTimesSigmoid(Argument& out, int64_t i, aclDataType dtype, Real gate, Real factor) {
  const Real sigmoid = 1 / (1 + std::exp(-gate));
  const Real slack = SubnormalSlack(dtype, sigmoid) * std::fabs(factor);
  ExpectNear(out, i, dtype, sigmoid * factor, 5,
             static_cast<double>(slack) + Ulp(Working(dtype), 0));
}

OP_TEST(aclnnGlu) {
  const Halves x(c, "self");
  Argument& out = OutFor(c, x.dtype, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i)
    ExpectTimesSigmoid(out, i, x.dtype, x(false, i), x(true, i));
}

OP_TEST(aclnnGluBackward) {
  const Halves x(c, "self", Halves::kGradient);
  Argument& out = c.Out("gradInput", x.dtype, x.whole.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < x.dy->count(); ++i) {
    const Real dy = (*x.dy)[i], sigmoid = 1 / (1 + std::exp(-x(false, i)));
    ExpectTimesSigmoid(out, x.Place(true, i), x.dtype, x(false, i), dy);
    const Real factor = dy * x(true, i);
    const Slope slope = {sigmoid, -sigmoid * sigmoid, 4};
    ExpectSlope(out, x.Place(false, i), factor, slope);
  }
}

void ExpectSwiGlu(Argument& out, int64_t i, aclDataType dtype, Real gate, Real value) {
  const Real right = Silu(gate).value * value;
  ExpectNear(out, i, dtype, right, 5, SubnormalSlack(dtype, right));
}

OP_TEST(aclnnSwiGlu) {
  const Halves x(c, "x");
  Argument& out = OutFor(c, x.whole.dtype, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    ExpectSwiGlu(out, i, x.whole.dtype, x(true, i), x(false, i));
  }
}

OP_TEST(aclnnSwiGluGrad) {
  const Halves x(c, "self", Halves::kGradient);
  Argument& out = c.Out("gradInput", x.dtype, x.whole.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < x.dy->count(); ++i) {
    const Real dy = (*x.dy)[i];
    ExpectSlope(out, x.Place(true, i), WorkingProduct(x.dtype, dy, x(false, i)),
                SiluSlope(x(true, i)));
    ExpectSwiGlu(out, x.Place(false, i), x.dtype, x(true, i), dy);
  }
}

// The first row holds the gates, and the second their factors.
Argument& ExtremeGates(Call& c, const char* name) {
  Argument& x = ExtremeInput(c, name);
  x.data = {"gates and extremes", [gates = x.data, values = Extremes(c)](Draw& draw) {
              return (draw.slice == 0 ? gates : values).draw(draw);
            }};
  c.Rounds(200);
  c.Value("dim", 0);
  return x;
}

OP_EXAMPLE(aclnnSwiGlu, Extremes) {
  const Argument& x = ExtremeGates(c, "x");
  const int64_t count = x.shape[1];
  Argument& out = c.Out("out", x.dtype, {1, count});
  if (!c.Run()) return;
  for (int64_t i = 0; i < count; ++i) ExpectSwiGlu(out, i, x.dtype, x[i], x[count + i]);
}

OP_EXAMPLE(aclnnSwiGlu, ALargeFactorKeepsATinyGate) {
  c.In("x", ACL_FLOAT, {2}, Values({-90, 1e38}));
  c.Value("dim", 0);
  Argument& out = c.Out("out", ACL_FLOAT, {1});
  if (c.Run()) out.ExpectUlps(0, -7.3746111, 5);
}

void ExpectGeGlu(Argument& out, Argument& activated, int64_t i, const Expected& gelu, Real value) {
  ExpectNear(activated, i, out.dtype, gelu.value, gelu.ulps, SubnormalSlack(out.dtype, gelu.value));
  const Real right = gelu.value * value;
  ExpectNear(out, i, out.dtype, right, 2 * gelu.ulps + 1, SubnormalSlack(out.dtype, right));
  if (SizeOf(out.dtype) > 2 && std::fabs(activated.Found(i)) >= 256 * SmallestNormal(out.dtype)) {
    ExpectNear(out, i, out.dtype, activated.Found(i) * value, kRounded);
  }
}

OP_TEST(aclnnGeGluV3) {
  const Halves x(c, "self");
  const Function gelu = Approximates(c) ? TanhGelu : Gelu;
  const bool left = c.Value("activateLeft", c.Below(2)).value != 0;
  Argument& out = c.Out("out", x.whole.dtype, x.shape);
  Argument& activated = c.Out("outGelu", x.whole.dtype, x.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    ExpectGeGlu(out, activated, i, gelu(x(left, i)), x(!left, i));
  }
}

OP_EXAMPLE(aclnnGeGluV3, Extremes) {
  const Argument& x = ExtremeGates(c, "self");
  const int64_t count = x.shape[1];
  const Function gelu = Approximates(c) ? TanhGelu : Gelu;
  c.Value("activateLeft", true);
  Argument& out = c.Out("out", x.dtype, {1, count});
  Argument& activated = c.Out("outGelu", x.dtype, out.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < count; ++i) ExpectGeGlu(out, activated, i, gelu(x[i]), x[count + i]);
}

OP_TEST(aclnnGeGluV3Backward) {
  const Halves x(c, "self", Halves::kGradientAndGelu);
  const auto slope_at = Approximates(c) ? TanhGeluSlope : GeluSlope;
  const bool left = c.Flag("activateLeft");
  Argument& out = c.Out("gradInput", x.dtype, x.whole.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < x.dy->count(); ++i) {
    const Real dy = (*x.dy)[i];
    ExpectSlope(out, x.Place(left, i), WorkingProduct(x.dtype, dy, x(!left, i)),
                slope_at(x(left, i)));
    ExpectNear(out, x.Place(!left, i), x.dtype, dy * (*x.gelu)[i], kRounded);
  }
}

}  // namespace
}  // namespace foothill::test::unary
