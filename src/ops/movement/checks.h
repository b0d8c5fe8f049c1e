#pragma once

#include <cstdint>

#include "plan/checks.h"
#include "plan/promotion.h"

// What the planners of this folder share.
namespace foothill::movement {

inline constexpr DTypeSet kAnyType = kNumberTypes | kComplexTypes;

// Checks that `out` has the dtype of `self` and this shape. `reason` is as for CheckShape.
Status CheckResult(const View& out, const View& self, const Shape& shape, const char* reason);

// Reads a scalar that is to become an element of `target`. It must lie in the dtype's range.
Status ReadElement(const ScalarArgument& scalar, const View& target, Scalar* value);

// Checks that the array has `count` values, none below `least`.
Status CheckValues(const IntArray& values, size_t count, int64_t least = INT64_MIN);

// Turns an element of the array `dims` into an axis, as ResolveAxis does.
Status ResolveListedAxis(int64_t dim, const View& view, int* axis);

// The same for the argument `name`, which gives the place of an axis that is added to `view`.
Status ResolveNewAxis(const char* name, int64_t dim, const View& view, int* axis);

// *size = *size factor + extra. If that overflows, the argument `name` is to blame.
Status CheckedMulAdd(const char* name, int64_t factor, int64_t extra, int64_t* size);

}  // namespace foothill::movement
