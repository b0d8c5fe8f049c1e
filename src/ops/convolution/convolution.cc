#include <algorithm>
#include <array>

#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_convolution_backward.h"
#include "api/operator.h"
#include "ops/convolution/steps.h"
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

Status PlanConvolution(PlanBuilder& plan, Convolution kind, const View& input, const View& weight,
                       const View& bias, const ConvolutionArrays& arrays, int64_t groups,
                       const View& out) {
  Shape shape;
  FOOTHILL_TRY(ReadConvolution(input, weight, arrays, groups, &kind, &shape));
  FOOTHILL_TRY(SumTypeOf({input, weight, bias}, out, &kind.compute_type));
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the convolution"));
  if (bias.Given())
    FOOTHILL_TRY(CheckShape(bias, Shape::Of({shape[1]}), "one for each output channel"));
  AddConvolution(plan, kind, input, weight, bias, groups, out);
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnConvolution, In(input, kArithmeticTypes, kChannelsFirst),
                  In(weight, kArithmeticTypes, kChannelsFirst),
                  In(bias, kArithmeticTypes, kOptional), Ints(stride), Ints(padding),
                  Ints(dilation), Bool(transposed), Ints(outputPadding, kOnlyIfTrue), Int(groups),
                  Out(out, kArithmeticTypes, kChannelsFirst),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  return PlanConvolution(plan, {.transposed = transposed}, input, weight, bias,
                         {stride, padding, dilation, outputPadding}, groups, out);
}

FOOTHILL_OPERATOR(aclnnConvDepthwise2d, In(self, kArithmeticTypes, kChannelsFirst),
                  In(weight, kArithmeticTypes, kChannelsFirst), Ints(kernelSize),
                  In(bias, kArithmeticTypes, kOptional), Ints(stride), Ints(padding),
                  Ints(dilation), Out(out, kArithmeticTypes, kChannelsFirst),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(self, 4, 4));
  PerAxis taps{};
  FOOTHILL_TRY(ReadPerAxis(kernelSize, 2, 1, taps));
  const int64_t channels = self.shape[1];
  if (channels == 0 || weight.shape[0] % channels != 0) {
    return Invalid("self has shape ", self.shape,
                   "; expected channels that divide the first axis of weight, ", weight.shape);
  }
  FOOTHILL_TRY(CheckShape(weight, Shape::Of({weight.shape[0], 1, taps[1], taps[2]}),
                          "a filter of kernelSize for each output channel"));
  return PlanConvolution(plan, {}, self, weight, bias, {stride, padding, dilation, {}}, channels,
                         out);
}

FOOTHILL_OPERATOR(aclnnConvolutionBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(weight, kRealTypes, kChannelsFirst),
                  Ignored(biasSizes), Ints(stride), Ints(padding), Ints(dilation), Bool(transposed),
                  Ints(outputPadding, kOnlyIfTrue), Int(groups), Bools(outputMask),
                  Int(cubeMathType, 0, kLastCubeMathType),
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
  return AddConvolutionGradients(plan, kind, gradOutput, input, weight, groups, gradients);
}

}  // namespace foothill
