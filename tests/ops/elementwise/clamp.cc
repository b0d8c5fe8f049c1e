#include <cmath>

#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_maximum.h"
#include "aclnnop/aclnn_minimum.h"
#include "elementwise/operands.h"

namespace foothill::test {
namespace {

void Clamp(Call& c, bool has_min, bool has_max, bool in_place = false) {
  Argument& self = Self(c, in_place, c.DType(kWithBool), c.AnyShape());
  Argument* low = has_min ? &AnyScalar(c, "min", self, kWithBool) : nullptr;
  Argument* high = has_max ? &AnyScalar(c, "max", self, kWithBool) : nullptr;
  if (has_min && has_max) {
    c.Refuses("max", [&self, low, high] {
      self.dtype = low->dtype = ACL_INT8;
      high->given = true;
      high->dtype = ACL_INT64;
      high->value = 128;
    });
    const int64_t absent = c.Below(4);
    low->Optional(absent != 0);
    high->Optional(absent != 1);
  }
  Argument promoted = self;
  for (const Argument* bound : {low, high}) {
    if (bound != nullptr && bound->given) promoted.dtype = ResultOf(promoted, *bound);
  }
  Argument& out = self.IsWritten() ? self : OutFor(c, promoted.dtype, self.shape);
  const aclDataType working = Working(Defaulted(promoted.dtype, self.dtype, out));
  if (!c.Run()) return;
  const Real least = low != nullptr && low->given ? RoundedTo(working, low->value) : -kInf;
  const Real most = high != nullptr && high->given ? RoundedTo(working, high->value) : kInf;
  const std::vector<Real> x = Entering(self, self.shape, working);
  for (int64_t i = 0; i < out.count(); ++i) {
    const bool nan = std::isnan(x[i]) || std::isnan(least) || std::isnan(most);
    ExpectNear(out, i, working, nan ? kNan : std::min(std::max(x[i], least), most));
  }
}
OP_TEST(aclnnClamp) { Clamp(c, true, true); }
OP_TEST(aclnnClampMin) { Clamp(c, true, false); }
OP_TEST(aclnnClampMax) { Clamp(c, false, true); }
OP_TEST(aclnnInplaceClampMax) { Clamp(c, false, true, true); }

// The first wins a tie, as between zeros of both signs.
Real ExtremeOf(bool greater, Real a, Real b) {
  return std::isnan(b) || (greater ? a < b : b < a) ? b : a;
}

void ExtremeOfPair(Call& c, int form, const char* name, bool greater) {
  Pair x(c, form, kWithBool, kWithBool, name);
  Argument& out = x.Out(c);
  if (!c.Run()) return;
  x.ForEach(x.result, [&](int64_t i, Real a, Real b) {
    ExpectNear(out, i, x.result, ExtremeOf(greater, a, b));
  });
}
OP_TEST(aclnnMaximum) { ExtremeOfPair(c, kPlain, "other", true); }
OP_TEST(aclnnMinimum) { ExtremeOfPair(c, kPlain, "other", false); }
OP_TEST(aclnnClampMinTensor) { ExtremeOfPair(c, kPlain, "min", true); }
OP_TEST(aclnnInplaceClampMinTensor) { ExtremeOfPair(c, kInPlace, "min", true); }
OP_TEST(aclnnClampMaxTensor) { ExtremeOfPair(c, kPlain, "max", false); }
OP_TEST(aclnnInplaceClampMaxTensor) { ExtremeOfPair(c, kInPlace, "max", false); }

OP_TEST(aclnnClampTensor) {
  Argument& self = Self(c, false, c.DType(kWithBool), c.AnyShape());
  Argument& low = Other(c, "min", self, c.BroadcastSource(self.shape), kWithBool);
  Argument& high = Other(c, "max", self, c.BroadcastSource(self.shape), kWithBool);
  const int64_t absent = c.Below(4);
  low.Optional(absent != 0);
  high.Optional(absent != 1);
  const aclDataType result = ResultOfThree(self, low.given ? low : self, high.given ? high : self);
  Argument& out = OutFor(c, result, self.shape);
  if (!c.Run()) return;
  std::vector<Real> x = Entering(self, self.shape, result);
  for (const Argument* bound : {&low, &high}) {
    if (!bound->given) continue;
    const std::vector<Real> limits = Entering(*bound, self.shape, result);
    for (size_t i = 0; i < x.size(); ++i) x[i] = ExtremeOf(bound == &low, x[i], limits[i]);
  }
  for (int64_t i = 0; i < out.count(); ++i) ExpectNear(out, i, result, x[i]);
}

}  // namespace
}  // namespace foothill::test
