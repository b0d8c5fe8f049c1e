#include <cmath>

#include "aclnnop/aclnn_batch_norm.h"
#include "aclnnop/aclnn_batch_norm_backward.h"
#include "normalization/batch.h"
#include "normalization/gradients.h"

namespace foothill::test {
namespace {

struct BatchNormCall {
  BatchNormCall(Call& c, bool training)
      : batch(c, training),
        centre(c.Pick({0.0, 0.0, 100.0})),
        x(NormGradients::DeclareModerate(c, "input", batch.shape, centre - 3, centre + 3)),
        weight(NormGradients::DeclareModerate(c, "weight", batch.channels, -2, 2)),
        bias(NormGradients::DeclareModerate(c, "bias", batch.channels, -2, 2)),
        mean(c.InOut("runningMean", c.DType(kReals), batch.channels, Uniform(-2, 2))),
        variance(c.InOut("runningVar", c.DType(kReals), batch.channels, Uniform(0.1, 4))),
        mode(c.Value("training", training)),
        momentum(c.Value("momentum", c.Pick({0.1, 0.0, 1.0})).value),
        eps(c.Value("eps", c.Pick({1e-5, 0.5})).value),
        out(c.Out("out", c.DType(kReals), batch.shape)),
        saved_mean(c.Out("saveMean", c.DType(kReals), batch.channels).Optional(c.Chance(0.8))),
        saved_rstd(c.Out("saveInvstd", c.DType(kReals), batch.channels).Optional(c.Chance(0.8))) {
    x.ChannelsFirst().WithSpecials(OneOf({kNan, 0})).RefusesDTypes({ACL_INT32});
    x.RefusesShapes({{4}});
    out.ChannelsFirst();
    for (Argument* factor : {&weight, &bias}) factor->Optional(c.Chance(0.7)).Tied();
    for (Argument* running : {&mean, &variance}) {
      running->WithExtremes(running->data).Tied().Optional(!training || c.Chance(0.7));
    }
  }

  Real Weight(int64_t channel) const { return weight.given ? weight[channel] : 1; }
  Real Bias(int64_t channel) const { return bias.given ? bias[channel] : 0; }

