#include <array>
#include <charconv>

#include "aclnnop/aclnn_upsample_nearest_1d.h"
#include "aclnnop/aclnn_upsample_nearest_1d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_2d.h"
#include "aclnnop/aclnn_upsample_nearest_2d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_3d.h"
#include "aclnnop/aclnn_upsample_nearest_3d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_exact1d.h"
#include "aclnnop/aclnn_upsample_nearest_exact1d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_exact2d.h"
#include "aclnnop/aclnn_upsample_nearest_exact2d_backward.h"
#include "aclnnop/aclnn_upsample_nearest_exact3d.h"
#include "aclnnop/aclnn_upsample_nearest_exact3d_backward.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/resampling/resizer.h"

namespace foothill {
namespace {

// The shortest decimal number that rounds to a scale which was passed as a float. The gradient gets
// a double, and would otherwise disagree about the source of some elements.
double WidenScale(double scale) {
  std::array<char, 32> text;
  const char* const end = std::to_chars(text.begin(), text.end(), static_cast<float>(scale)).ptr;
  std::from_chars(text.begin(), end, scale);
  return scale;
}

}  // namespace

FOOTHILL_OPERATOR(aclnnUpsampleNearest2d, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kRatio, {0, 0}).Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearest1dV2, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Real(scales), Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearest, {WidenScale(scales)})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearest1dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Real(scales),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearest, {scales})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearest2dV2, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Real(scalesH), Real(scalesW),
                  Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearest, {WidenScale(scalesH), WidenScale(scalesW)})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearest2dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Real(scalesH), Real(scalesW),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearest, {scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearest3d, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Real(scalesD), Real(scalesH), Real(scalesW),
                  Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearest, {scalesD, scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearest3dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Real(scalesD), Real(scalesH), Real(scalesW),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearest, {scalesD, scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearestExact1d, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Real(scales), Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearestExact, {scales}).Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearestExact1dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Real(scales),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearestExact, {scales})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearestExact2d, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Real(scalesH), Real(scalesW),
                  Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearestExact, {scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearestExact2dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Real(scalesH), Real(scalesW),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearestExact, {scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearestExact3d, In(self, movement::kAnyType, kChannelsFirst),
                  Ints(outputSize), Real(scalesD), Real(scalesH), Real(scalesW),
                  Out(out, movement::kAnyType, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearestExact, {scalesD, scalesH, scalesW})
      .Forward(plan, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnUpsampleNearestExact3dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  Ints(outputSize), Ints(inputSize), Real(scalesD), Real(scalesH), Real(scalesW),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return Resizer(Resizing::Filter::kNearestExact, {scalesD, scalesH, scalesW})
      .Backward(plan, gradOutput, outputSize, inputSize, gradInput);
}

}  // namespace foothill
