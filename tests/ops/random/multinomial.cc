#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "aclnnop/aclnn_multinomial.h"
#include "harness/call.h"
#include "random/stream.h"

namespace foothill::test {
namespace {

// The seeded cases have no number so near the border of a category that rounding could decide.
void ExpectCategories(Call& c, const Argument& self, int64_t samples, bool replacement,
                      KeyForm form = KeyForm::kPlain) {
  const int64_t length = self.shape.back();
  c.Value("numSamples", samples).Refuses({0, -1, replacement ? -2 : length + 1.0L});
  c.Value("replacement", replacement ? 1 : 0);
  KeyedStream stream(c, form);
  Shape shape = self.shape;
  shape.back() = samples;
  auto& out = c.Out("out", ACL_INT64, shape).RefusesAllBut({ACL_INT64});
  if (!c.Run()) return;

  std::vector<Real> table(length);
  std::vector<int64_t> order(length);
  for (int64_t row = 0; row < out.count() / samples; ++row) {
    for (int64_t i = 0; i < length; ++i) table[i] = self[row * length + i];
    if (replacement || samples == 1) {
      std::partial_sum(table.begin(), table.end(), table.begin());
      for (int64_t i = row * samples; i < (row + 1) * samples; ++i) {
        const Real target = stream.Fraction(i, ACL_DOUBLE) * table.back();
        out.Expect(i, std::ranges::upper_bound(table, target) - table.begin());
      }
      continue;
    }
    for (int64_t i = 0; i < length; ++i) {
      table[i] /= -std::log(Real{stream.Fraction(row * length + i, ACL_DOUBLE)});
    }
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](int64_t a, int64_t b) { return table[a] > table[b]; });
    for (int64_t i = 0; i < samples; ++i) out.Expect(row * samples + i, order[i]);
  }
}

void DrawAndExpectCategories(Call& c, const Argument& self, KeyForm form = KeyForm::kPlain) {
  const int64_t length = self.shape.back();
  const bool replacement = c.Chance(0.5);
  const int64_t samples = c.Pick({int64_t{1}, c.Length(5), c.Length(2 * length)});
  ExpectCategories(c, self, replacement ? samples : std::min(samples, length), replacement, form);
}

// Each row lies at the top of the range or at its bottom, or spreads over all of it.
Distribution ExtremeWeights() {
  return Formula("extreme weights", [](Draw& d) {
    const int top = Info(d.dtype).max_exponent;
    const int bottom = 2 - top - Info(d.dtype).digits;
    const int64_t exponents[] = {top, bottom + 3, bottom + d.rng.Below(top - bottom)};
    return std::ldexp(1 + d.rng.Unit() / 2, static_cast<int>(exponents[d.slice % 3]));
  });
}

void MultinomialRow(Call& c, KeyForm form) {
  const aclDataType dtype = c.DType(kReals);
  Shape shape = c.AnyShape(1, 2);
  shape.back() = std::max<int64_t>(shape.back(), 1);
  auto& self = c.In("self", dtype, shape, Uniform(0.01, 9)).WithExtremes(ExtremeWeights());
  self.RefusesAllBut(kReals).RefusesShapes({{}, {2, 2, 2}, {3, 0}, {(1 << 24) + 1}});
  DrawAndExpectCategories(c, self, form);
}

OP_TEST(aclnnMultinomial) { MultinomialRow(c, KeyForm::kPlain); }
OP_TEST(aclnnMultinomialTensor) { MultinomialRow(c, KeyForm::kTensors); }

OP_TEST(aclnnMultinomial, MostlyZeros) {
  const aclDataType dtype = c.DType(kReals);
  const double share = c.Pick({0.0, 0.01, 0.5});
  const int64_t place = c.Below(1 << 20);
  const Distribution data = Formula("mostly zeros", [=](Draw& d) {
    if (d.index == (place + d.slice) % d.length || d.rng.Chance(share)) return 0.1 + d.rng.Unit();
    return d.rng.Pick({0.0, -0.0});
  });
  DrawAndExpectCategories(c, c.In("self", dtype, c.FilledShape(1, 2), data).AsDrawn());
}

OP_EXAMPLE(aclnnMultinomial, LongRowsAndManySamples) {
  const std::pair<Shape, int64_t> calls[] = {
      {{3, 50257}, 1}, {{(1 << 18) + 1}, 20000}, {{1 << 18}, 20000}, {{3, 5}, 30001}};
  c.Rounds(std::size(calls));
  const auto& [shape, samples] = calls[c.round() % std::size(calls)];
  ExpectCategories(c, c.In("self", ACL_FLOAT, shape, Uniform(0, 1)), samples, true);
}

OP_EXAMPLE(aclnnMultinomial, BadWeightsAnywhere) {
  c.Rounds(60);
  const double bad = c.Pick({-1e-3, kNan, kInf, -kInf, 0.0});
  const Shape shape = {c.Length(40), c.Length(5000)};
  const int64_t row = c.Below(shape[0]);
  const int64_t place = c.Pick({int64_t{0}, shape[1] - 1, c.Below(shape[1])});
  c.In("self", c.Pick(kReals), shape, Formula("one bad row", [=](Draw& d) {
         return d.slice == row && (bad == 0 || d.index == place) ? bad : 1;
       }));
  c.FailsAtTheWait();
  const int64_t samples = c.Length(shape[1]);
  c.Value("numSamples", samples);
  c.Flag("replacement");
  const KeyedStream stream(c, KeyForm::kPlain);
  c.Out("out", ACL_INT64, {shape[0], samples});
  static_cast<void>(c.Run());
}

}  // namespace
}  // namespace foothill::test
