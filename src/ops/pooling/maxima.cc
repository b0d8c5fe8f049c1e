#include "ops/pooling/maxima.h"

#include "aclnnop/aclnn_adaptive_max_pool2d.h"
#include "aclnnop/aclnn_adaptive_max_pool2d_backward.h"
#include "aclnnop/aclnn_adaptive_max_pool3d.h"
#include "aclnnop/aclnn_adaptive_max_pool3d_backward.h"
#include "aclnnop/aclnn_max_pool2d_with_indices.h"
#include "aclnnop/aclnn_max_pool2d_with_indices_backward.h"
#include "aclnnop/aclnn_max_pool3d_with_argmax.h"
#include "aclnnop/aclnn_max_pool3d_with_argmax_backward.h"
#include "api/operator.h"
#include "ops/pooling/sides.h"

namespace foothill {
namespace {

Status CheckHasPositions(const View& self, int axes) {
  if (CountPlane(self.shape, axes) <= INT32_MAX) return {};
  return Invalid("self has shape ", self.shape, "; expected planes of fewer than 2^31 elements");
}

Status PlanMaxima(PlanBuilder& plan, const Pool& pool, const Shape& pooled, const View& self,
                  const View& out, const View& indices) {
  FOOTHILL_TRY(CheckPooled(out, pooled));
  FOOTHILL_TRY(CheckSameDType(out, self));
  FOOTHILL_TRY(CheckPooled(indices, pooled));
  return out.Empty() ? Status() : AddMaxima(plan, pool, self, out, indices);
}

Status PlanSlidingMaxima(PlanBuilder& plan, int axes, const View& self, const MaximaArrays& arrays,
                         bool ceil_mode, const View& out, const View& indices) {
  Pool pool = {.axes = axes};
  Shape pooled;
  FOOTHILL_TRY(ReadMaximaWindows(arrays, ceil_mode, self, &pool, &pooled));
  return PlanMaxima(plan, pool, pooled, self, out, indices);
}

Status PlanAdaptiveMaxima(PlanBuilder& plan, int axes, const View& self, const IntArray& counts,
                          const View& out, const View& indices) {
  Pool pool = {.axes = axes};
  Shape pooled;
  FOOTHILL_TRY(ReadAdaptiveWindows(counts, self, &pool, &pooled));
  FOOTHILL_TRY(CheckHasPositions(self, axes));
  FOOTHILL_TRY(CheckWindowWidth(pool, counts.name, Pool::kWidest / 2));
  return PlanMaxima(plan, pool, pooled, self, out, indices);
}

struct MaximaGradient {
  Status OfSliding(PlanBuilder& plan, const MaximaArrays& arrays, bool ceil_mode) const {
    Pool pool = {.axes = axes};
    Shape pooled;
    FOOTHILL_TRY(ReadMaximaWindows(arrays, ceil_mode, self, &pool, &pooled));
    FOOTHILL_TRY(CheckPooled(gradient, pooled));
    return Add(plan);
  }

  Status OfAdaptive(PlanBuilder& plan) const {
    Pool pool = {.axes = axes};
    FOOTHILL_TRY(InferAdaptiveWindows(gradient, self, &pool));
    FOOTHILL_TRY(CheckHasPositions(self, axes));
    return Add(plan);
  }

  Status Add(PlanBuilder& plan) const {
    FOOTHILL_TRY(CheckSameShape(indices, gradient));
    FOOTHILL_TRY(CheckSameShape(out, self));
    if (!gradient.Empty()) return AddMaximaGradient(plan, gradient, indices, axes, out);
    plan.Add(Fill{}, {}, {out});
    return {};
  }

