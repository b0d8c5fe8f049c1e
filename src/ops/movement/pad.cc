#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_constant_pad_nd.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"
#include "ops/movement/opaque.h"
#include "ops/movement/windows.h"

namespace foothill::movement {

FOOTHILL_OPERATOR(aclnnConstantPadNd, In(self, kAnyType | kOpaqueTypes), Ints(pad),
                  Scalar(value, kMayBeComplex),
                  Out(out, kAnyType | kOpaqueTypes, Usage::kMayOverrun)) {
  FOOTHILL_TRY(CheckOpaqueMatch(self, out));
  const int rank = self.shape.rank;
  if (pad.size() % 2 != 0 || std::ssize(pad) > 2 * rank) {
    return Invalid("pad has ", pad.size(), " values; expected an even number up to ", 2 * rank,
                   ", since self has shape ", self.shape);
  }
  View kept = Transparent(self);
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
    if (kOpaqueTypes.Contains(self.dtype) && (value.real != 0 || std::signbit(value.real))) {
      return Invalid("value is ", value.real, "; expected 0, since self has dtype ", self.dtype);
    }
    FOOTHILL_TRY(ReadFiller(value, kept, &filler));
  }
  if (filler.NeedsImaginary()) {
    AddPadded(plan, RealPart(kept), corner, filler.real, RealPart(out));
    AddPadded(plan, ImaginaryPart(kept), corner, filler.imaginary, ImaginaryPart(out));
  } else {
    AddPadded(plan, kept, corner, filler.real, Transparent(out));
  }
  return {};
}

}  // namespace foothill::movement
