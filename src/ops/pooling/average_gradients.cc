// Each element gets the sum of the gradients of the windows that hold it, each divided by its
// count. Those windows are neighbours, so the sum is itself a pooling.

#include "aclnnop/aclnn_adaptive_avg_pool2d_backward.h"
#include "aclnnop/aclnn_adaptive_avg_pool3d_backward.h"
#include "aclnnop/aclnn_avgpool2d_backward.h"
#include "aclnnop/aclnn_avgpool3d_backward.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "ops/pooling/sides.h"
#include "plan/lower/pool.h"

namespace foothill {
namespace {

// The side whose window j has element i just if window i of `side` has element j.
Pool::Side Reversed(const Pool::Side& side) {
  return {.taps = side.taps,
          .stride = side.parts,
          .padding = side.taps - side.padding - side.parts - side.stride + 1,
          .parts = side.stride};
}

// What every window is divided by, or 0 if they may differ.
int64_t CommonDivisor(const Pool& pool, const Shape& input, const Shape& pooled) {
  if (pool.divisor != 0) return pool.divisor;
  int64_t count = 1;
  for (int i = 0, axis = input.rank - pool.axes; i < pool.axes; ++i, ++axis) {
    const Pool::Side& side = pool.Along(i);
    if (side.parts > 1 || pool.Count(side, 0, input[axis]) != side.taps ||
        pool.Count(side, pooled[axis] - 1, input[axis]) != side.taps ||
        __builtin_mul_overflow(count, side.taps, &count)) {
      return 0;
    }
  }
  return count;
}

bool HasOneWholeWindow(const Pool& pool, const Shape& input, const Shape& pooled) {
  for (int i = 0, axis = input.rank - pool.axes; i < pool.axes; ++i, ++axis) {
    if (pooled[axis] > 1 || pool.Along(i).End(0) < input[axis]) return false;
  }
  return true;
}

Status AddAverageGradient(PlanBuilder& plan, const Pool& forward, const View& gradient,
                          const View& self, const View& out) {
  FOOTHILL_TRY(CheckSameShape(out, self));
  if (gradient.Empty()) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }
  Pool pool = {.axes = forward.axes,
               .averages = true,
               .divisor = CommonDivisor(forward, self.shape, gradient.shape)};
  std::ranges::transform(forward.sides, pool.sides.begin(), Reversed);
  FOOTHILL_TRY(CheckWindowWidth(pool, gradient.name));
  const DType compute_type = PoolTypeOf(gradient, out);
  View terms = gradient;
  if (pool.divisor != 0 && HasOneWholeWindow(forward, self.shape, gradient.shape)) {
    FOOTHILL_TRY(plan.AddTemporary(gradient.name, out.dtype, gradient.shape, &terms));
    Program p(compute_type);
    FOOTHILL_TRY(plan.Map(p, p.Load(gradient) / pool.divisor, terms));
    plan.Add(Copy{}, {terms.BroadcastTo(out.shape)}, {out});
    return {};
  }
  if (pool.divisor == 0) {
    View counts;
    FOOTHILL_TRY(AddWindowCounts(plan, forward, self.shape, gradient.shape, compute_type, &counts));
    FOOTHILL_TRY(plan.AddTemporary(gradient.name, compute_type, gradient.shape, &terms));
    Program p(compute_type);
    FOOTHILL_TRY(plan.Map(p, p.Load(gradient) / p.Load(counts), terms));
    pool.divisor = 1;
  }
  return AddPoolStep(plan, pool, compute_type, terms, out);
}

Status AddSlidingGradient(PlanBuilder& plan, Pool pool, const AverageArrays& arrays, bool ceil_mode,
                          const View& gradient, const View& self, const View& out) {
  Shape pooled;
  FOOTHILL_TRY(ReadAverageWindows(arrays, ceil_mode, self, &pool, &pooled));
  FOOTHILL_TRY(CheckPooled(gradient, pooled));
  return AddAverageGradient(plan, pool, gradient, self, out);
}

Status AddAdaptiveGradient(PlanBuilder& plan, int axes, const View& gradient, const View& self,
                           const View& out) {
  Pool pool = {.axes = axes, .averages = true};
  FOOTHILL_TRY(InferAdaptiveWindows(gradient, self, &pool));
  return AddAverageGradient(plan, pool, gradient, self, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAvgPool2dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), Ints(kernelSize), Ints(stride),
                  Ints(padding), Bool(ceilMode), Bool(countIncludePad), Int(divisorOverride),
                  Int(cubeMathType, 0, kLastCubeMathType),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return AddSlidingGradient(plan, {2, true, countIncludePad, divisorOverride},
                            {kernelSize, stride, padding}, ceilMode, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnAvgPool3dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst), Ints(kernelSize), Ints(stride),
                  Ints(padding), Bool(ceilMode), Bool(countIncludePad), Int(divisorOverride),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return AddSlidingGradient(plan, {3, true, countIncludePad, divisorOverride},
                            {kernelSize, stride, padding}, ceilMode, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnAdaptiveAvgPool2dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return AddAdaptiveGradient(plan, 2, gradOutput, self, gradInput);
}

FOOTHILL_OPERATOR(aclnnAdaptiveAvgPool3dBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(self, kRealTypes, kChannelsFirst),
                  Out(gradInput, kRealTypes, kChannelsFirst)) {
  return AddAdaptiveGradient(plan, 3, gradOutput, self, gradInput);
}

}  // namespace foothill
