#include <algorithm>

#include "aclnnop/aclnn_convolution.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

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

// Splits the groups off an axis of channels, and adds spatial axes up to three.
View InGroups(const View& view, int axis, int64_t groups) {
  View grouped = SplitInParts(view, axis, groups);
  while (grouped.shape.rank < 3 + Convolution::kAxes) grouped = grouped.Unsqueeze(3);
  return grouped;
}

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnConvolution, In(input, kArithmeticTypes, kChannelsFirst),
                      In(weight, kArithmeticTypes, kChannelsFirst),
                      In(bias, kArithmeticTypes, kOptional), Ints(stride), Ints(padding),
                      Ints(dilation), Bool(transposed), Ints(outputPadding, kOnlyIfTrue),
                      Int(groups), Out(out, kArithmeticTypes, kChannelsFirst),
                      Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(input, 3, 2 + Convolution::kAxes));
  const int axes = input.shape.rank - 2;
  Convolution kind = {.transposed = transposed};
  PerAxis extra{};
  FOOTHILL_TRY(ReadPerAxis(stride, axes, 1, kind.stride));
  FOOTHILL_TRY(ReadPerAxis(padding, axes, 0, kind.padding));
  FOOTHILL_TRY(ReadPerAxis(dilation, axes, 1, kind.dilation));
  if (transposed) FOOTHILL_TRY(ReadPerAxis(outputPadding, axes, 0, extra));
  FOOTHILL_TRY(CheckRank(weight, input.shape.rank, input.shape.rank));
  FOOTHILL_TRY(SumTypeOf({input, weight, bias}, out, &kind.compute_type));

  Shape shape = input.shape;
  FOOTHILL_TRY(CountOutputChannels(input, weight, transposed, groups, &shape.sizes[1]));
  FOOTHILL_TRY(MeasureOutput(input, weight, kind, extra, shape));
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the convolution"));
  if (bias.Given())
    FOOTHILL_TRY(CheckShape(bias, Shape::Of({shape[1]}), "one for each output channel"));

  const View taps = InGroups(weight, 0, groups);
  plan.Add(kind,
           {InGroups(input, 1, groups), transposed ? taps.Transpose(1, 2) : taps,
            bias.Given() ? SplitInParts(bias, 0, groups) : bias},
           {InGroups(out, 1, groups)});
  return {};
}

}  // namespace foothill
