#pragma once

#include <cstdint>

#include "aclnn/acl_meta.h"
#include "base/status.h"
#include "base/view.h"

// The checks that planners share. Each failure is ACLNN_ERR_PARAM_INVALID.
namespace foothill {

template <class... Parts>
Status Invalid(const Parts&... parts) {
  return Error(ACLNN_ERR_PARAM_INVALID, parts...);
}

Status CheckSameDType(const View& view, const View& model);
Status CheckSameShape(const View& view, const View& model);

// `reason` completes "expected (2, 3), ...".
Status CheckShape(const View& view, const Shape& expected, const char* reason);

// Turns `dim`, which may count from the end, into an axis. A 0-dim view has the one axis 0.
Status ResolveAxis(int64_t dim, const View& view, int* axis);

// Checks that `a` and `b` broadcast, as in NumPy, to exactly the shape of `out`.
Status CheckBroadcast(const View& a, const View& b, const View& out);

}  // namespace foothill
