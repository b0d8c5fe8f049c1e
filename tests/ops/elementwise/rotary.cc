#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnRotaryPositionEmbedding) {
  c.Rounds(80, 4);
  Shape shape = c.large() && c.round() >= 2 ? Shape{30, 4500} : c.AnyShape(1);
  const int64_t length = shape.back() += shape.back() % 2;
  Argument& x = c.In("x", c.DType(kReals), shape, Uniform(-9, 9)).RefusesShapes({{}, {3}});
  const auto table = [&](const char* name) -> Argument& {
    Shape own = c.BroadcastSource(shape);
    if (!own.empty() && c.Chance(0.8)) own.back() = length;
    Argument& factors = c.In(name, PartnerType(c, x, kReals), own, Uniform(-1, 1));
    return factors.RefusesShapes({{length + 2}}).WithExtremes(factors.data);
  };
  const Argument& cos = table("cos");
  const Argument& sin = table("sin");
  const bool pairs = c.Value("mode", c.large() ? c.round() / 2 ^ c.round() % 2 : c.Below(2))
                         .Refuses({-1, 2, 3})
                         .value == 1;
  Argument& out = OutFor(c, x.dtype, shape);
  if (!c.Run()) return;
  const aclDataType working =
      Working(Promoted(Promoted(x.dtype, out.dtype), Promoted(cos.dtype, sin.dtype)));
  const std::vector<Real> cosines = cos.BroadcastTo(shape), sines = sin.BroadcastTo(shape);
  const int64_t apart = pairs ? 1 : length / 2;
  for (int64_t i = 0; i < out.count(); ++i) {
    const Real own = x[i] * cosines[i];
    const Real turned = (i / apart % 2 == 0 ? -x[i + apart] : x[i - apart]) * sines[i];
    const auto size = static_cast<double>(std::fabs(own) + std::fabs(turned));
    ExpectNear(out, i, working, own + turned, kRounded, Ulp(working, size));
  }
}

}  // namespace
}  // namespace foothill::test
