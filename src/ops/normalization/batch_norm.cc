#include <array>

#include "aclnnop/aclnn_batch_norm.h"
#include "aclnnop/aclnn_batch_norm_backward.h"
#include "api/operator.h"
#include "ops/normalization/channels.h"
#include "ops/normalization/output_mask.h"
#include "plan/widest_argument_type.h"

namespace foothill {
namespace {

// These must be given, and have one element for each channel.
Status CheckStatistics(const View& input, bool training, std::initializer_list<const View*> views) {
  for (const View* view : views) {
    if (view->Given()) continue;
    return Error(ACLNN_ERR_PARAM_NULLPTR, view->name,
                 " is null; expected a tensor, since training is ", training ? "true" : "false");
  }
  return CheckPerChannel(input, views);
}

// weight / sqrt(variance + eps), for a weight that may be absent.
Value ScaleOf(Program& p, const View& weight, const View& variance, double eps) {
  return (weight.Given() ? p.Load(weight) : Value(1)) / Sqrt(p.Load(variance) + eps);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnBatchNorm, In(input, kRealTypes, kChannelsFirst),
                  In(weight, kRealTypes, kOptional), In(bias, kRealTypes, kOptional),
                  InOut(runningMean, kRealTypes, kOptional),
                  InOut(runningVar, kRealTypes, kOptional), Bool(training), Real(momentum),
                  Real(eps), Out(out, kRealTypes, kChannelsFirst),
                  Out(saveMean, kRealTypes, kOptional), Out(saveInvstd, kRealTypes, kOptional)) {
  FOOTHILL_TRY(CheckPerChannel(input, {&weight, &bias, &runningMean, &runningVar}));
  FOOTHILL_TRY(CheckSameShape(out, input));
  const DType type = WidestArgumentType(plan);
  if (!training) {
    FOOTHILL_TRY(CheckStatistics(input, training, {&runningMean, &runningVar}));
    View scale;
    FOOTHILL_TRY(plan.AddTemporary(runningVar.name, type, runningVar.shape, &scale));
    Program factors(DType::kDouble);
    FOOTHILL_TRY(plan.Map(factors, ScaleOf(factors, weight, runningVar, eps), scale));
    return AddChannelScaling(plan, input, runningMean, scale, bias, out);
  }
  FOOTHILL_TRY(CheckPerChannel(input, {&saveMean, &saveInvstd}));
  if (input.Empty()) {
    return Invalid("input has shape ", input.shape,
                   "; expected at least one element, since training is true");
  }

  View mean, variance;
  for (View* statistic : {&mean, &variance}) {
    FOOTHILL_TRY(plan.AddTemporary(input.name, type, Shape::Of({input.shape[1]}), statistic));
  }
  FOOTHILL_TRY(AddBatchTraining(plan, input, weight, bias, eps, out, {mean, saveInvstd, variance}));
  plan.Add(Copy{}, {mean}, {saveMean});
  const auto length = static_cast<double>(input.shape.Without(1).Count());
  Program p(DType::kDouble);
  FOOTHILL_TRY(UpdateRunning(plan, runningMean, momentum, p, p.Load(mean)));
  return UpdateRunning(plan, runningVar, momentum, p, p.Load(variance) * (length / (length - 1)));
}

FOOTHILL_OPERATOR(aclnnBatchNormBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(weight, kRealTypes, kOptional),
                  In(runningMean, kRealTypes, kOptional), In(runningVar, kRealTypes, kOptional),
                  In(saveMean, kRealTypes, kOptional), In(saveInvstd, kRealTypes, kOptional),
                  Bool(training), Real(eps), Bools(outputMask),
                  Out(gradInput, kRealTypes, kOptional, kChannelsFirst),
                  Out(gradWeight, kRealTypes, kOptional), Out(gradBias, kRealTypes, kOptional)) {
  FOOTHILL_TRY(CheckPerChannel(input, {&weight}));
  FOOTHILL_TRY(CheckSameShape(gradOutput, input));
  const Shape channels = Shape::Of({input.shape[1]});
  std::array<View, 3> gradients;
  FOOTHILL_TRY(SelectGradients(outputMask, {&gradInput, &gradWeight, &gradBias},
                               {input.shape, channels, channels}, &gradients));
  if (training) {
    FOOTHILL_TRY(CheckStatistics(input, training, {&saveMean, &saveInvstd}));
    return AddBatchGradients(plan, gradOutput, input, saveMean, saveInvstd, weight, gradients);
  }

  FOOTHILL_TRY(CheckStatistics(input, training, {&runningMean, &runningVar}));
  const DType type = WidestArgumentType(plan);
  View rstd, scale;
  FOOTHILL_TRY(plan.AddTemporary(runningVar.name, type, channels, &rstd));
  FOOTHILL_TRY(plan.AddTemporary(runningVar.name, type, channels, &scale));
  Program factors(DType::kDouble);
  FOOTHILL_TRY(plan.Map(
      factors,
      {ScaleOf(factors, kAbsent, runningVar, eps), ScaleOf(factors, weight, runningVar, eps)},
      {rstd, scale}));
  FOOTHILL_TRY(AddBatchGradients(plan, gradOutput, input, runningMean, rstd, kAbsent,
                                 {kAbsent, gradients[1], gradients[2]}));
  if (!gradients[0].Given()) return {};
  scale = Padded(scale, input.shape.rank - 1);
  Program p(type);
  return plan.Map(p, p.Load(gradOutput) * p.Load(scale), gradInput);
}

}  // namespace foothill
