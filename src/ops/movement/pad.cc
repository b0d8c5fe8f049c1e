#include <algorithm>

#include "aclnnop/aclnn_constant_pad_nd.h"
#include "aclnnop/aclnn_reflection_pad1d.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"
#include "ops/movement/windows.h"

namespace foothill::movement {

FOOTHILL_OPERATOR(aclnnConstantPadNd, In(self, kAnyType), Ints(pad), Scalar(value, kMayBeComplex),
                  Out(out, kAnyType, Usage::kMayOverrun)) {
  const int rank = self.shape.rank;
  if (pad.size() % 2 != 0 || std::ssize(pad) > 2 * rank) {
    return Invalid("pad has ", pad.size(), " values; expected an even number up to ", 2 * rank,
                   ", since self has shape ", self.shape);
  }
  View kept = self;
  Shape shape = self.shape;
  Shape corner = {rank, {}};
  for (int i = 0; i < std::ssize(pad); ++i) {
    const int axis = rank - 1 - i / 2;
    const bool before = i % 2 == 0;
    if (pad[i] < -kept.shape[axis]) {
      return Invalid("pad holds ", pad[i], "; expected at least ", -kept.shape[axis],
                     ", which cuts off all that is left of axis ", axis, " of self");
    }
    if (pad[i] < 0) kept = kept.Narrow(axis, before ? -pad[i] : 0, kept.shape[axis] + pad[i]);
    if (pad[i] > 0 && before) corner.sizes[axis] = pad[i];
    FOOTHILL_TRY(CheckedMulAdd("pad", 1, pad[i], &shape.sizes[axis]));
  }
  FOOTHILL_TRY(CheckResult(out, self, shape, "the padded shape of self"));
  Filler filler;
  if (std::ranges::any_of(pad, [](int64_t width) { return width > 0; })) {
    FOOTHILL_TRY(ReadFiller(value, self, &filler));
  }
  if (filler.NeedsImaginary()) {
    AddPadded(plan, RealPart(kept), corner, filler.real, RealPart(out));
    AddPadded(plan, ImaginaryPart(kept), corner, filler.imaginary, ImaginaryPart(out));
  } else {
    AddPadded(plan, kept, corner, filler.real, out);
  }
  return {};
}

FOOTHILL_OPERATOR(aclnnReflectionPad1d, In(self, kAnyType, kChannelsFirst), Ints(padding),
                  Out(out, kAnyType, kChannelsFirst)) {
  FOOTHILL_TRY(CheckRank(self, 2, 3));
  const int axis = self.shape.rank - 1;
  const int64_t width = self.shape[axis];
  FOOTHILL_TRY(CheckValues(padding, 2));
  const int64_t left = padding[0];
  const int64_t right = padding[1];
  Shape shape = self.shape;
  FOOTHILL_TRY(CheckedMulAdd("padding", 1, std::min(left, right), &shape.sizes[axis]));
  FOOTHILL_TRY(CheckedMulAdd("padding", 1, std::max(left, right), &shape.sizes[axis]));
  if (std::max(left, right) >= width || shape[axis] < 1) {
    return Invalid("padding is (", left, ", ", right, "); expected each below ", width,
                   " and their sum above ", -width, ", since self has shape ", self.shape);
  }
  FOOTHILL_TRY(CheckResult(out, self, shape, "the padded shape of self"));

  // Element j of out is element |j - left| of self, turned back at the far end too.
  const int64_t length = shape[axis];
  const int64_t begin = std::clamp<int64_t>(left, 0, length);
  const int64_t end = length - std::clamp<int64_t>(right, 0, length);
  const auto add = [&](int64_t from, int64_t step, int64_t first, int64_t count) {
    plan.Add(Copy{}, {self.Slice(axis, from, count, step)}, {out.Narrow(axis, first, count)});
  };
  if (begin < end) add(begin - left, 1, begin, end - begin);
  if (begin > 0) add(left, -1, 0, begin);
  if (end < length) add(width - 1 - right + (length - end - 1), -1, end, length - end);
  return {};
}

}  // namespace foothill::movement
