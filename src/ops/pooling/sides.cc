#include "ops/pooling/sides.h"

#include <algorithm>
#include <numeric>
#include <utility>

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
  } else if (values.size() != 1 && std::ssize(values) != pool.axes) {
    return Invalid(values.name, " has ", values.size(), " values; expected 1 or ", pool.axes);
  }
  const bool is_padding = its.field == &Pool::Side::padding;
  for (int i = 0; i < pool.axes; ++i) {
    Pool::Side& side = pool.Along(i);
    const int64_t value = values[values.size() == 1 ? 0 : i];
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
  FOOTHILL_TRY(CheckWindowWidth(*pool, kernel));
  FOOTHILL_TRY(CheckPlanes(self, pool->axes));
  *pooled = self.shape;
  for (int i = 0, axis = self.shape.rank - pool->axes; i < pool->axes; ++i, ++axis) {
    const int64_t size = self.shape[axis];
    const bool has_data = size > 0 && size < INT64_MAX / 2;
    pooled->sizes[axis] = has_data ? CountWindows(pool->Along(i), size, ceil_mode) : 0;
    if ((*pooled)[axis] == 0) {
      return Invalid("self has shape ", self.shape, "; expected room along axis ", axis,
                     " for a window of ", kernel, ", which spans ", pool->Along(i).Span());
    }
  }
  return {};
}

Status ReadAverageWindows(const AverageArrays& arrays, bool ceil_mode, const View& self, Pool* pool,
                          Shape* pooled) {
  return ReadWindows({{arrays.kernel, &Pool::Side::taps, false},
                      {arrays.stride, &Pool::Side::stride},
                      {arrays.padding, &Pool::Side::padding}},
                     ceil_mode, self, pool, pooled);
}

Status ReadAdaptiveWindows(const IntArray& counts, const View& self, Pool* pool, Shape* pooled) {
  // The counts of an average's gradient are computed in double, from products of the two lengths.
  constexpr int64_t kMostParts = int64_t{1} << 50;
  if (std::ssize(counts) != pool->axes) {
    return Invalid(counts.name, " has ", counts.size(), " values; expected ", pool->axes);
  }
  FOOTHILL_TRY(CheckPlanes(self, pool->axes));
  *pooled = self.shape;
  for (int i = 0, axis = self.shape.rank - pool->axes; i < pool->axes; ++i, ++axis) {
    const int64_t size = self.shape[axis];
    if (size == 0) {
      return Invalid("self has shape ", self.shape, "; expected elements along axis ", axis);
    }
    if (counts[i] < 0 || counts[i] > kMostParts / size) {
      return Invalid(counts.name, " asks for ", counts[i], " windows along axis ", axis,
                     "; expected a number in the range 0..", kMostParts / size);
    }
    pooled->sizes[axis] = counts[i];
    if (counts[i] == 0) continue;
    const int64_t common = std::gcd(size, counts[i]);
    const int64_t stride = size / common;
    const int64_t parts = counts[i] / common;
    pool->Along(i) = {.taps = stride + parts - 1, .stride = stride, .parts = parts};
  }
  return CheckWindowWidth(*pool, counts.name);
}

Status InferAdaptiveWindows(const View& gradient, const View& self, Pool* pool) {
  FOOTHILL_TRY(CheckPlanes(gradient, pool->axes));
  const auto counts = std::span(gradient.shape.sizes).first(gradient.shape.rank).last(pool->axes);
  Shape pooled;
  FOOTHILL_TRY(ReadAdaptiveWindows({counts, gradient.name}, self, pool, &pooled));
  return CheckPooled(gradient, pooled);
}

Status CheckPlanes(const View& view, int axes) { return CheckRank(view, axes + 1, axes + 2); }

Status CheckWindowWidth(const Pool& pool, const char* cause, int64_t most) {
  const int64_t span = pool.sides[Pool::kAcross].Span();
  if (span <= most) return {};
  return Invalid(cause, " gives a window across ", span, " columns; expected at most ", most);
}

Status CheckPooled(const View& view, const Shape& pooled) {
  return CheckShape(view, pooled, "one element for each window");
}

int64_t CountPlane(const Shape& shape, int axes) {
  Shape plane = shape;
  while (plane.rank > axes) plane = plane.Without(0);
  return plane.CountFits() ? plane.Count() : INT64_MAX;
}

Status AddPoolStep(PlanBuilder& plan, Pool pool, DType compute_type, View self, View out,
                   const View* positions) {
  // The kernel's vectors run along the rows, so tall and narrow planes are turned.
  constexpr int64_t kNarrow = 4;
  constexpr int64_t kTall = 64;
  const int down = self.shape.rank - 2;
  if (positions == nullptr && std::max(self.shape[down + 1], out.shape[down + 1]) <= kNarrow &&
      out.shape[down] >= kTall && pool.sides[Pool::kDown].Span() <= kTall) {
    std::swap(pool.sides[Pool::kDown], pool.sides[Pool::kAcross]);
    self = self.Transpose(down, down + 1);
    out = out.Transpose(down, down + 1);
  }
  const bool copies =
      self.dtype != compute_type || (self.shape[down + 1] > 1 && self.strides[down + 1] != 1);

  // A large copy is made and pooled in parts, which share one temporary.
  constexpr int64_t kLeastPart = int64_t{1} << 19;
  constexpr int64_t kMostParts = 8;
  const int axis = self.shape[0] == 1 && self.shape.rank > pool.axes + 1 ? 1 : 0;
  const int64_t size = self.shape[axis];
  const int64_t parts =
      copies ? std::clamp(self.shape.Count() / kLeastPart, int64_t{1}, kMostParts) : 1;
  for (int64_t first = 0, step = (size - 1) / parts + 1; first < size; first += step) {
    const auto part_of = [&](const View& view) {
      return view.Narrow(axis, first, std::min(step, size - first));
    };
    View input = part_of(self);
    if (copies) FOOTHILL_TRY(plan.AddCopy(part_of(self), compute_type, &input));
    if (positions == nullptr) {
      plan.Add(pool, {input}, {part_of(out)});
    } else {
      plan.Add(pool, {input}, {part_of(out), part_of(*positions)});
    }
  }
  return {};
}

}  // namespace foothill
