#include <algorithm>

#include "aclnnop/aclnn_avgpool2d.h"
#include "aclnnop/aclnn_max_pool.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

namespace foothill {
namespace {

// An array that sets one field of both sides of a window.
struct SideArray {
  const IntArray& values;
  int64_t Pool::Side::*field;
  bool may_be_empty = true;  // which leaves the field as it is
  bool may_have_four = false;
};

Status ReadSides(const SideArray& its, Pool& pool) {
  const IntArray& values = its.values;
  if (values.empty() && its.may_be_empty) return {};
  if (values.size() == 4 && its.may_have_four) {
    if (std::count(values.begin(), values.end(), values[0]) < 4) {
      return Invalid(values.name, " is ", Shape::Of({values[0], values[1], values[2], values[3]}),
                     "; expected four equal values, or (height, width)");
    }
  } else if (values.empty() || values.size() > 2) {
    return Invalid(values.name, " has ", values.size(), " values; expected 1 or 2");
  }
  const bool is_padding = its.field == &Pool::Side::padding;
  for (Pool::Side& side : pool.sides) {
    const int64_t value = &side == pool.sides.data() ? values.front() : values.back();
    const int64_t least = is_padding ? 0 : 1;
    const int64_t most = is_padding ? side.taps / 2 : INT32_MAX;
    if (value < least || value > most) {
      return Invalid(values.name, " holds ", value, "; expected a value in the range ", least, "..",
                     most, is_padding ? ", up to half the kernel" : "");
    }
    side.*its.field = value;
    if (its.field == &Pool::Side::taps) side.stride = value;
  }
  return {};
}

// The windows along one side, or 0 if none fits.
int64_t CountWindows(const Pool::Side& side, int64_t size, bool ceil_mode) {
  const int64_t spare = size + (2 * side.padding - side.Span() + (ceil_mode ? side.stride - 1 : 0));
  if (spare < 0) return 0;
  const int64_t last = spare / side.stride;
  // None begins in the padding behind the data.
  return last * side.stride - side.padding < size ? last + 1 : last;
}

// The first array is the kernel's.
Status AddPool(PlanBuilder& plan, Pool pool, std::initializer_list<SideArray> arrays,
               bool ceil_mode, const View& self, const View& out) {
  for (const SideArray& array : arrays) FOOTHILL_TRY(ReadSides(array, pool));
  const char* const kernel = arrays.begin()->values.name;
  if (pool.sides[1].Span() > Pool::kWidest) {
    return Invalid(kernel, " gives a window across ", pool.sides[1].Span(),
                   " columns; expected at most ", Pool::kWidest);
  }
  const int down = self.shape.rank - 2;
  if (down < 1 || down > 2) {
    return Invalid("self has shape ", self.shape, "; expected rank 3 or 4");
  }
  Shape pooled = self.shape;
  for (int i = 0; i < 2; ++i) {
    const int64_t size = self.shape[down + i];
    const bool has_data = size > 0 && size < INT64_MAX / 2;
    pooled.sizes[down + i] = has_data ? CountWindows(pool.sides[i], size, ceil_mode) : 0;
    if (pooled[down + i] == 0) {
      return Invalid("self has shape ", self.shape, "; expected room along axis ", down + i,
                     " for a window of ", kernel, ", which spans ", pool.sides[i].Span());
    }
  }
  FOOTHILL_TRY(CheckShape(out, pooled, "one element for each window"));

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
  View input = self;
  if (self.dtype != compute_type || (self.shape[down + 1] > 1 && self.strides[down + 1] != 1)) {
    FOOTHILL_TRY(plan.AddCopy(self, compute_type, &input));
  }
  plan.Add(pool, {input}, {out});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAvgPool2d, In(self, kRealTypes, kChannelsFirst), Ints(kernelSize),
                  Ints(strides), Ints(paddings), Bool(ceilMode), Bool(countIncludePad),
                  Int(divisorOverride), Int(cubeMathType, 0, kLastCubeMathType),
                  Out(out, kRealTypes, kChannelsFirst)) {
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
