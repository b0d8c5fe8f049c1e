#include "ops/pooling/sides.h"

#include <algorithm>

#include "plan/checks.h"

namespace foothill {
namespace {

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

}  // namespace

Status ReadWindows(std::initializer_list<SideArray> arrays, bool ceil_mode, const View& self,
                   Pool* pool, Shape* pooled) {
  for (const SideArray& array : arrays) FOOTHILL_TRY(ReadSides(array, *pool));
  const char* const kernel = arrays.begin()->values.name;
  if (pool->sides[1].Span() > Pool::kWidest) {
    return Invalid(kernel, " gives a window across ", pool->sides[1].Span(),
                   " columns; expected at most ", Pool::kWidest);
  }
  const int down = self.shape.rank - 2;
  if (down < 1 || down > 2) {
    return Invalid("self has shape ", self.shape, "; expected rank 3 or 4");
  }
  *pooled = self.shape;
  for (int i = 0; i < 2; ++i) {
    const int64_t size = self.shape[down + i];
    const bool has_data = size > 0 && size < INT64_MAX / 2;
    pooled->sizes[down + i] = has_data ? CountWindows(pool->sides[i], size, ceil_mode) : 0;
    if ((*pooled)[down + i] == 0) {
      return Invalid("self has shape ", self.shape, "; expected room along axis ", down + i,
                     " for a window of ", kernel, ", which spans ", pool->sides[i].Span());
    }
  }
  return {};
}

Status AddPoolInput(PlanBuilder& plan, const View& self, DType compute_type, View* input) {
  const int across = self.shape.rank - 1;
  *input = self;
  if (self.dtype == compute_type && (self.shape[across] == 1 || self.strides[across] == 1))
    return {};
  return plan.AddCopy(self, compute_type, input);
}

}  // namespace foothill
