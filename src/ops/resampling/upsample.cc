#include "aclnnop/aclnn_upsample_bicubic2d_aa.h"
#include "aclnnop/aclnn_upsample_bicubic2d_aa_grad.h"
#include "aclnnop/aclnn_upsample_bicubic_2d.h"
#include "aclnnop/aclnn_upsample_bicubic_2d_backward.h"
#include "aclnnop/aclnn_upsample_bilinear2d_aa.h"
#include "aclnnop/aclnn_upsample_bilinear2d_aa_backward.h"
#include "aclnnop/aclnn_upsample_bilinear_2d.h"
#include "aclnnop/aclnn_upsample_bilinear_2d_backward.h"
#include "aclnnop/aclnn_upsample_linear_1d.h"
#include "aclnnop/aclnn_upsample_linear_1d_backward.h"
#include "aclnnop/aclnn_upsample_trilinear_3d.h"
#include "aclnnop/aclnn_upsample_trilinear_3d_backward.h"
#include "api/operator.h"
#include "ops/resampling/resizer.h"

namespace foothill {
namespace {

constexpr DTypeSet kImageTypes = kRealTypes | DTypeSet{DType::kUint8};

}  // namespace

FOOTHILL_OPERATOR(aclnnUpsampleLinear1d, In(self, kRealTypes, kChannelsFirst), Ints(outputSize),
                  Bool(alignCorners), Real(scales), Out(out, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kLinear, alignCorners, {scales})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleLinear1dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Bool(alignCorners), Real(scales),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kLinear, alignCorners, {scales})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleBilinear2d, In(self, kImageTypes, kChannelsFirst), Ints(outputSize),
                  Bool(alignCorners), Real(scalesH), Real(scalesW),
                  Out(out, kImageTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kLinear, alignCorners, {scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleBilinear2dBackwardV2, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Bool(alignCorners), Real(scalesH),
                  Real(scalesW), Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kLinear, alignCorners, {scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleTrilinear3d, In(input, kRealTypes, kChannelsFirst), Ints(outputSize),
                  Bool(alignCorners), Real(scalesD), Real(scalesH), Real(scalesW),
                  Out(out, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kLinear, alignCorners, {scalesD, scalesH, scalesW})
      .Forward(plan, input, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleTrilinear3dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Bool(alignCorners), Real(scalesD),
                  Real(scalesH), Real(scalesW), Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kLinear, alignCorners, {scalesD, scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleBicubic2d, In(self, kImageTypes, kChannelsFirst), Ints(outputSize),
                  Bool(alignCorners), Real(scalesH), Real(scalesW),
                  Out(out, kImageTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kCubic, alignCorners, {scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleBicubic2dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Bool(alignCorners), Real(scalesH),
                  Real(scalesW), Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kCubic, alignCorners, {scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleBilinear2dAA, In(self, kImageTypes, kChannelsFirst),
                  Ints(outputSize), Bool(alignCorners), Real(scalesH), Real(scalesW),
                  Out(out, kImageTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kAntialiasedLinear, alignCorners, {scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleBilinear2dAABackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Bool(alignCorners), Real(scalesH),
                  Real(scalesW), Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kAntialiasedLinear, alignCorners, {scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleBicubic2dAA, In(self, kImageTypes, kChannelsFirst), Ints(outputSize),
                  Bool(alignCorners), Real(scalesH), Real(scalesW),
                  Out(out, kImageTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kAntialiasedCubic, alignCorners, {scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleBicubic2dAAGrad, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Bool(alignCorners), Real(scalesH),
                  Real(scalesW), Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kAntialiasedCubic, alignCorners, {scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

}  // namespace foothill
