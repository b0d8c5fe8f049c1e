#include "aclnnop/aclnn_group_norm_backward.h"
#include "normalization/gradients.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnGroupNormBackward) {
  c.Rounds(40, 2);
  // A group of long planes, and one of more planes than a block holds.
  const Shape large = c.round() == 0 ? Shape{3, 2, 71, 83} : Shape{8, 301, 3, 4};
  Shape shape = c.large() ? large : c.AnyShape(2);
  const int64_t groups = c.large() ? 3 : c.Between(1, 3);
  const int64_t channels = shape[1] *= groups, area = Count(Shape(shape.begin() + 2, shape.end()));
  auto& dy = NormGradients::DeclareGradient(c, shape).ChannelsFirst().Tied();
  auto& x = NormGradients::DeclareModerate(c, "input", shape, -3, 4).ChannelsFirst();
  auto& mean = NormGradients::DeclareModerate(c, "mean", {shape[0], groups}, -1, 2).Tied();
  auto& rstd = NormGradients::DeclareModerate(c, "rstd", mean.shape, 0.1, 2).Tied();
  auto& gamma = NormGradients::DeclareModerate(c, "gamma", {channels}, -2, 2);
  gamma.Optional(c.Chance(0.7)).Tied();
  for (const auto& [name, size] : {std::pair{"N", shape[0]}, {"C", channels}, {"HxW", area}}) {
    c.Value(name, size).Refuses({size + 1.0L});
  }
  c.Value("group", groups).Refuses({0});
  const std::vector<bool> wanted = c.Mask("outputMask", 3);
  auto& dx = c.OutIf(wanted[0], "gradInput", c.DType(kReals), shape).ChannelsFirst();
  auto& dgamma = c.OutIf(wanted[1], "gradGamma", c.DType(kReals), {channels});
  auto& dbeta = c.OutIf(wanted[2], "gradBeta", c.DType(kReals), {channels});
  if (!c.Run()) return;
  NormGradients{dy,
                x,
                gamma,
                mean.BroadcastTo(mean.shape),
                rstd.BroadcastTo(mean.shape),
                [=](int64_t i) { return i / area / (channels / groups); },
                [=](int64_t i) { return i / area % channels; }}
      .Expect(dx, dgamma, dbeta, true);
}

}  // namespace
}  // namespace foothill::test
