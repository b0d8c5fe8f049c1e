#include "aclnnop/aclnn_avgpool2d.h"
#include "aclnnop/aclnn_max_pool.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "ops/pooling/sides.h"
#include "plan/lower/lower.h"

namespace foothill {
namespace {

constexpr DTypeSet kAveragedTypes = kRealTypes | DTypeSet{DType::kInt64};

// The first array is the kernel's.
Status AddPool(PlanBuilder& plan, Pool pool, std::initializer_list<SideArray> arrays,
               bool ceil_mode, const View& self, const View& out) {
  Shape pooled;
  FOOTHILL_TRY(ReadWindows(arrays, ceil_mode, self, &pool, &pooled));
  FOOTHILL_TRY(CheckShape(out, pooled, "one element for each window"));
  if (self.dtype == DType::kInt64 || out.dtype == DType::kInt64) {
    FOOTHILL_TRY(CheckSameDType(out, self));
    // No back end has a kernel for an average of integers.
    return out.Empty() ? Status() : Lower(Step(pool, {self}, {out}), pool, plan);
  }

  const int down = self.shape.rank - 2;
  const bool wide = self.dtype == DType::kDouble || out.dtype == DType::kDouble;
  const DType compute_type = wide ? DType::kDouble : DType::kFloat;
  const auto covers = [&](int i) {
    const Pool::Side& side = pool.sides[i];
    return side.taps == self.shape[down + i] && side.padding == 0 && pooled[down + i] == 1;
  };
  if (pool.averages && covers(0) && covers(1)) {
    const int64_t count =
        pool.divisor != 0 ? pool.divisor : self.shape[down] * self.shape[down + 1];
    Program p(compute_type);
    return plan.Reduce(Reduction::Sum(static_cast<double>(count)), {3U << down, true}, p,
                       p.Load(self), out);
  }
  View input;
  FOOTHILL_TRY(AddPoolInput(plan, self, compute_type, &input));
  plan.Add(pool, {input}, {out});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAvgPool2d, In(self, kAveragedTypes, kChannelsFirst), Ints(kernelSize),
                  Ints(strides), Ints(paddings), Bool(ceilMode), Bool(countIncludePad),
                  Int(divisorOverride), Int(cubeMathType, 0, kLastCubeMathType),
                  Out(out, kAveragedTypes, kChannelsFirst)) {
  return AddPool(plan, {{}, true, countIncludePad, divisorOverride},
                 {{kernelSize, &Pool::Side::taps, false},
                  {strides, &Pool::Side::stride},
                  {paddings, &Pool::Side::padding}},
                 ceilMode, self, out);
}

FOOTHILL_OPERATOR(aclnnMaxPool, In(self, kRealTypes, kChannelsFirst, Usage::kMayOverrun),
                  Ints(kernelShape), Ints(strides), Int(autoPad), Ints(pads), Ints(dilations),
                  Int(ceilMode), Out(out, kRealTypes, kChannelsFirst)) {
  if (autoPad != 0) return Invalid("autoPad is ", autoPad, "; expected 0");
  // Some clients declare ceilMode a bool, which leaves its other bytes undefined.
  return AddPool(plan, {},
                 {{kernelShape, &Pool::Side::taps, false},
                  {strides, &Pool::Side::stride},
                  {pads, &Pool::Side::padding, true, true},
                  {dilations, &Pool::Side::dilation}},
                 (ceilMode & 0xFF) != 0, self, out);
}

}  // namespace foothill
