#include <cmath>
#include <vector>

#include "aclnnop/aclnn_amp_update_scale.h"
#include "aclnnop/aclnn_foreach_non_finite_check_and_unscale.h"
#include "foreach/lists.h"

namespace foothill::test {
namespace {

Argument& OneElement(Argument& tensor) {
  return tensor.RefusesAllBut({tensor.dtype}).RefusesShapes({{0}, {2}});
}

Shape OneElementShape(Call& c) { return Shape(c.Below(3), 1); }

OP_TEST(aclnnForeachNonFiniteCheckAndUnscale) {
  std::vector<Argument*> gradients;
  c.List("scaledGrads");
  for (const auto& [dtype, shape] : DrawEntries(c, kReals)) {
    // Often just one element is not finite.
    const double odd = c.Pick({1.0, 1.0, 1.0, kInf, -kInf, kNan});
    const int64_t place = c.Below(std::max<int64_t>(Count(shape), 1));
    const Distribution data = Formula("one odd element", [=](Draw& draw) {
      return draw.slice * draw.length + draw.index == place ? odd : draw.rng.Below(8001) - 4000.0;
    });
    gradients.push_back(&c.InOutItem(dtype, shape, data).WithSpecials().RefusesAllBut(kReals));
  }
  auto& found = OneElement(c.InOut("foundInf", ACL_FLOAT, OneElementShape(c), OneOf({0, 0, 1, 3})));
  auto& factor =
      OneElement(c.In("invScale", ACL_FLOAT, OneElementShape(c), OneOf({1, 0x1p-16, 0.3, 1e38})));
  if (!c.Run()) return;
  bool finite = true;
  for (Argument* gradient : gradients) {
    for (int64_t i = 0; i < gradient->count(); ++i) {
      finite = finite && std::isfinite((*gradient)[i]);
      ExpectNear(*gradient, i, gradient->dtype, (*gradient)[i] * factor[0], kRounded);
    }
  }
  found.Expect(0, finite ? found[0] : 1);
}

OP_TEST(aclnnAmpUpdateScale) {
  c.Rounds(200, 0);
  const auto input = [&](const char* name, aclDataType dtype, std::vector<double> values) -> auto& {
    return OneElement(c.In(name, dtype, OneElementShape(c), OneOf(std::move(values))));
  };
  auto& scale = input("scale", ACL_FLOAT, {65536, 0.1, 3e38, -3e38});
  auto& tracker = input("growthTracker", ACL_INT32, {0, 1, 1, 1999});
  auto& found = input("foundInf", ACL_FLOAT, {0, 0, 0, -0.0, 1, 2, kNan});
  const double growth = c.Pick({2.0, 1.1}), backoff = c.Pick({0.5, 0.3});
  const int64_t interval = c.Pick<int64_t>({1, 2, 2, 2000, (int64_t{1} << 32) + 2});
  c.Value("growthFactor", growth);
  c.Value("backoffFactor", backoff);
  c.Value("growthInterval", interval);
  auto& scale_out = OneElement(c.Out("scaleOut", ACL_FLOAT, scale.shape));
  auto& tracker_out = OneElement(c.Out("growthTrackerOut", ACL_INT32, tracker.shape));
  if (c.round() % 2 == 1) {
    scale_out.Over(scale.Dense());
    tracker_out.Over(tracker.Dense());
  }
  if (!c.Run()) return;
  const bool overflowed = found[0] != 0, is_due = tracker[0] + 1 == interval;
  const auto times = [&](double factor) {
    return RoundedTo(ACL_FLOAT, static_cast<double>(scale[0]) * factor);
  };
  const Real grown = is_due && std::isfinite(times(growth)) ? times(growth) : scale[0];
  scale_out.Expect(0, overflowed ? times(backoff) : grown);
  tracker_out.Expect(0, overflowed || is_due ? 0 : Wrapped(ACL_INT32, Modular(tracker[0] + 1)));
}

}  // namespace
}  // namespace foothill::test
