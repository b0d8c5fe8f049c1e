#include "aclnnop/aclnn_adaptive_avg_pool2d.h"
#include "aclnnop/aclnn_adaptive_avg_pool3d.h"
#include "aclnnop/aclnn_avgpool2d.h"
#include "aclnnop/aclnn_avgpool3d.h"
#include "aclnnop/aclnn_max_pool.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "ops/pooling/sides.h"
#include "plan/lower/lower.h"

namespace foothill {
namespace {

constexpr DTypeSet kAveragedTypes = kRealTypes | DTypeSet{DType::kInt64};

// About how much of the input lies under some window.
double ShareRead(const Pool& pool) {
  double share = 1;
  for (const Pool::Side& side : pool.sides) {
    share *= std::min(static_cast<double>(side.taps) / static_cast<double>(side.stride), 1.0);
  }
  return share;
}

Status AddPool(PlanBuilder& plan, const Pool& pool, const Shape& pooled, const View& self,
               const View& out) {
  FOOTHILL_TRY(CheckPooled(out, pooled));
  if (self.dtype == DType::kInt64 || out.dtype == DType::kInt64) {
    FOOTHILL_TRY(CheckSameDType(out, self));
    // No back end has a kernel for an average of integers.
    return out.Empty() ? Status() : Lower(Step(pool, {self}, {out}), pool, plan);
  }
  if (out.Empty()) return {};

  const DType compute_type = PoolTypeOf(self, out);
  bool is_mean = pool.averages;
  for (int i = 0, axis = pooled.rank - pool.axes; i < pool.axes; ++i, ++axis) {
    const Pool::Side& side = pool.Along(i);
    is_mean &= side.taps == self.shape[axis] && side.padding == 0 && pooled[axis] == 1;
  }
  if (is_mean) {
    Program p(compute_type);
    return plan.Reduce(
        pool.divisor != 0 ? Reduction::Sum(static_cast<double>(pool.divisor)) : Reduction::Mean(),
        {pool.PlaneAxes(pooled.rank), true}, p, p.Load(self), out);
  }
  // The kernel would read every column, and a copy every element.
  if (pool.IsEven() && ShareRead(pool) <= 1.0 / 8 && self.dtype == out.dtype) {
    return Lower(Step(pool, {self}, {out}), pool, plan);
  }
  return AddPoolStep(plan, pool, compute_type, self, out);
}

Status AddSlidingAverage(PlanBuilder& plan, Pool pool, const AverageArrays& arrays, bool ceil_mode,
                         const View& self, const View& out) {
  Shape pooled;
  FOOTHILL_TRY(ReadAverageWindows(arrays, ceil_mode, self, &pool, &pooled));
  return AddPool(plan, pool, pooled, self, out);
}

Status AddAdaptiveAverage(PlanBuilder& plan, int axes, const View& self, const IntArray& counts,
                          const View& out) {
  Pool pool = {.axes = axes, .averages = true};
  Shape pooled;
  FOOTHILL_TRY(ReadAdaptiveWindows(counts, self, &pool, &pooled));
  return AddPool(plan, pool, pooled, self, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAvgPool2d, In(self, kAveragedTypes, kChannelsFirst), Ints(kernelSize),
                  Ints(strides), Ints(paddings), Bool(ceilMode), Bool(countIncludePad),
                  Int(divisorOverride), Int(cubeMathType, 0, kLastCubeMathType),
                  Out(out, kAveragedTypes, kChannelsFirst)) {
  return AddSlidingAverage(plan, {2, true, countIncludePad, divisorOverride},
                           {kernelSize, strides, paddings}, ceilMode, self, out);
}

FOOTHILL_OPERATOR(aclnnAvgPool3d, In(self, kAveragedTypes, kChannelsFirst), Ints(kernelSize),
                  Ints(stride), Ints(padding), Bool(ceilMode), Bool(countIncludePad),
                  Int(divisorOverride), Out(out, kAveragedTypes, kChannelsFirst)) {
  return AddSlidingAverage(plan, {3, true, countIncludePad, divisorOverride},
                           {kernelSize, stride, padding}, ceilMode, self, out);
}

FOOTHILL_OPERATOR(aclnnAdaptiveAvgPool2d, In(self, kRealTypes, kChannelsFirst), Ints(outputSize),
                  Out(out, kRealTypes, kChannelsFirst)) {
  return AddAdaptiveAverage(plan, 2, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnAdaptiveAvgPool3d, In(self, kRealTypes, kChannelsFirst), Ints(outputSize),
                  Out(out, kRealTypes, kChannelsFirst)) {
  return AddAdaptiveAverage(plan, 3, self, outputSize, out);
}

FOOTHILL_OPERATOR(aclnnMaxPool, In(self, kRealTypes, kChannelsFirst, Usage::kMayOverrun),
                  Ints(kernelShape), Ints(strides), Int(autoPad), Ints(pads), Ints(dilations),
                  Int(ceilMode), Out(out, kRealTypes, kChannelsFirst)) {
  if (autoPad != 0) return Invalid("autoPad is ", autoPad, "; expected 0");
  Pool pool;
  Shape pooled;
  // Some clients declare ceilMode a bool, which leaves its other bytes undefined.
  FOOTHILL_TRY(ReadWindows({{kernelShape, &Pool::Side::taps, false},
                            {strides, &Pool::Side::stride},
                            {pads, &Pool::Side::padding, true, true},
                            {dilations, &Pool::Side::dilation}},
                           (ceilMode & 0xFF) != 0, self, &pool, &pooled));
  return AddPool(plan, pool, pooled, self, out);
}

}  // namespace foothill
