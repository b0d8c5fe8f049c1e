#include <algorithm>
#include <array>

#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_convolution_backward.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "ops/normalization/output_mask.h"

namespace foothill {
namespace {

using PerAxis = std::array<int32_t, Convolution::kAxes>;

// Fills the last `axes` places of `values`.
Status ReadPerAxis(const IntArray& given, int axes, int64_t least, PerAxis& values) {
  if (given.size() != 1 && std::ssize(given) != axes) {
    return Invalid(given.name, " has ", given.size(), " values; expected 1 or one for each of the ",
                   axes, " spatial axes");
  }
  for (int axis = 0; axis < axes; ++axis) {
    const int64_t value = given[given.size() == 1 ? 0 : axis];
    if (value < least || value > INT32_MAX) {
      return Invalid(given.name, " holds ", value, "; expected a value in the range ", least, "..",
                     INT32_MAX);
    }
    values[Convolution::kAxes - axes + axis] = static_cast<int32_t>(value);
  }
  return {};
}

Status CountOutputChannels(const View& x, const View& weight, bool transposed, int64_t groups,
                           int64_t* channels) {
  if (groups < 1 || x.shape[1] % groups != 0 || weight.shape[0] % groups != 0) {
    return Invalid("groups is ", groups, "; expected a positive divisor of the ", x.shape[1],
                   " channels of input and of the first axis of weight, ", weight.shape);
  }
  Shape expected = weight.shape;
  expected.sizes[transposed ? 0 : 1] = transposed ? x.shape[1] : x.shape[1] / groups;
  FOOTHILL_TRY(CheckShape(weight, expected, "to match the channels of input"));
  *channels = weight.shape[0];
  if (!transposed || !__builtin_mul_overflow(weight.shape[1], groups, channels)) return {};
  return Invalid("groups is ", groups, "; expected fewer than 2^63 output channels");
}

// Sets the spatial axes of `shape`.
Status MeasureOutput(const View& x, const View& weight, const Convolution& kind,
                     const PerAxis& extra, Shape& shape) {
  using Wide = __int128;
  for (int axis = 2; axis < shape.rank; ++axis) {
    const int i = Convolution::kAxes - shape.rank + axis;
    if (extra[i] >= std::max(kind.stride[i], kind.dilation[i])) {
      return Invalid("outputPadding holds ", extra[i], "; expected less than the stride, ",
                     kind.stride[i], ", or the dilation, ", kind.dilation[i]);
    }
    const Wide window = Wide{kind.dilation[i]} * (weight.shape[axis] - 1) + 1;
    const Wide padding = Wide{2} * kind.padding[i];
    const Wide span = kind.transposed
                          ? Wide{kind.stride[i]} * (x.shape[axis] - 1) + window + extra[i]
                          : x.shape[axis] + padding;
    const Wide room = kind.transposed ? span - padding - 1 : span - window;
    if (weight.shape[axis] == 0 || room < 0 || span > Wide{1} << 62) {
      return Invalid("input has shape ", x.shape, " and weight ", weight.shape,
                     "; expected that, with padding ", kind.padding[i], " and dilation ",
                     kind.dilation[i], ", axis ", axis, " has a tap and from 1 to 2^62 outputs");
    }
    shape.sizes[axis] = static_cast<int64_t>(kind.transposed ? room : room / kind.stride[i]) + 1;
  }
  return {};
}

struct ConvolutionArrays {
  const IntArray& stride;
  const IntArray& padding;
  const IntArray& dilation;
  const IntArray& output_padding;
};

// Sets the arrays of `kind`, and gives the shape of its result.
Status ReadConvolution(const View& input, const View& weight, const ConvolutionArrays& arrays,
                       int64_t groups, Convolution* kind, Shape* shape) {
  FOOTHILL_TRY(CheckRank(input, 3, 2 + Convolution::kAxes));
  const int axes = input.shape.rank - 2;
  PerAxis extra{};
  FOOTHILL_TRY(ReadPerAxis(arrays.stride, axes, 1, kind->stride));
  FOOTHILL_TRY(ReadPerAxis(arrays.padding, axes, 0, kind->padding));
  FOOTHILL_TRY(ReadPerAxis(arrays.dilation, axes, 1, kind->dilation));
  if (kind->transposed) FOOTHILL_TRY(ReadPerAxis(arrays.output_padding, axes, 0, extra));
  FOOTHILL_TRY(CheckRank(weight, input.shape.rank, input.shape.rank));
  *shape = input.shape;
  FOOTHILL_TRY(CountOutputChannels(input, weight, kind->transposed, groups, &shape->sizes[1]));
  return MeasureOutput(input, weight, *kind, extra, *shape);
}

// Splits the groups off an axis of channels, and adds spatial axes up to three.
View InGroups(const View& view, int axis, int64_t groups) {
  View grouped = SplitInParts(view, axis, groups);
  while (grouped.shape.rank < 3 + Convolution::kAxes) grouped = grouped.Unsqueeze(3);
  return grouped;
}

// `weight` has the operator's layout. Small images become the depth of one, so that a block of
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

FOOTHILL_CPU_OPERATOR(aclnnConvolution, In(input, kArithmeticTypes, kChannelsFirst),
                      In(weight, kArithmeticTypes, kChannelsFirst),
                      In(bias, kArithmeticTypes, kOptional), Ints(stride), Ints(padding),
                      Ints(dilation), Bool(transposed), Ints(outputPadding, kOnlyIfTrue),
                      Int(groups), Out(out, kArithmeticTypes, kChannelsFirst),
                      Int(cubeMathType, 0, kLastCubeMathType)) {
  Convolution kind = {.transposed = transposed};
  Shape shape;
  FOOTHILL_TRY(ReadConvolution(input, weight, {stride, padding, dilation, outputPadding}, groups,
                               &kind, &shape));
  FOOTHILL_TRY(SumTypeOf({input, weight, bias}, out, &kind.compute_type));
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the convolution"));
  if (bias.Given())
    FOOTHILL_TRY(CheckShape(bias, Shape::Of({shape[1]}), "one for each output channel"));
  AddConvolution(plan, kind, input, weight, bias, groups, out);
  return {};
}

FOOTHILL_CPU_OPERATOR(aclnnConvolutionBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                      In(input, kRealTypes, kChannelsFirst), In(weight, kRealTypes, kChannelsFirst),
                      Ignored(biasSizes), Ints(stride), Ints(padding), Ints(dilation),
                      Bool(transposed), Ints(outputPadding, kOnlyIfTrue), Int(groups),
                      Bools(outputMask), Int(cubeMathType, 0, kLastCubeMathType),
                      Out(gradInput, kRealTypes, kOptional, kChannelsFirst),
                      Out(gradWeight, kRealTypes, kOptional, kChannelsFirst),
                      Out(gradBias, kRealTypes, kOptional)) {
  Convolution kind = {.transposed = transposed};
  Shape shape;
  FOOTHILL_TRY(ReadConvolution(input, weight, {stride, padding, dilation, outputPadding}, groups,
                               &kind, &shape));
  FOOTHILL_TRY(CheckShape(gradOutput, shape, "the shape of the convolution"));
  std::array<View, 3> gradients;
  FOOTHILL_TRY(SelectGradients(outputMask, {&gradInput, &gradWeight, &gradBias},
                               {input.shape, weight.shape, Shape::Of({shape[1]})}, &gradients));
  FOOTHILL_TRY(AddInputGradient(plan, kind, gradOutput, weight, groups, gradients[0]));
  FOOTHILL_TRY(AddWeightGradient(plan, kind, transposed ? gradOutput : input,
                                 transposed ? input : gradOutput, groups, gradients[1]));
  if (gradients[2].Empty()) return {};
  Program p(PromoteTypes(gradOutput.dtype, gradBias.dtype));
  return plan.Reduce(Reduction::Sum(), {~2U}, p, p.Load(gradOutput), gradBias);
}

}  // namespace foothill
