#pragma once

#include <cstdint>
#include <span>

#include "aclnn/acl_meta.h"
#include "base/status.h"
#include "base/view.h"
#include "plan/parameter.h"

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

// Turns the elements of `dims` into a bit for each axis. No dims mean all axes.
Status ResolveAxes(const IntArray& dims, const View& view, uint32_t* axes);

Status CheckRank(const View& view, int least, int most);
Status CheckOneElement(const View& view);

// The shape that the views broadcast to, as in NumPy.
Status BroadcastShape(std::span<const View> views, Shape* shape);

// Checks that `view` broadcasts to exactly the shape of `model`.
Status CheckBroadcastsTo(const View& view, const View& model);

}  // namespace foothill
