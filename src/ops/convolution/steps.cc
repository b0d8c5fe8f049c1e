#include "ops/convolution/steps.h"

#include <algorithm>

#include "ops/matmul/factors.h"
#include "plan/promotion.h"

namespace foothill {
namespace {

// Splits the groups off an axis of channels, and adds spatial axes up to three.
View InGroups(const View& view, int axis, int64_t groups) {
  View grouped = SplitInParts(view, axis, groups);
  while (grouped.shape.rank < 3 + Convolution::kAxes) grouped = grouped.Unsqueeze(3);
  return grouped;
}

// The gradient of the input is the convolution the other way round.
Status AddInputGradient(PlanBuilder& plan, Convolution kind, const View& gradient,
                        const View& weight, int64_t groups, const View& out) {
  if (out.Empty()) return {};
  FOOTHILL_TRY(SumTypeOf({gradient, weight}, out, &kind.compute_type));
  kind.transposed = !kind.transposed;
  AddConvolution(plan, kind, gradient, weight, kAbsent, groups, out);
  return {};
}

// Into how many ranges the sums of a weight's gradient are cut. A small weight has too few blocks
// to share among threads.
int64_t CountRanges(const Shape& filters, int64_t terms) {
  constexpr int64_t kTasks = 32;
  constexpr int64_t kSide = 256;
  constexpr int64_t kLeastTerms = 1024;
  const int64_t outputs = filters[1];
  const int64_t blocks =
      ((filters.Count() / outputs - 1) / kSide + 1) * ((outputs - 1) / kSide + 1);
  return std::max<int64_t>(std::min(kTasks / blocks, terms / kLeastTerms), 1);
}

// `x` and `gradient` are those of a convolution that is not transposed, whatever `kind` says.
Status AddWeightGradient(PlanBuilder& plan, Convolution kind, const View& x, const View& gradient,
                         int64_t groups, const View& out) {
  if (out.Empty() || gradient.Empty()) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }
  FOOTHILL_TRY(SumTypeOf({x, gradient}, out, &kind.compute_type));
  kind.transposed = false;
  const View filters = InGroups(out, 0, groups);
  const int64_t ranges = CountRanges(filters.shape, gradient.shape.Count() / gradient.shape[1]);
  const bool direct =
      ranges == 1 && out.Reshape(Shape::Of({out.shape[0], out.shape.Count() / out.shape[0]}));
  View sums = filters.Unsqueeze(0);
  if (!direct) {
    sums.shape.sizes[0] = ranges;
    FOOTHILL_TRY(plan.AddTemporary(out.name, kind.compute_type, sums.shape, &sums));
  }
  plan.Add(ConvolutionBackward{kind}, {InGroups(x, 1, 1), InGroups(gradient, 1, 1)}, {sums});
  if (direct) return {};
  Program p(kind.compute_type);
  return plan.Reduce(Reduction::Sum(), Axes::One(0, false), p, p.Load(sums), filters);
}

}  // namespace

// Small images become the depth of one, so that a block of
// positions can span several and each weight is read fewer times.
void AddConvolution(PlanBuilder& plan, const Convolution& kind, const View& input,
                    const View& weight, const View& bias, int64_t groups, const View& out) {
  constexpr int64_t kSmallImage = 256;
  if (out.Empty()) return;
  View x = InGroups(input, 1, groups);
  View y = InGroups(out, 1, groups);
  const int64_t phases = kind.transposed ? int64_t{kind.stride[1]} * kind.stride[2] : 1;
  if (out.shape.rank < 2 + Convolution::kAxes && y.shape[4] * y.shape[5] / phases <= kSmallImage) {
    x = x.Transpose(0, 3);
    y = y.Transpose(0, 3);
  }
  const View taps = InGroups(weight, 0, groups);
  plan.Add(kind,
           {x, kind.transposed ? taps.Transpose(1, 2) : taps,
            bias.Given() ? SplitInParts(bias, 0, groups) : bias},
           {y});
}

Status AddConvolutionGradients(PlanBuilder& plan, const Convolution& kind, const View& gradient,
                               const View& input, const View& weight, int64_t groups,
                               const std::array<View, 3>& outputs) {
  const auto& [of_input, of_weight, of_bias] = outputs;
  FOOTHILL_TRY(AddInputGradient(plan, kind, gradient, weight, groups, of_input));
  FOOTHILL_TRY(AddWeightGradient(plan, kind, kind.transposed ? gradient : input,
                                 kind.transposed ? input : gradient, groups, of_weight));
  if (of_bias.Empty()) return {};
  Program p(PromoteTypes(gradient.dtype, of_bias.dtype));
  return plan.Reduce(Reduction::Sum(), {~2U}, p, p.Load(gradient), of_bias);
}

}  // namespace foothill
