// A convolution over (time, batch, channels) is one over a single image, whose rows are the times
// and whose columns are the batch, with a kernel of one column.

#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_convolution_backward.h"
#include "api/operator.h"
#include "ops/convolution/steps.h"
#include "ops/matmul/factors.h"

namespace foothill {
namespace {

View AsImage(const View& view) { return view.Transpose(1, 2).Transpose(0, 1).Unsqueeze(0); }

View AsFilters(const View& weight) { return weight.Transpose(0, 2).Unsqueeze(3); }

// `result` is the convolution, or its gradient.
Status ReadTimeMajor(const View& input, const View& weight, const View& bias, int64_t pad,
                     const View& result, Convolution* kind) {
  FOOTHILL_TRY(CheckRank(input, 3, 3));
  FOOTHILL_TRY(CheckRank(weight, 3, 3));
  const int64_t taps = weight.shape[0];
  const int64_t channels = weight.shape[2];
  FOOTHILL_TRY(CheckShape(weight, Shape::Of({taps, input.shape[2], channels}),
                          "to match the channels of the input"));
  FOOTHILL_TRY(CheckShape(bias, Shape::Of({channels}), "one for each output channel"));
  const int64_t times = input.shape[0];
  if (taps == 0 || times > int64_t{1} << 62 || taps > times + 2 * pad + 1) {
    return Invalid(input.name, " has shape ", input.shape, " and weight ", weight.shape,
                   "; expected that, with pad ", pad,
                   ", axis 0 has a tap and from 0 to 2^62 outputs");
  }
  kind->padding[1] = static_cast<int32_t>(pad);
  return CheckShape(result, Shape::Of({times + 2 * pad + 1 - taps, input.shape[1], channels}),
                    "the shape of the convolution");
}

}  // namespace

FOOTHILL_OPERATOR(aclnnConvTbc, In(self, kArithmeticTypes), In(weight, kArithmeticTypes),
                  In(bias, kArithmeticTypes), Int(pad, 0, INT32_MAX), Out(out, kArithmeticTypes),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  Convolution kind;
  FOOTHILL_TRY(ReadTimeMajor(self, weight, bias, pad, out, &kind));
  FOOTHILL_TRY(SumTypeOf({self, weight, bias}, out, &kind.compute_type));
  AddConvolution(plan, kind, AsImage(self), AsFilters(weight), bias, 1, AsImage(out));
  return {};
}

FOOTHILL_OPERATOR(aclnnConvTbcBackward, In(gradOutput, kRealTypes), In(input, kRealTypes),
                  In(weight, kRealTypes), In(bias, kRealTypes), Int(pad, 0, INT32_MAX),
                  Int(cubeMathType, 0, kLastCubeMathType), Out(gradInput, kRealTypes),
                  Out(gradWeight, kRealTypes), Out(gradBias, kRealTypes)) {
  Convolution kind;
  FOOTHILL_TRY(ReadTimeMajor(input, weight, bias, pad, gradOutput, &kind));
  FOOTHILL_TRY(CheckSameShape(gradInput, input));
  FOOTHILL_TRY(CheckSameShape(gradWeight, weight));
  FOOTHILL_TRY(CheckSameShape(gradBias, bias));
  return AddConvolutionGradients(plan, kind, AsImage(gradOutput), AsImage(input), AsFilters(weight),
                                 1, {AsImage(gradInput), AsFilters(gradWeight), gradBias});
}

}  // namespace foothill
