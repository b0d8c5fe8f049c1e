#include <cmath>
#include <vector>

#include "aclnnop/aclnn_batch_norm_elemt.h"
#include "aclnnop/aclnn_batch_norm_elemt_backward.h"
#include "aclnnop/aclnn_batch_norm_gather_stats_with_counts.h"
#include "aclnnop/aclnn_batch_norm_reduce_backward.h"
#include "aclnnop/aclnn_batch_norm_stats.h"
#include "normalization/batch.h"
#include "normalization/gradients.h"

namespace foothill::test {
namespace {

// Declares the tensors of a piece of a synchronised batch norm.
struct SyncCall : Batch {
  explicit SyncCall(Call& its_call) : Batch(its_call, false), c(its_call) { c.Rounds(40, 3); }

  Argument& Input() const {
    return NormGradients::DeclareModerate(c, "input", shape, -3, 4).ChannelsFirst();
  }
  Argument& Gradient() const {
    return NormGradients::DeclareGradient(c, shape).ChannelsFirst().Tied();
  }
  Argument& PerChannel(const char* name, double low) const {
    return NormGradients::DeclareModerate(c, name, channels, low, 2).Tied();
  }
  Argument& Factor(const char* name) const { return PerChannel(name, -2).Optional(c.Chance(0.7)); }
  Argument& Counts(const char* name, int64_t parts) const {
    // The first part has elements, and others may have none.
    const Distribution data = Formula("counts", [](Draw& draw) {
      return draw.index > 0 && draw.rng.Chance(0.2) ? 0.0
                                                    : static_cast<double>(2 + draw.rng.Below(99));
    });
    return c.In(name, c.Pick({ACL_INT32, ACL_FLOAT, ACL_INT64}), {parts}, data)
        .AsDrawn()
        .WithExtremes(data);
  }
  static Real Total(const Argument& counts) {
    Real total = 0;
    for (int64_t i = 0; i < counts.count(); ++i) total += counts[i];
    return total;
  }

