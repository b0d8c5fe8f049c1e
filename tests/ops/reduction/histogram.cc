#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_bincount.h"
#include "aclnnop/aclnn_histc.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

OP_TEST(aclnnBincount) {
  const int64_t bins = c.Length(120);
  auto& x = c.In("self", c.DType(kIntegers), c.AnyShape(1, 1), Uniform(0, bins - 0.5));
  x.RefusesAllBut(kIntegers).RefusesShapes({{2, 2}});
  const bool weighs = c.Chance(0.5);
  auto& weight = c.In("weight", c.DType(kNumbers), x.shape, Uniform(0, 9)).Optional(weighs).Tied();
  weight.WithExtremes(Uniform(0, 1e4));
  c.Value("minlength", c.Between(0, bins)).Refuses({-1, bins + 1.0L});
  const aclDataType dtype = !weighs                     ? ACL_INT64
                            : weight.dtype == ACL_FLOAT ? ACL_FLOAT
                                                        : ACL_DOUBLE;
  auto& out = c.Out("out", dtype, {bins}).RefusesDTypes({ACL_FLOAT16}).RefusesShapes({{1, bins}});
  out.tied = false;
  if (!c.Run()) return;
  std::vector<Real> sums(bins), counts(bins);
  for (int64_t i = 0; i < x.count(); ++i) {
    sums.at(static_cast<size_t>(x[i])) += weighs ? weight[i] : 1;
    ++counts[static_cast<size_t>(x[i])];
  }
  const double unit = dtype == ACL_FLOAT ? 0x1p-24 : 0x1p-53;
  for (int64_t i = 0; i < bins; ++i) {
    out.ExpectUlps(i, sums[i], 0.51, static_cast<double>(unit * counts[i] * sums[i]));
  }
}

OP_EXAMPLE(aclnnBincount, AValueWithoutABinFails) {
  c.Rounds(2);
  c.In("self", ACL_INT64, {3}, Values({0, c.round() == 0 ? -1.0 : 4.0, 3}));
  c.Null("weight");
  c.Value("minlength", 0);
  c.Out("out", ACL_INT64, {4});
  c.FailsAtTheWait();
  static_cast<void>(c.Run());
}

OP_TEST(aclnnHistc) {
  const bool finds_range = c.Chance(0.3);
  const Distribution data = c.Pick({Uniform(-9, 9), OneOf({-4, -1, 0, 2, 4}), Values({3})});
  auto& x = c.In("self", c.DType(kNumbers), c.AnyShape(), data).RefusesAllBut(kNumbers);
  finds_range ? x.WithExtremes(data) : x.WithSpecials();
  const int64_t bins = c.Length(200);
  c.Value("bins", bins).Refuses({0, -1});
  const aclDataType edges = IsInteger(x.dtype) ? ACL_DOUBLE : x.dtype;
  const Real min = finds_range ? 0 : c.Pick({-4.0, -7.3, 0.0});
  const Real max = finds_range ? 0 : c.Pick({4.0, 0.1, 100.0});
  c.Scalar("min", min, ACL_DOUBLE).Refuses({kNan, -kInf, 101});
  c.Scalar("max", max, ACL_DOUBLE).Refuses({kNan, kInf});
  auto& out = c.Out("out", c.Pick({Floating(x.dtype), ACL_INT64}), {bins});
  if (!c.Run()) return;

  Real low = finds_range ? kInf : RoundedTo(edges, min);
  Real high = finds_range ? -kInf : RoundedTo(edges, max);
  for (int64_t i = 0; finds_range && i < x.count(); ++i) {
    low = std::min(low, x[i]);
    high = std::max(high, x[i]);
  }
  if (low == high) --low, ++high;
  // An element near an edge goes where the roundings of the documented formula put it.
  const auto bin_of = [&](auto value) {
    using T = decltype(value);
    return static_cast<int64_t>((value - T(low)) * T(bins) / (T(high) - T(low)));
  };
  std::vector<Real> counts(bins);
  for (int64_t i = 0; i < x.count(); ++i) {
    if (!(x[i] >= low && x[i] <= high)) continue;
    ++counts[std::min(bins - 1, edges == ACL_DOUBLE ? bin_of(static_cast<double>(x[i]))
                                                    : bin_of(static_cast<float>(x[i])))];
  }
  for (int64_t i = 0; i < bins; ++i) out.Expect(i, RoundedTo(out.dtype, counts[i]));
}

}  // namespace
}  // namespace foothill::test
