// Batch normalisation. With the channels as the first axis, each is a run of a Normalize step.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "aclnnop/aclnn_batch_norm.h"
#include "aclnnop/aclnn_batch_norm_backward.h"
#include "api/operator.h"
#include "ops/normalization/output_mask.h"

namespace foothill {
namespace {

DType StatisticsType(const PlanBuilder& plan) {
  const auto is_double = [](const View& view) {
    return view.Given() && view.dtype == DType::kDouble;
  };
  return std::ranges::any_of(plan.arguments(), is_double) ? DType::kDouble : DType::kFloat;
}

// Those that are given must have one element for each channel.
Status CheckPerChannel(const View& input, std::initializer_list<const View*> views) {
  FOOTHILL_TRY(CheckRank(input, 2, kMaxRank));
  for (const View* view : views) {
    if (!view->Given()) continue;
    FOOTHILL_TRY(CheckShape(*view, Shape::Of({input.shape[1]}), "one element for each channel"));
  }
  return {};
}

// The same, but they must be given.
Status CheckStatistics(const View& input, bool training, std::initializer_list<const View*> views) {
  for (const View* view : views) {
    if (view->Given()) continue;
    return Error(ACLNN_ERR_PARAM_NULLPTR, view->name,
                 " is null; expected a tensor, since training is ", training ? "true" : "false");
  }
  return CheckPerChannel(input, views);
}

// Appends axes of length 1 to a vector, unless it is absent.
View Padded(View vector, int rank) {
  while (vector.Given() && vector.shape.rank < rank) vector = vector.Unsqueeze(1);
  return vector;
}

// A plane of fewer elements is too short for vectors.
constexpr int64_t kSmallArea = 16;

int64_t AreaOf(const View& image) { return image.shape.Without(0).Without(0).Count(); }

// Whether neighbouring channels do.
bool SharesCacheLines(const View& image) {
  constexpr int64_t kCacheLine = 64;
  return image.strides[1] != 0 && std::abs(image.strides[1]) < kCacheLine / SizeOf(image.dtype);
}

// Presents images of the input's shape with the channels as the first axis. If the planes are
// small, the batch comes last, so that gathering the runs is one transposition.
class ChannelRuns {
 public:
  ChannelRuns(PlanBuilder& plan, const View& input)
      : plan_(plan),
        length_(input.shape.Count() / input.shape[1]),
        batch_axis_(AreaOf(input) < kSmallArea && std::abs(input.strides[1]) != 1
                        ? input.shape.rank - 1
                        : 1) {}

  int64_t length() const { return length_; }

  Status Read(const View& image, View* runs) const {
    *runs = Turned(image);
    return IsStaged(image) ? plan_.AddCopy(*runs, image.dtype, runs) : Status();
  }

  // add(runs) adds the step that writes the image, which may be absent.
  template <class Add>
  Status Write(const View& image, const Add& add) const {
    View runs = image.Given() ? Turned(image) : image;
    if (IsStaged(image))
      FOOTHILL_TRY(plan_.AddTemporary(image.name, image.dtype, runs.shape, &runs));
    add(runs);
    if (IsStaged(image)) plan_.Add(Copy{}, {runs}, {Turned(image)});
    return {};
  }

 private:
  View Turned(View image) const {
    for (int axis = 0; axis < batch_axis_; ++axis) image = image.Transpose(axis, axis + 1);
    return image;
  }

  // A step takes long runs one at a time, and would then fetch each shared line many times.
  bool IsStaged(const View& image) const {
    constexpr int64_t kLongRun = 1024;
    return length_ > kLongRun && SharesCacheLines(image);
  }

