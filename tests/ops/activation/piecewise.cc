#include "aclnnop/aclnn_hardshrink.h"
#include "aclnnop/aclnn_hardsigmoid.h"
#include "aclnnop/aclnn_hardswish.h"
#include "aclnnop/aclnn_hardtanh.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_prelu.h"
#include "aclnnop/aclnn_prelu_backward.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_softshrink.h"
#include "aclnnop/aclnn_threshold.h"
#include "unary/expected.h"

namespace foothill::test::unary {
namespace {

Real Ramp(Real x) { return std::isnan(x) ? x : std::clamp<Real>(x + 3, 0, 6) / 6; }
Expected Hardsigmoid(Real x) { return {Ramp(x), 2}; }
Expected Hardswish(Real x) { return {x * Ramp(x), 3}; }

OP_TEST(aclnnHardsigmoid) { Finish(c, Input(c, kReals), Hardsigmoid); }
OP_TEST(aclnnInplaceHardsigmoid) { Finish(c, Input(c, kReals, kInPlace), Hardsigmoid); }
OP_EXAMPLE(aclnnHardsigmoid, Extremes) { FinishAlike(c, ExtremeInput(c), Hardsigmoid); }
OP_TEST(aclnnHardswish) { Finish(c, Input(c, kReals), Hardswish); }
OP_TEST(aclnnInplaceHardswish) { Finish(c, Input(c, kReals, kInPlace), Hardswish); }
OP_EXAMPLE(aclnnHardswish, Extremes) { FinishAlike(c, ExtremeInput(c), Hardswish); }

Real Rectified(Real x) { return x < 0 ? 0 : x; }
OP_TEST(aclnnRelu) { FinishExact(c, Input(c, kNumbers), Rectified); }
OP_TEST(aclnnInplaceRelu) { FinishExact(c, Input(c, kNumbers, kInPlace), Rectified); }

Function Leaking(Real slope) {
  return [slope](Real x) { return Expected{x > 0 ? x : x * slope, kRounded}; };
}
void LeakyRelu(Call& c, Form form) {
  Argument& self = Input(c, kReals, form);
  Finish(c, self, Leaking(c.Scalar("negativeSlope", c.Pick({0.01, 0.0, -2.0})).value));
}
OP_TEST(aclnnLeakyRelu) { LeakyRelu(c, kPlain); }
OP_TEST(aclnnInplaceLeakyRelu) { LeakyRelu(c, kInPlace); }
OP_EXAMPLE(aclnnLeakyRelu, Extremes) {
  const Argument& self = ExtremeInput(c);
  FinishAlike(c, self, Leaking(ExtremeScalar(c, "negativeSlope", self.dtype)));
}

void Threshold(Call& c, Form form) {
  Argument& self = Input(c, kNumbers, form, 9);
  Argument& threshold = c.Scalar("threshold", c.Pick({0.0, 1.0, 2.5}));
  const Real value =
      AnyScalar(c, "value", self, IsInteger(self.dtype) ? DTypes{ACL_INT64, ACL_BOOL} : kWithBool)
          .value;
  if (IsInteger(self.dtype)) threshold.Refuses({kNan, 0x1p63, -0x1p64});
  FinishExact(c, self, [&](Real x) { return x <= threshold.value ? value : x; });
}
OP_TEST(aclnnThreshold) { Threshold(c, kPlain); }
OP_TEST(aclnnInplaceThreshold) { Threshold(c, kInPlace); }

void Hardtanh(Call& c, Form form) {
  Argument& self = Input(c, kNumbers, form, 9);
  const bool is_integer = IsInteger(self.dtype);
  Argument& low = c.Scalar("minVal", c.Pick({self.dtype == ACL_UINT8 ? 0 : -1.5, 0.3, 7.0}));
  const Real high = c.Scalar("maxVal", c.Pick({1.0, 6.7, is_integer ? 6.0 : kNan})).value;
  if (is_integer) low.Refuses({kNan, self.dtype == ACL_UINT8 ? -1 : 0x1p63});
  const auto converted = [&](Real bound) { return RoundedTo(self.dtype, bound); };
  FinishExact(c, self, [&](Real x) {
    return std::isnan(high) ? high : std::min(std::max(x, converted(low.value)), converted(high));
  });
}
OP_TEST(aclnnHardtanh) { Hardtanh(c, kPlain); }
OP_TEST(aclnnInplaceHardtanh) { Hardtanh(c, kInPlace); }

Argument& ShrinkInput(Call& c) {
  Argument& self = Input(c, kReals, kPlain, 2);
  self.data = Mix(self.data, OneOf({-0.5, -0.3, 0.3, 0.5}), 0.2);
  return self;
}

OP_TEST(aclnnHardshrink) {
  Argument& self = ShrinkInput(c);
  const Real lambd = RoundedTo(self.dtype, c.Scalar("lambd", c.Pick({0.5, 0.3, 0.0, -1.0})).value);
  FinishExact(c, self, [&](Real x) { return std::fabs(x) <= lambd ? 0 : x; });
}

OP_TEST(aclnnSoftshrink) {
  Argument& self = ShrinkInput(c);
  const Argument& given = c.Scalar("lambd", c.Pick({0.5, 0.3, 0.0})).Refuses({-1, kInf, kNan});
  const Real lambd = RoundedTo(self.dtype, given.value);
  Finish(c, self, [&](Real x) {
    return Expected{std::fabs(x) <= lambd ? 0 : x - std::copysign(lambd, x), kRounded};
  });
}

// Declares a weight with one element, or one for each channel.
Argument& FlatWeight(Call& c, const Argument& self) {
  const int64_t channels = self.rank() >= 2 ? self.shape[1] : 1;
  const int64_t count = c.Chance(0.7) ? channels : 1;
  const Shape shape = count == 1 && c.Chance(0.5) ? Shape{} : Shape{count};
  return c.In("weight", self.dtype, shape, Uniform(-2, 2)).RefusesShapes({{channels + 2}});
}

// How many elements of self in a row meet the same weight.
int64_t ChannelLength(const Argument& self) {
  return self.rank() > 2 ? Count(Shape(self.shape.begin() + 2, self.shape.end())) : 1;
}

OP_TEST(aclnnPrelu) {
  const Argument& self = Input(c, kReals);
  Argument& weight = FlatWeight(c, self);
  if (self.rank() >= 2 && c.Chance(0.5)) {
    Shape spread(self.rank(), 1);
    spread[1] = weight.count();
    weight.shape = spread;
  }
  const int64_t length = ChannelLength(self);
  Argument& out = c.Out("out", self.dtype, self.shape);
  if (!c.Run()) return;
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real slope = weight[i / length % weight.count()];
    ExpectNear(out, i, out.dtype, Leaking(slope)(self[i]).value, kRounded);
  }
}

OP_TEST(aclnnPreluBackward) {
  const aclDataType dtype = c.DType(kReals);
  const Shape shape = c.AnyShape();
  const Argument& dy =
      c.In("gradOutput", dtype, shape, Uniform(-2, 2)).Tied().WithExtremes(ExtremeFactors());
  const Argument& self = c.In("self", dtype, shape, Mix(Uniform(-2, 2), OneOf({0}), 0.1))
                             .WithExtremes(ExtremeFactors());
  const Argument& weight = FlatWeight(c, self);
  const int64_t length = ChannelLength(self);
  Argument& dx = c.Out("gradInput", dtype, shape);
  Argument& dw = c.Out("gradWeight", dtype, weight.shape);
  if (!c.Run()) return;
  std::vector<Real> sums(weight.count()), sizes(weight.count());
  for (int64_t i = 0; i < dx.count(); ++i) {
    const int64_t place = i / length % weight.count();
    ExpectNear(dx, i, dtype, self[i] > 0 ? dy[i] : dy[i] * weight[place], kRounded);
    if (self[i] > 0) continue;
    sums[place] += dy[i] * self[i];
    sizes[place] += std::fabs(dy[i] * self[i]);
  }
  const Real unit = dtype == ACL_DOUBLE ? 0x1p-48 : 0x1p-20;
  for (int64_t k = 0; k < dw.count(); ++k)
    dw.ExpectUlps(k, sums[k], 0.51, static_cast<double>(unit * sizes[k]));
}

}  // namespace
}  // namespace foothill::test::unary
