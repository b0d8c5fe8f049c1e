#include <array>

#include "aclnnop/aclnn_weight_quant_batch_matmul_v2.h"
#include "matmul/sums.h"

namespace foothill::test {
namespace {

// A weight `in_blocks` lies as Q8_0 and Q4_0 do: it has dense columns and no offset.
void QuantizedCall(Call& c, int64_t m, int64_t k, int64_t n, int64_t group, bool in_blocks) {
  const int64_t groups = group == 0 ? 1 : (k + group - 1) / group;
  const auto draw_shape = [&] {
    return groups != 1 ? Shape{groups, n} : c.Pick<Shape>({{1, n}, {n}, {1}, {}});
  };
  auto& x = c.In("x", c.Pick(kFloats), {m, k}, Uniform(-1, 1)).RefusesShapes({{k}});
  auto& weight = c.In("weight", c.round() % 2 == 0 ? ACL_INT8 : ACL_INT4, {k, n}, AnyBits());
  weight.RefusesDTypes({ACL_UINT8, ACL_FLOAT16}).RefusesShapes({{k + 1, n}, {1, k, n}});
  auto& scale = c.In("scale", c.Pick(kFloats), draw_shape(), Uniform(-0.1, 0.1));
  scale.RefusesShapes({{groups + 1, n}, {groups, n + 1}});
  auto& offset = c.In("offset", c.Pick(kFloats), draw_shape(), Uniform(-9, 9));
  offset.Optional(!in_blocks && c.Chance(0.5)).RefusesShapes({{groups + 1, n}});
  for (const char* name : {"quantScale", "quantOffset"}) {
    auto& unsupported = c.In(name, ACL_FLOAT, {1}, Uniform(0, 1)).Optional(false);
    c.Refuses(name, [&unsupported] { unsupported.given = true; });
  }
  auto& bias = c.In("bias", c.Pick(kFloats), c.Pick<Shape>({{n}, {1, n}}), Uniform(-9, 9));
  bias.Optional(c.Chance(0.4)).Tied();
  c.Value("groupSize", group).Refuses({-1});
  auto& y = c.Out("y", c.Pick(kFloats), {m, n});
  for (Argument* factor : {&x, &scale}) factor->WithExtremes(ExtremeFactors());
  offset.WithExtremes(offset.data);
  if (in_blocks) {
    weight.Strided({1, k + c.Pick({0, 0, 0, 1, 2})}, c.Pick({0, 0, 1, 2, 64}));
    if (scale.rank() == 2) scale.Strided({1, groups});
  }
  if (!c.Run()) return;

  const std::vector<Real> inputs = ValuesOf(x);
  const std::vector<Real> scales = scale.BroadcastTo({groups, n});
  const std::vector<Real> offsets =
      offset.given ? offset.BroadcastTo({groups, n}) : std::vector<Real>(groups * n);
  std::vector<Real> column(k);
  for (int64_t j = 0; j < n; ++j) {
    for (int64_t i = 0; i < k; ++i) {
      const int64_t at = (group == 0 ? 0 : i / group) * n + j;
      column[i] = (weight[i * n + j] + offsets[at]) * scales[at];
    }
    for (int64_t row = 0; row < m; ++row) {
      SumOfProducts sum(y);
      for (int64_t i = 0; i < k; ++i) sum.Add(inputs[row * k + i], column[i]);
      if (bias.given) sum.Add(bias[j], 1);
      sum.Expect(row * n + j, 0x1p-24);
    }
  }
}

OP_TEST(aclnnWeightQuantBatchMatmulV2) {
  c.Rounds(60, 2);
  if (c.large()) return QuantizedCall(c, 5, 500, 400, c.round() == 0 ? 1 : 100, false);
  const Shape sizes = {LengthOrNone(c, 30), LengthOrNone(c, 150), LengthOrNone(c, 90)};
  QuantizedCall(c, sizes[0], sizes[1], sizes[2], c.Pick({0, 1, 7, 32, 48}), false);
}

// A GPU cuts such a depth into parts, of which only one gets the bias.
OP_TEST(aclnnWeightQuantBatchMatmulV2, FewResults) {
  c.Rounds(6);
  QuantizedCall(c, 2, 16416, 3, c.Pick({0, 32}), false);
}

OP_TEST(aclnnWeightQuantBatchMatmulV2, Blocks) {
  constexpr std::array<std::array<int64_t, 4>, 4> kLarge = {
      {{1, 8320, 41, 32}, {3, 8320, 37, 128}, {20, 864, 99, 256}, {1, 576, 601, 32}}};
  c.Rounds(60, kLarge.size());
  const auto [m, k, n, group] =
      c.large() ? kLarge[c.round()]
                : std::array{c.Length(24), 32 * c.Length(8), LengthOrNone(c, 90),
                             c.Pick<int64_t>({0, 32, 32, 64, 96})};
  QuantizedCall(c, m, k, n, group, true);
}

}  // namespace
}  // namespace foothill::test