  PlanBuilder& plan_;
  int64_t length_;
  int batch_axis_;
};

// running = (1 - momentum) running + share statistic.
Status UpdateRunning(PlanBuilder& plan, const View& running, double momentum, double share,
                     const View& statistic) {
  if (!running.Given()) return {};
  Program p(DType::kDouble);
  return plan.Map(p, p.Load(running) * (1 - momentum) + p.Load(statistic) * share, running);
}

// weight / sqrt(variance + eps), for a weight that may be absent.
Value ScaleOf(Program& p, const View& weight, const View& variance, double eps) {
  return (weight.Given() ? p.Load(weight) : Value(1)) / Sqrt(p.Load(variance) + eps);
}

Status AddBatchInference(PlanBuilder& plan, const View& input, const View& weight, const View& bias,
                         const View& mean, const View& variance, double eps, const View& out) {
  const DType type = StatisticsType(plan);
  View scale;
  FOOTHILL_TRY(plan.AddTemporary(variance.name, type, variance.shape, &scale));
  Program factors(DType::kDouble);
  FOOTHILL_TRY(plan.Map(factors, ScaleOf(factors, weight, variance, eps), scale));
  if (AreaOf(input) >= kSmallArea && !input.Empty() && !SharesCacheLines(input) &&
      !SharesCacheLines(out)) {
    const auto per_plane = [&](const View& view) {
      return view.Given() ? view.BroadcastTo(Shape::Of({input.shape[0], input.shape[1]})) : view;
    };
    plan.Add(Normalize{AreaOf(input)},
             {input, kAbsent, per_plane(bias), per_plane(mean), per_plane(scale)},
             {out, kAbsent, kAbsent});
    return {};
  }
  const int rank = input.shape.rank - 1;
  const View per_channel[] = {Padded(mean, rank), Padded(scale, rank), Padded(bias, rank)};
  Program p(type);
  const Value scaled = (p.Load(input) - p.Load(per_channel[0])) * p.Load(per_channel[1]);
  return plan.Map(p, bias.Given() ? scaled + p.Load(per_channel[2]) : scaled, out);
}

// The gradients are those of the input, the weight and the bias.
Status AddBatchGradients(PlanBuilder& plan, const View& gradient, const View& input,
                         const View& mean, const View& rstd, const View& weight,
                         const std::array<View, 3>& gradients) {
  if (std::ranges::all_of(gradients, &View::Empty)) return {};
  if (input.Empty()) {
    for (const View& view : gradients) plan.Add(Fill{}, {}, {view});
    return {};
  }
  const int rank = input.shape.rank;
  const ChannelRuns runs(plan, input);
  View dy, x;
  FOOTHILL_TRY(runs.Read(gradient, &dy));
  FOOTHILL_TRY(runs.Read(input, &x));
  return runs.Write(gradients[0], [&](const View& dx) {
    plan.Add(NormalizeBackward{1, true},
             {dy, x, Padded(mean, rank), Padded(rstd, rank), Padded(weight, rank)},
             {dx, Padded(gradients[1], rank), Padded(gradients[2], rank)});
  });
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
  if (!training) {
    FOOTHILL_TRY(CheckStatistics(input, training, {&runningMean, &runningVar}));
    return AddBatchInference(plan, input, weight, bias, runningMean, runningVar, eps, out);
  }
  FOOTHILL_TRY(CheckPerChannel(input, {&saveMean, &saveInvstd}));
  if (input.Empty()) {
    return Invalid("input has shape ", input.shape,
                   "; expected at least one element, since training is true");
  }

  const ChannelRuns runs(plan, input);
  const int64_t length = runs.length();
  View x, mean, variance;
  for (View* statistic : {&mean, &variance}) {
    FOOTHILL_TRY(plan.AddTemporary(input.name, StatisticsType(plan), Shape::Of({input.shape[1]}),
                                   statistic));
  }
  FOOTHILL_TRY(runs.Read(input, &x));
  FOOTHILL_TRY(runs.Write(out, [&](const View& y) {
    plan.Add(Normalize{length, true, eps}, {x, weight, bias}, {y, mean, saveInvstd, variance});
  }));
  plan.Add(Copy{}, {mean}, {saveMean});
  const double unbiased = static_cast<double>(length) / static_cast<double>(length - 1);
  FOOTHILL_TRY(UpdateRunning(plan, runningMean, momentum, momentum, mean));
  return UpdateRunning(plan, runningVar, momentum, momentum * unbiased, variance);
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
  const DType type = StatisticsType(plan);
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
