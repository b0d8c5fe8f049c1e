#include "ops/padding/borders.h"

#include <algorithm>

#include "ops/movement/checks.h"

namespace foothill {

Status Borders::Read(const View& self, const IntArray& padding) {
  FOOTHILL_TRY(CheckRank(self, axes_ + 1, axes_ + 2));
  FOOTHILL_TRY(movement::CheckValues(padding, 2 * axes_));
  padded_ = self.shape;
  for (int i = 0; i < axes_; ++i) {
    FOOTHILL_TRY(ReadAxis(self, i, padding[2 * i], padding[2 * i + 1]));
  }
  return {};
}

Status Borders::ReadAxis(const View& self, int i, int64_t before, int64_t after) {
  const int axis = AxisAt(i);
  const int64_t size = self.shape[axis];
  if (size == 0) {
    return Invalid("self has shape ", self.shape, "; expected elements along axis ", axis);
  }
  int64_t& length = padded_.sizes[axis];
  FOOTHILL_TRY(movement::CheckedMulAdd("padding", 1, std::min(before, after), &length));
  FOOTHILL_TRY(movement::CheckedMulAdd("padding", 1, std::max(before, after), &length));
  const bool mirrors = source_ == Source::kMirror;
  if (length < 1 || (mirrors && std::max(before, after) >= size)) {
    return Invalid("padding is (", before, ", ", after, ") for axis ", axis, "; expected ",
                   mirrors ? Concat("each below ", size, " and ") : "", "their sum above ", -size,
                   ", since self has shape ", self.shape);
  }
  cuts_ |= std::min(before, after) < 0;

  // Element j of the result is element j - before of self, turned back or held at both ends.
  const int64_t begin = std::clamp<int64_t>(before, 0, length);
  const int64_t end = length - std::clamp<int64_t>(after, 0, length);
  const int64_t step = mirrors ? -1 : 0;
  if (begin < end) runs_[i][0] = {begin, end - begin, begin - before, 1};
  runs_[i][1] = {0, begin, mirrors ? before : 0, step};
  if (end < length) {
    runs_[i][2] = {end, length - end, mirrors ? size - 2 - after + (length - end) : size - 1, step};
  }
  return {};
}

Status Borders::Visit(int i, const View& inner, const View& outer, uint32_t repeated,
                      const Visitor& visit) const {
  if (i == axes_) return visit(inner, outer, repeated);
  const int axis = AxisAt(i);
  for (const Run& run : runs_[i]) {
    if (run.count == 0) continue;
    const bool repeats = run.step == 0 && run.count > 1;
    FOOTHILL_TRY(Visit(i + 1, inner.Slice(axis, run.from, repeats ? 1 : run.count, run.step),
                       outer.Narrow(axis, run.first, run.count),
                       repeated | (repeats ? 1U << axis : 0), visit));
  }
  return {};
}

}  // namespace foothill