  Batch batch;
  double centre;
  Argument &x, &weight, &bias, &mean, &variance, &mode;
  Real momentum, eps;
  Argument &out, &saved_mean, &saved_rstd;
};

OP_TEST(aclnnBatchNorm) {
  const BatchNormCall n(c, true);
  n.x.WithExtremes(ExtremeFactors());
  c.Refuses("input", [&] { n.x.shape[0] = n.out.shape[0] = 0; });
  if (!c.Run()) return;
  const int64_t count = n.x.count(), channels = n.batch.shape[1];
  const Real length = static_cast<Real>(count) / channels;
  const ChannelMoments moments(n.batch, n.x);
  const std::vector<Real>& variances = moments.variances;
  const double roundings = n.out.dtype == ACL_DOUBLE ? 32 : 6;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t k = n.batch.ChannelOf(i);
    const Real z = moments.Centred(i) / std::sqrt(variances[k] + n.eps);
    ExpectRoundings(n.out, i, z * n.Weight(k) + n.Bias(k), roundings,
                    std::fabs(n.Weight(k)) * (std::fabs(z) + 1));
  }
  for (int64_t k = 0; k < channels; ++k) {
    // A tensor gets `kept` of its old value, and the rest of a statistic.
    const auto expect = [&](Argument& tensor, Real kept, Real statistic, Real size) {
      if (!tensor.given) return;
      const Real old = tensor.IsRead() ? tensor[k] * kept : 0;
      ExpectRoundings(tensor, k, old + (1 - kept) * statistic, tensor.dtype == ACL_DOUBLE ? 32 : 2,
                      std::fabs(old) + (1 - kept) * size);
    };
    const Real mean = moments.Mean(k);
    const Real spread = std::fabs(mean) + std::sqrt(variances[k]);
    const Real rstd = 1 / std::sqrt(variances[k] + n.eps);
    const Real unbiased = variances[k] * length / (length - 1);
    expect(n.saved_mean, 0, mean, spread);
    expect(n.saved_rstd, 0, rstd, rstd);
    expect(n.mean, 1 - n.momentum, mean, spread);
    expect(n.variance, 1 - n.momentum, unbiased, unbiased);
  }
}

void ExpectInference(const BatchNormCall& n) {
  for (int64_t i = 0, count = n.x.count(); i < count; ++i) {
    const int64_t k = n.batch.ChannelOf(i);
    const Real scaled = (n.x[i] - n.mean[k]) * (n.Weight(k) / std::sqrt(n.variance[k] + n.eps));
    ExpectRoundings(n.out, i, scaled + n.Bias(k), 6, std::fabs(scaled) + std::fabs(n.Bias(k)));
  }
  for (Argument* tensor : {&n.mean, &n.variance, &n.saved_mean, &n.saved_rstd}) {
    if (tensor->given) tensor->ExpectUnchanged();
  }
}

OP_TEST(aclnnBatchNorm, Inference) {
  const BatchNormCall n(c, false);
  for (Argument* running : {&n.mean, &n.variance}) running->wanted = true;
  for (Argument* saved : {&n.saved_mean, &n.saved_rstd}) saved->Lenient();
  if (c.Run()) ExpectInference(n);
}

// As InfiniTensor calls it.
OP_EXAMPLE(aclnnBatchNorm, InferenceWithTheSavedStatisticsOnTheFactors) {
  c.Rounds(8);
  const BatchNormCall n(c, false);
  for (const auto& [saved, factor] :
       {std::pair{&n.saved_mean, &n.weight}, {&n.saved_rstd, &n.bias}}) {
    saved->dtype = factor->dtype;
    saved->Optional().Over(factor->Optional().Dense()).Dense();
  }
  if (c.Run()) ExpectInference(n);
}

OP_TEST(aclnnBatchNormBackward) {
  const Batch batch(c, false);
  const bool training = c.large() || c.Chance(0.6);
  auto& dy = NormGradients::DeclareGradient(c, batch.shape).ChannelsFirst().Tied();
  auto& x = NormGradients::DeclareModerate(c, "input", batch.shape, -3, 4).ChannelsFirst();
  auto& weight = NormGradients::DeclareModerate(c, "weight", batch.channels, -2, 2);
  weight.Optional(c.Chance(0.7)).Tied();
  const auto statistic = [&](const char* name, bool used, double low) -> Argument& {
    const Shape shape = used || c.Chance(0.5) ? batch.channels : Shape{0};
    auto& tensor = NormGradients::DeclareModerate(c, name, shape, low, 2);
    tensor.Optional(used || c.Chance(0.5)).wanted = used;
    return used ? tensor.Tied() : tensor.Lenient();
  };
  auto& running_mean = statistic("runningMean", !training, -1);
  auto& running_variance = statistic("runningVar", !training, 0.1);
  auto& saved_mean = statistic("saveMean", training, -1);
  auto& saved_rstd = statistic("saveInvstd", training, 0.1);
  c.Value("training", training);
  const Real eps = c.Value("eps", c.Pick({1e-5, 0.5})).value;
  const std::vector<bool> wanted = c.Mask("outputMask", 3);
  auto& dx = c.OutIf(wanted[0], "gradInput", c.DType(kReals), batch.shape).ChannelsFirst();
  auto& dweight = c.OutIf(wanted[1], "gradWeight", c.DType(kReals), batch.channels);
  auto& dbias = c.OutIf(wanted[2], "gradBias", c.DType(kReals), batch.channels);
  if (!c.Run()) return;
  std::vector<Real> rstd = (training ? saved_rstd : running_variance).BroadcastTo(batch.channels);
  for (Real& value : rstd) value = training ? value : 1 / std::sqrt(value + eps);
  const auto channel_of = [&](int64_t i) { return batch.ChannelOf(i); };
  const std::vector<Real> mean = (training ? saved_mean : running_mean).BroadcastTo(batch.channels);
  NormGradients{dy, x, weight, mean, rstd, channel_of, channel_of}.Expect(dx, dweight, dbias,
                                                                          training);
}

}  // namespace
}  // namespace foothill::test
