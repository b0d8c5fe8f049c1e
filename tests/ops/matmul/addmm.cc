#include <array>

#include "aclnnop/aclnn_addmm.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

struct AddmmCall {
  ProductTypes types;
  int64_t m, k, n;
  Shape addend;
  double beta = 1;
  double alpha = 1;
  bool is_layer = false;  // the factors lie as those of torch.nn.Linear

  void Expect(Call& c) const {
    auto& self = c.In("self", types.a, addend, types.Data(types.a));
    auto& a = c.In("mat1", types.a, {m, k}, types.Data(types.a)).RefusesDTypes({ACL_BOOL});
    auto& b = c.In("mat2", types.b, {k, n}, types.Data(types.b));
    const bool integers = IsInteger(types.a) && IsInteger(types.b);
    auto& given_beta = c.Scalar("beta", beta, ACL_DOUBLE);
    c.Scalar("alpha", alpha, alpha == std::trunc(alpha) ? ACL_INT64 : ACL_DOUBLE);
    auto& out = c.Out("out", types.out, {m, n});
    c.Value("cubeMathType", c.Below(5)).Refuses({-1, 5});
    for (Argument* input : {&self, &a, &b}) {
      input->WithExtremes(ExtremeFactors());
      if (!IsInteger(input->dtype)) input->WithSpecials(OneOf({kInf, -kInf, kNan, 0}));
    }
    if (is_layer) a.Dense(), b.Strided({1, k});
    if (integers) given_beta.Refuses({kNan, 1e30});
    self.RefusesShapes({{1, m, n}, {n + 2}});
    a.RefusesShapes({{k}, {1, m, k}});
    b.RefusesShapes({{k + 1, n}});
    if (!c.Run()) return;

    const std::vector<Real> z = self.BroadcastTo(out.shape), x = ValuesOf(a), y = ValuesOf(b);
    const Real of_addend = integers ? std::trunc(beta) : beta;
    const Real of_product = integers ? std::trunc(alpha) : alpha;
    for (int64_t i = 0; i < out.count(); ++i) {
      SumOfProducts sum(out);
      if (of_addend != 0) sum.Add(z[i], of_addend);
      for (int64_t j = 0; j < k && of_product != 0; ++j) {
        sum.Add(x[i / n * k + j], y[j * n + i % n], of_product);
      }
      sum.Expect(i, types.Roundoff());
    }
  }
};

OP_TEST(aclnnAddmm) {
  constexpr std::array<std::array<int64_t, 3>, 3> kLarge = {
      {{5, 40, 4200}, {1100, 20, 70}, {30, 400, 330}}};
  c.Rounds(100, kLarge.size());
  const auto [m, k, n] =
      c.large() ? kLarge[c.round()]
                : std::array{LengthOrNone(c, 50), LengthOrNone(c, 80), LengthOrNone(c, 50)};
  AddmmCall call = {ProductTypes(c), m, k, n, c.BroadcastSource({m, n})};
  if (!c.large()) {
    call.beta = c.Pick({1.0, 1.0, 1.0, 0.0, -2.0, 0.3});
    call.alpha = c.Pick({1.0, 1.0, 1.0, 1.0, 0.0, 3.0, -1.7});
  }
  call.Expect(c);
}

// Some processors multiply these in pairs.
OP_TEST(aclnnAddmm, BFloat16Layer) {
  c.Rounds(10);
  const int64_t n = 16 + c.Length(70);
  const int64_t k = c.large() ? 802 : 2 * c.Length(30);
  AddmmCall{{ACL_BF16, ACL_BF16, c.Pick(kFloats)}, 30, k, n, {n}, 1, 1, true}.Expect(c);
}

}  // namespace
}  // namespace foothill::test