  Call& c;
};

OP_TEST(aclnnBatchNormStats) {
  const SyncCall call(c);
  auto& x = call.Input().WithSpecials(OneOf({kNan, 0})).WithExtremes(ExtremeFactors());
  x.RefusesShapes({{4}}).RefusesDTypes({ACL_INT32});
  const Real eps = c.Value("eps", c.Pick({1e-5, 0.5})).value;
  auto& mean = c.Out("mean", c.DType(kReals), call.channels);
  auto& invstd = c.Out("invstd", c.DType(kReals), call.channels);
  if (!c.Run()) return;
  const ChannelMoments moments(call, x);
  for (int64_t k = 0; k < mean.count(); ++k) {
    const Real centre = x.count() == 0 ? kNan : moments.Mean(k);
    const Real rstd = x.count() == 0 ? kNan : 1 / std::sqrt(moments.variances[k] + eps);
    ExpectRoundings(mean, k, centre, mean.dtype == ACL_DOUBLE ? 32 : 2,
                    std::fabs(centre) + std::sqrt(moments.variances[k]));
    ExpectRoundings(invstd, k, rstd, invstd.dtype == ACL_DOUBLE ? 32 : 2, rstd);
  }
}

OP_TEST(aclnnBatchNormGatherStatsWithCounts) {
  const SyncCall call(c);
  c.Rounds(40);
  const int64_t parts = c.Between(1, 8), channels = call.shape[1];
  call.Input();
  auto& means = NormGradients::DeclareModerate(c, "mean", {parts, channels}, -2, 2).Tied();
  auto& rstds = NormGradients::DeclareModerate(c, "invstd", means.shape, 0.1, 2).Tied();
  const auto running = [&](const char* name) -> Argument& {
    auto& tensor = c.InOut(name, c.DType(kReals), call.channels, Uniform(0.1, 4));
    return tensor.WithExtremes(tensor.data).Tied().Optional(c.Chance(0.7));
  };
  auto& running_mean = running("runningMean");
  auto& running_variance = running("runningVar");
  const Real momentum = c.Value("momentum", c.Pick({0.1, 1.0})).value;
  const Real eps = c.Value("eps", c.Pick({1e-5, 0.2})).value;
  auto& counts = call.Counts("counts", parts).RefusesShapes({{}, {parts, 1}});
  auto& mean_out = c.Out("meanOut", c.DType(kReals), call.channels);
  auto& rstd_out = c.Out("invstdOut", c.DType(kReals), call.channels);
  if (!c.Run()) return;
  const Real total = SyncCall::Total(counts);
  for (int64_t k = 0; k < channels; ++k) {
    SumWithSize mean;
    Real spread = 0;
    for (int64_t i = 0; i < parts; ++i) mean.Add(means[i * channels + k] * counts[i] / total);
    for (int64_t i = 0; i < parts; ++i) {
      const Real rstd = rstds[i * channels + k], offset = means[i * channels + k] - mean.value;
      spread += (1 / (rstd * rstd) + offset * offset) * counts[i] / total;
    }
    const auto expect = [&](Argument& tensor, Real statistic, Real size) {
      if (!tensor.given) return;
      const Real share = tensor.IsRead() ? momentum : 1,
                 old = tensor.IsRead() ? tensor[k] * (1 - share) : 0;
      ExpectRoundings(tensor, k, old + share * statistic, tensor.dtype == ACL_DOUBLE ? 48 : 1,
                      std::fabs(old) + share * size);
    };
    expect(mean_out, mean.value, mean.size);
    expect(rstd_out, 1 / std::sqrt(spread), 1 / std::sqrt(spread));
    expect(running_mean, mean.value, mean.size);
    expect(running_variance, (spread - eps) * total / (total - 1), spread * total / (total - 1));
  }
}

OP_TEST(aclnnBatchNormElemt) {
  const SyncCall call(c);
  auto& x = call.Input().WithSpecials(OneOf({kNan, 0})).RefusesShapes({{4}});
  auto& weight = call.Factor("weight");
  auto& bias = call.Factor("bias");
  auto& mean = call.PerChannel("mean", -2);
  auto& invstd = call.PerChannel("invstd", 0.1);
  c.Value("eps", 0.5);
  auto& out = c.Out("out", c.DType(kReals), call.shape).ChannelsFirst();
  if (!c.Run()) return;
  for (int64_t i = 0, count = x.count(); i < count; ++i) {
    const int64_t k = call.ChannelOf(i);
    SumWithSize y;
    y.Add((x[i] - mean[k]) * invstd[k] * (weight.given ? weight[k] : 1));
    y.Add(bias.given ? bias[k] : 0);
    ExpectRoundings(out, i, y.value, 6, y.size);
  }
}

OP_TEST(aclnnBatchNormReduceBackward) {
  const SyncCall call(c);
  auto& dy = call.Gradient();
  auto& x = call.Input();
  auto& mean = call.PerChannel("mean", -2);
  auto& invstd = call.PerChannel("invstd", 0.1);
  call.Factor("weight");
  const bool of_input = c.Flag("inputG"), of_weight = c.Flag("weightG"), of_bias = c.Flag("biasG");
  auto& sum_dy = c.OutIf(of_input, "sumDy", c.DType(kReals), call.channels);
  auto& sum_xmu = c.OutIf(of_input, "sumDyXmu", c.DType(kReals), call.channels);
  auto& dweight = c.OutIf(of_weight, "gradWeight", c.DType(kReals), call.channels);
  auto& dbias = c.OutIf(of_bias, "gradBias", c.DType(kReals), call.channels);
  if (!c.Run()) return;
  std::vector<SumWithSize> sums(mean.count()), moments(mean.count());
  for (int64_t i = 0, count = x.count(); i < count; ++i) {
    const int64_t k = call.ChannelOf(i);
    sums[k].Add(dy[i]);
    moments[k].Add(dy[i] * (x[i] - mean[k]));
  }
  for (int64_t k = 0; k < mean.count(); ++k) {
    const auto expect = [&](Argument& out, const SumWithSize& sum, Real factor) {
      if (out.wanted) ExpectRoundings(out, k, sum.value * factor, 80, sum.size * factor);
    };
    expect(sum_dy, sums[k], 1);
    expect(sum_xmu, moments[k], 1);
    expect(dweight, moments[k], invstd[k]);
    expect(dbias, sums[k], 1);
  }
}

OP_TEST(aclnnBatchNormElemtBackward) {
  const SyncCall call(c);
  auto& dy = call.Gradient();
  auto& x = call.Input();
  auto& mean = call.PerChannel("mean", -2);
  auto& invstd = call.PerChannel("invstd", 0.1);
  auto& weight = call.Factor("weight");
  auto& sum_dy = call.PerChannel("sumDy", -90);
  auto& sum_xmu = call.PerChannel("sumDyXmu", -90);
  auto& counts = call.Counts("count", c.Between(1, 8));
  auto& dx = c.Out("gradInput", c.DType(kReals), call.shape).ChannelsFirst();
  if (!c.Run()) return;
  const Real total = SyncCall::Total(counts);
  for (int64_t i = 0, count = x.count(); i < count; ++i) {
    const int64_t k = call.ChannelOf(i);
    const Real scale = invstd[k] * (weight.given ? weight[k] : 1);
    SumWithSize sum;
    sum.Add(dy[i] * scale);
    sum.Add(-sum_dy[k] / total * scale);
    sum.Add((mean[k] - x[i]) * invstd[k] * invstd[k] * sum_xmu[k] / total * scale);
    ExpectRoundings(dx, i, sum.value, 10, sum.size);
  }
}

}  // namespace
}  // namespace foothill::test
