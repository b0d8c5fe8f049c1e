#pragma once

#include <cstdint>
#include <vector>

#include "api/arguments.h"
#include "plan/checks.h"
#include "plan/promotion.h"

// What the planners of this folder share.
namespace foothill::movement {

inline constexpr DTypeSet kAnyType = kNumberTypes | kComplexTypes;

// Checks that `out` has the dtype of `self` and this shape. `reason` is as for CheckShape.
Status CheckResult(const View& out, const View& self, const Shape& shape, const char* reason);

// Checks that a Copy step can go from one to the other.
Status CheckConvertible(const View& from, const View& to);

Status CheckRank(const View& view, int least, int most);

// Reads a scalar that is to become an element of `target`. It must lie in the dtype's range.
Status ReadElement(const char* name, const aclScalar* scalar, const View& target, Scalar* value);

// Reads an array of `count` values, none below `least`.
Status ReadExactly(const char* name, const aclIntArray* array, size_t count, int64_t least,
                   std::vector<int64_t>* values);

// Turns an element of the array `dims` into an axis, as ResolveAxis does.
Status ResolveListedAxis(int64_t dim, const View& view, int* axis);

// *size = *size factor + extra. If that overflows, the argument `name` is to blame.
Status CheckedMulAdd(const char* name, int64_t factor, int64_t extra, int64_t* size);

}  // namespace foothill::movement
