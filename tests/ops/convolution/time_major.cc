#include <algorithm>
#include <functional>
#include <vector>

#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_convolution_backward.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

struct TimeMajorSizes {
  // Gets the numbers of the elements of the input, the weight and the result that a product joins.
  using Visitor = std::function<void(int64_t from, int64_t tap, int64_t to)>;

  explicit TimeMajorSizes(Call& c)
      : pad(c.Below(3)),
        times(c.large() ? 60 : c.Length(20)),
        batch(c.large() ? 7 : LengthOrNone(c, 5)),
        inputs(c.large() ? 24 : LengthOrNone(c, 9)),
        outputs(c.large() ? 40 : LengthOrNone(c, 20)),
        taps(c.Between(1, std::min<int64_t>(5, times + 2 * pad + (c.round() > 6 ? 1 : 0)))) {}

  Shape Input() const { return {times, batch, inputs}; }
  Shape Weight() const { return {taps, inputs, outputs}; }
  Shape Result() const { return {times + 2 * pad + 1 - taps, batch, outputs}; }

  void ForEachProduct(const Visitor& visit) const {
    for (int64_t to = 0, count = Count(Result()); to < count; ++to) {
      for (int64_t term = 0; term < taps * inputs; ++term) {
        const int64_t row = to / outputs + (term / inputs - pad) * batch;
        if (row < 0 || row >= times * batch) continue;
        visit(row * inputs + term % inputs, term * outputs + to % outputs, to);
      }
    }
  }

  int64_t pad, times, batch, inputs, outputs, taps;
};

Argument& TimeMajorInput(Call& c, const char* name, aclDataType dtype, const Shape& shape,
                         const Distribution& data = Uniform(-1, 1)) {
  return c.In(name, dtype, shape, data).WithExtremes(ExtremeFactors()).RefusesShapes({{1, 1}});
}

OP_TEST(aclnnConvTbc) {
  const TimeMajorSizes s(c);
  const ProductTypes types(c);
  auto& x = TimeMajorInput(c, "self", types.a, s.Input(), types.Data(types.a));
  auto& weight = TimeMajorInput(c, "weight", types.b, s.Weight(), types.Data(types.b));
  weight.RefusesShapes({{0, s.inputs, s.outputs}, {99, s.inputs, s.outputs}, {1, s.inputs + 1, 1}});
  auto& bias = TimeMajorInput(c, "bias", types.b, {s.outputs}, types.Data(types.b)).Tied();
  c.Value("pad", s.pad).Refuses({-1, 0x1p31});
  auto& out = c.Out("out", types.out, s.Result());
  c.Choice("cubeMathType", 0, 4);
  if (!c.Run()) return;
  std::vector<SumOfProducts> sums(out.count(), SumOfProducts(out));
  s.ForEachProduct(
      [&](int64_t from, int64_t tap, int64_t to) { sums[to].Add(x[from], weight[tap]); });
  for (int64_t i = 0; i < std::ssize(sums); ++i) {
    sums[i].Add(bias[i % s.outputs], 1);
    sums[i].Expect(i, types.Roundoff());
  }
}

OP_TEST(aclnnConvTbcBackward) {
  const TimeMajorSizes s(c);
  const aclDataType dtype = c.DType(kReals);
  auto& dy = TimeMajorInput(c, "gradOutput", dtype, s.Result()).Tied();
  auto& x = TimeMajorInput(c, "input", dtype, s.Input()).RefusesDTypes({ACL_INT32});
  auto& weight = TimeMajorInput(c, "weight", dtype, s.Weight());
  TimeMajorInput(c, "bias", dtype, {s.outputs}).Tied();
  c.Value("pad", s.pad).Refuses({-1});
  c.Choice("cubeMathType", 0, 4);
  Argument* const gradients[] = {&c.Out("gradInput", c.DType(kReals), s.Input()),
                                 &c.Out("gradWeight", c.DType(kReals), s.Weight()),
                                 &c.Out("gradBias", c.DType(kReals), {s.outputs})};
  if (!c.Run()) return;
  std::vector<std::vector<SumOfProducts>> sums;
  for (Argument* gradient : gradients)
    sums.emplace_back(gradient->count(), SumOfProducts(*gradient));
  s.ForEachProduct([&](int64_t from, int64_t tap, int64_t to) {
    sums[0][from].Add(dy[to], weight[tap]);
    sums[1][tap].Add(dy[to], x[from]);
  });
  for (int64_t i = 0; i < dy.count(); ++i) sums[2][i % s.outputs].Add(dy[i], 1);
  for (size_t k = 0; k < sums.size(); ++k) {
    const double roundoff = ProductTypes(dtype, dtype, gradients[k]->dtype).Roundoff();
    for (int64_t i = 0; i < std::ssize(sums[k]); ++i) sums[k][i].Expect(i, roundoff);
  }
}

}  // namespace
}  // namespace foothill::test