  int axes;
  const View& gradient;
  const View& self;
  const View& indices;
  const View& out;
};

}  // namespace

Status ReadMaximaWindows(const MaximaArrays& arrays, bool ceil_mode, const View& self, Pool* pool,
                         Shape* pooled) {
  FOOTHILL_TRY(ReadWindows({{arrays.kernel, &Pool::Side::taps, false},
                            {arrays.stride, &Pool::Side::stride},
                            {arrays.padding, &Pool::Side::padding},
                            {arrays.dilation, &Pool::Side::dilation}},
                           ceil_mode, self, pool, pooled));
  FOOTHILL_TRY(CheckHasPositions(self, pool->axes));
  return CheckWindowWidth(*pool, arrays.kernel.name, Pool::kWidest / 2);
}

Status AddMaxima(PlanBuilder& plan, const Pool& pool, const View& self, const View& out,
                 const View& positions) {
  return AddPoolStep(plan, pool, ReduceTypeOf(self.dtype), self, out, &positions);
}

Status AddMaximaGradient(PlanBuilder& plan, const View& gradient, const View& positions, int axes,
                         const View& out) {
  const PoolBackward kind = {axes, PoolTypeOf(gradient, out)};
  if (CountPlane(out.shape, axes) <= PoolBackward::kLargestPlane ||
      (out.dtype == kind.compute_type && out.strides == out.Dense().strides)) {
    plan.Add(kind, {gradient, positions}, {out});
    return {};
  }
  View sums;
  FOOTHILL_TRY(plan.AddTemporary(out.name, kind.compute_type, out.shape, &sums));
  plan.Add(kind, {gradient, positions}, {sums});
  plan.Add(Copy{}, {sums}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnMaxPool2dWithIndices, In(self, kArithmeticTypes, kChannelsFirst),
                  Ints(kernelSize), Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
                  Out(out, kArithmeticTypes, kChannelsFirst), Out(indices, kPoolIndexTypes)) {
  return PlanSlidingMaxima(plan, 2, self, {kernelSize, stride, padding, dilation}, ceilMode, out,
                           indices);
}

FOOTHILL_OPERATOR(aclnnMaxPool2dWithIndicesBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), In(indices, kPoolIndexTypes),
                  Ints(kernelSize), Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return MaximaGradient{2, gradOutput, self, indices, gradInput}.OfSliding(
      plan, {kernelSize, stride, padding, dilation}, ceilMode);
}

FOOTHILL_OPERATOR(aclnnMaxPool3dWithArgmax, In(self, kArithmeticTypes, kChannelsFirst),
                  Ints(kernelSize), Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
                  Out(out, kArithmeticTypes, kChannelsFirst), Out(indices, kPoolIndexTypes)) {
  return PlanSlidingMaxima(plan, 3, self, {kernelSize, stride, padding, dilation}, ceilMode, out,
                           indices);
}

FOOTHILL_OPERATOR(aclnnMaxPool3dWithArgmaxBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), In(indices, kPoolIndexTypes),
                  Ints(kernelSize), Ints(stride), Ints(padding), Ints(dilation), Bool(ceilMode),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return MaximaGradient{3, gradOutput, self, indices, gradInput}.OfSliding(
      plan, {kernelSize, stride, padding, dilation}, ceilMode);
}

FOOTHILL_OPERATOR(aclnnAdaptiveMaxPool2d, In(self, kArithmeticTypes, kChannelsFirst),
                  Ints(outputSize), Out(out, kArithmeticTypes, kChannelsFirst),
                  Out(indices, kPoolIndexTypes)) {
  return PlanAdaptiveMaxima(plan, 2, self, outputSize, out, indices);
}

FOOTHILL_OPERATOR(aclnnAdaptiveMaxPool2dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), In(indices, kPoolIndexTypes),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return MaximaGradient{2, gradOutput, self, indices, gradInput}.OfAdaptive(plan);
}

FOOTHILL_OPERATOR(aclnnAdaptiveMaxPool3d, In(self, kArithmeticTypes, kChannelsFirst),
                  Ints(outputSize), Out(out, kArithmeticTypes, kChannelsFirst),
                  Out(indices, kPoolIndexTypes)) {
  return PlanAdaptiveMaxima(plan, 3, self, outputSize, out, indices);
}

FOOTHILL_OPERATOR(aclnnAdaptiveMaxPool3dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), In(indices, kPoolIndexTypes),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return MaximaGradient{3, gradOutput, self, indices, gradInput}.OfAdaptive(plan);
}

}  // namespace foothill
