#include "aclnnop/aclnn_normal.h"

#include <cmath>
#include <numbers>
#include <vector>

#include "aclnnop/aclnn_normal_out.h"
#include "harness/call.h"
#include "harness/complex.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

// A normal number's distance from the mean, and its error before the mean is added.
Bounded NormalTerm(KeyedStream& stream, int64_t i, aclDataType dtype, Real deviation) {
  const aclDataType working = Working(dtype);
  const auto word = [&](int64_t k) -> Real {
    return working == ACL_DOUBLE ? stream.WideWord(k) : stream.Word(k);
  };
  const Real unit = working == ACL_DOUBLE ? 0x1p-64 : 0x1p-32;
  const Real u = RoundedTo(working, RoundedTo(working, word(i - i % 2)) + 0.5) * unit;
  const Real radius = deviation * std::sqrt(-2 * std::log(u));
  const Real angle = 2 * std::numbers::pi_v<Real> * word(i - i % 2 + 1) * unit;
  const Real term = radius * (i % 2 == 0 ? std::cos(angle) : std::sin(angle));
  // The last part is the error of the reference's own angle.
  return {term, static_cast<double>(5 * Ulp(working, 1) * std::fabs(term) + Ulp(working, 0) +
                                    radius * 0x1p-60)};
}

Argument& NormalMean(Call& c) {
  return c.Float("mean", c.Pick({0.0F, 0.0F, -3.0F, 0.1F, 1000.0F}));
}

Argument& NormalDeviation(Call& c) {
  auto& deviation = c.Float("std", c.Pick({1.0F, 1.0F, 0.02F, 17.5F, 0.0F}));
  if (c.extreme()) deviation.value = c.Pick({1e-42F, 1e-30F, 1e37F});
  return deviation.Refuses({-1, kNan});
}

void ExpectNormal(Argument& out, KeyedStream& stream, const Argument& mean,
                  const Argument& deviation) {
  const std::vector<Real> means = Entering(mean, out.shape, Working(out.dtype));
  const std::vector<Real> deviations = Entering(deviation, out.shape, Working(out.dtype));
  for (int64_t i = 0; i < out.count(); ++i) {
    const Bounded term = NormalTerm(stream, i, out.dtype, deviations[i]);
    ExpectNear(out, i, out.dtype, means[i] + term.value, kRounded, term.tolerance);
  }
}

void NormalFillRow(Call& c, KeyForm form) {
  auto& self = Overwritten(c, "selfRef", kReals, kComplexes);
  auto& mean = NormalMean(c);
  auto& deviation = NormalDeviation(c);
  KeyedStream stream(c, form);
  if (c.Run()) ExpectNormal(self, stream, mean, deviation);
}

OP_TEST(aclnnInplaceNormal) { NormalFillRow(c, KeyForm::kPlain); }
OP_TEST(aclnnInplaceNormalTensor) { NormalFillRow(c, KeyForm::kTensors); }

OP_TEST(aclnnInplaceNormal, Complex) {
  auto& self = c.InOut("selfRef", c.DType(kComplexes),
                       c.large() ? Shape{200, 201} : c.AnyShape(0, 7), AnyBits());
  self.RefusesShapes({Shape(8, 1)});
  auto& mean = NormalMean(c);
  auto& deviation = c.Float("std", c.Pick({1.0F, 0.3F}));
  KeyedStream stream(c, KeyForm::kPlain);
  if (!c.Run()) return;
  const aclDataType part = PartOf(self.dtype);
  const Real of_part = RoundedTo(part, static_cast<double>(deviation.value) / std::numbers::sqrt2);
  for (int64_t i = 0; i < self.count(); ++i) {
    const Bounded re = NormalTerm(stream, 2 * i, part, of_part);
    const Bounded im = NormalTerm(stream, 2 * i + 1, part, of_part);
    const Complex right = {mean.value + re.value, mean.value + im.value};
    ExpectComplex(self, i, right,
                  std::max(re.tolerance, im.tolerance) +
                      kRounded * Ulp(part, static_cast<double>(std::abs(right))));
  }
}

void NormalRow(Call& c, bool has_means, bool has_deviations) {
  const aclDataType dtype = c.DType(kReals);
  const Broadcast shapes =
      has_means && has_deviations ? c.BroadcastShapes() : Broadcast(c.AnyShape());
  const auto tensor = [&](const char* name, const Shape& shape, double low) -> Argument& {
    return c.In(name, c.DType(kWithBool, dtype, 0.8), shape, Uniform(low, 9))
        .WithExtremes(Uniform(0, 1e-3))
        .RefusesAllBut(kWithBool);
  };
  auto& mean = has_means ? tensor("mean", shapes.first, -9) : NormalMean(c);
  auto& deviation = has_deviations ? tensor("std", shapes.second, 0) : NormalDeviation(c);
  KeyedStream stream(c, KeyForm::kPlain);
  auto& out = c.Out("out", dtype, shapes.result).RefusesDTypes({ACL_INT32, ACL_BOOL});
  out.tied = has_means || has_deviations;
  if (c.Run()) ExpectNormal(out, stream, mean, deviation);
}

OP_TEST(aclnnNormalFloatFloat) { NormalRow(c, false, false); }
OP_TEST(aclnnNormalFloatTensor) { NormalRow(c, false, true); }
OP_TEST(aclnnNormalTensorFloat) { NormalRow(c, true, false); }
OP_TEST(aclnnNormalTensorTensor) { NormalRow(c, true, true); }

}  // namespace
}  // namespace foothill::test
