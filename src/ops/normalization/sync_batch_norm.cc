// The pieces of a batch norm whose batch is spread over several devices.

#include "aclnnop/aclnn_batch_norm_elemt.h"
#include "aclnnop/aclnn_batch_norm_elemt_backward.h"
#include "aclnnop/aclnn_batch_norm_gather_stats_with_counts.h"
#include "aclnnop/aclnn_batch_norm_reduce_backward.h"
#include "aclnnop/aclnn_batch_norm_stats.h"
#include "api/operator.h"
#include "ops/normalization/channels.h"
#include "ops/normalization/output_mask.h"
#include "plan/widest_argument_type.h"

namespace foothill {
namespace {

Status AddTotalCount(PlanBuilder& plan, const View& counts, View* total) {
  FOOTHILL_TRY(plan.AddTemporary(counts.name, DType::kDouble, {}, total));
  Program p(DType::kDouble);
  return plan.Reduce(Reduction::Sum(), kAllAxes, p, p.Load(counts), *total);
}

// The mean of a value over the parts of a batch, whose counts are a column.
Status AddMeanOfParts(PlanBuilder& plan, Program& p, const Value& value, const View& counts,
                      const View& total, const Shape& channels, View* mean) {
  FOOTHILL_TRY(plan.AddTemporary(counts.name, DType::kDouble, channels, mean));
  const Value count = p.Load(counts);
  return plan.Reduce(Reduction::Sum(), Axes::One(0, false), p,
                     Where(count == 0, 0, value) * (count / p.Load(total)), *mean);
}

Value ChannelScale(Program& p, const Value& invstd, const View& weight) {
  return weight.Given() ? invstd * p.Load(weight) : invstd;
}

}  // namespace

FOOTHILL_OPERATOR(aclnnBatchNormStats, In(input, kRealTypes, kChannelsFirst), Real(eps),
                  Out(mean, kRealTypes), Out(invstd, kRealTypes)) {
  FOOTHILL_TRY(CheckPerChannel(input, {&mean, &invstd}));
  if (!input.Empty()) {
    return AddBatchTraining(plan, input, kAbsent, kAbsent, eps, kAbsent, {mean, invstd});
  }
  for (const View& view : {mean, invstd}) plan.Add(Fill{Scalar::Real(kNaN)}, {}, {view});
  return {};
}

FOOTHILL_OPERATOR(aclnnBatchNormGatherStatsWithCounts, In(input, kRealTypes, kChannelsFirst),
                  In(mean, kRealTypes), In(invstd, kRealTypes),
                  InOut(runningMean, kRealTypes, kOptional),
                  InOut(runningVar, kRealTypes, kOptional), Real(momentum), Real(eps),
                  In(counts, kArithmeticTypes), Out(meanOut, kRealTypes),
                  Out(invstdOut, kRealTypes)) {
  FOOTHILL_TRY(CheckPerChannel(input, {&runningMean, &runningVar, &meanOut, &invstdOut}));
  FOOTHILL_TRY(CheckRank(counts, 1, 1));
  for (const View* view : {&mean, &invstd}) {
    FOOTHILL_TRY(CheckShape(*view, Shape::Of({counts.shape[0], input.shape[1]}),
                            "a row for each of counts and a column for each channel"));
  }
  const View column = counts.Unsqueeze(1);
  View total, centre, spread;
  FOOTHILL_TRY(AddTotalCount(plan, counts, &total));
  Program means(DType::kDouble);
  FOOTHILL_TRY(
      AddMeanOfParts(plan, means, means.Load(mean), column, total, meanOut.shape, &centre));
  // The spread is the variance plus eps.
  Program spreads(DType::kDouble);
  const Value deviation = 1 / spreads.Load(invstd);
  const Value offset = spreads.Load(mean) - spreads.Load(centre);
  FOOTHILL_TRY(AddMeanOfParts(plan, spreads, deviation * deviation + offset * offset, column, total,
                              meanOut.shape, &spread));
  Program p(DType::kDouble);
  const Value whole_mean = p.Load(centre);
  const Value whole_spread = p.Load(spread);
  const Value count = p.Load(total);
  FOOTHILL_TRY(plan.Map(p, {whole_mean, 1 / Sqrt(whole_spread)}, {meanOut, invstdOut}));
  FOOTHILL_TRY(UpdateRunning(plan, runningMean, momentum, p, whole_mean));
  return UpdateRunning(plan, runningVar, momentum, p, (whole_spread - eps) * (count / (count - 1)));
}

FOOTHILL_OPERATOR(aclnnBatchNormElemt, In(input, kRealTypes, kChannelsFirst),
                  In(weight, kRealTypes, kOptional), In(bias, kRealTypes, kOptional),
                  In(mean, kRealTypes), In(invstd, kRealTypes), Real(eps),
                  Out(out, kRealTypes, kChannelsFirst)) {
  FOOTHILL_TRY(CheckPerChannel(input, {&weight, &bias, &mean, &invstd}));
  FOOTHILL_TRY(CheckSameShape(out, input));
  View scale;
  FOOTHILL_TRY(plan.AddTemporary(invstd.name, WidestArgumentType(plan), invstd.shape, &scale));
  Program p(scale.dtype);
  FOOTHILL_TRY(plan.Map(p, ChannelScale(p, p.Load(invstd), weight), scale));
  return AddChannelScaling(plan, input, mean, scale, bias, out);
}

FOOTHILL_OPERATOR(aclnnBatchNormReduceBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(mean, kRealTypes),
                  In(invstd, kRealTypes), In(weight, kRealTypes, kOptional), Bool(inputG),
                  Bool(weightG), Bool(biasG), Out(sumDy, kRealTypes, kOptional),
                  Out(sumDyXmu, kRealTypes, kOptional), Out(gradWeight, kRealTypes, kOptional),
                  Out(gradBias, kRealTypes, kOptional)) {
  View sum_out, moment_out, dweight, dbias;
  FOOTHILL_TRY(SelectOutput(inputG, "inputG", sumDy, &sum_out));
  FOOTHILL_TRY(SelectOutput(inputG, "inputG", sumDyXmu, &moment_out));
  FOOTHILL_TRY(SelectOutput(weightG, "weightG", gradWeight, &dweight));
  FOOTHILL_TRY(SelectOutput(biasG, "biasG", gradBias, &dbias));
  FOOTHILL_TRY(
      CheckPerChannel(input, {&mean, &invstd, &weight, &sum_out, &moment_out, &dweight, &dbias}));
  FOOTHILL_TRY(CheckSameShape(gradOutput, input));

  // The two sums are the gradients of the factors for an rstd of 1.
  const DType type = WidestArgumentType(plan);
  View ones, sums, moments;
  for (View* view : {&ones, &sums, &moments}) {
    FOOTHILL_TRY(plan.AddTemporary(gradOutput.name, type, mean.shape, view));
  }
  plan.Add(Fill{Scalar::Real(1)}, {}, {ones});
  FOOTHILL_TRY(
      AddBatchGradients(plan, gradOutput, input, mean, ones, kAbsent, {kAbsent, moments, sums}));
  Program p(type);
  if (weightG) FOOTHILL_TRY(plan.Map(p, p.Load(moments) * p.Load(invstd), dweight));
  plan.Add(Copy{}, {sums}, {sum_out});
  plan.Add(Copy{}, {moments}, {moment_out});
  plan.Add(Copy{}, {sums}, {dbias});
  return {};
}

FOOTHILL_OPERATOR(aclnnBatchNormElemtBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(mean, kRealTypes),
                  In(invstd, kRealTypes), In(weight, kRealTypes, kOptional), In(sumDy, kRealTypes),
                  In(sumDyXmu, kRealTypes), In(count, kArithmeticTypes),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  FOOTHILL_TRY(CheckPerChannel(input, {&mean, &invstd, &weight, &sumDy, &sumDyXmu}));
  FOOTHILL_TRY(CheckSameShape(gradOutput, input));
  FOOTHILL_TRY(CheckSameShape(gradInput, input));
  View total, scale, slope, shift;
  FOOTHILL_TRY(AddTotalCount(plan, count, &total));
  for (View* factor : {&scale, &slope, &shift}) {
    FOOTHILL_TRY(plan.AddTemporary(invstd.name, WidestArgumentType(plan), invstd.shape, factor));
  }
  Program p(DType::kDouble);
  const Value rstd = p.Load(invstd);
  const Value factor = ChannelScale(p, rstd, weight);
  const Value share = -factor / p.Load(total);
  FOOTHILL_TRY(plan.Map(p, {factor, p.Load(sumDyXmu) * rstd * rstd * share, p.Load(sumDy) * share},
                        {scale, slope, shift}));
  View centre = mean;
  for (View* view : {&centre, &scale, &slope, &shift}) *view = Padded(*view, input.shape.rank - 1);
  constexpr Scalar kOne = Scalar::Integer(1);
  Program each(scale.dtype);
  const Value centred = each.Load(input) - each.Load(centre);
  const Value correction = Addcmul(each.Load(shift), centred, each.Load(slope), kOne);
  return plan.Map(each, Addcmul(correction, each.Load(gradOutput), each.Load(scale), kOne),
                  gradInput);
}

}  // namespace foothill
