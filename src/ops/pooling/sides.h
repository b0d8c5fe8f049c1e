#pragma once

#include <cstdint>
#include <initializer_list>

#include "plan/builder.h"
#include "plan/parameter.h"

// What the planners of pooling share.
namespace foothill {

inline constexpr DTypeSet kPoolIndexTypes = {DType::kInt32, DType::kInt64};

// An array that sets one field of every side of a window.
struct SideArray {
  const IntArray& values;
  int64_t Pool::Side::*field;
  bool may_be_empty = true;  // which leaves the field as it is
  bool may_have_four = false;
};

// Sets the sides of `pool`, whose axes are set, and gives the shape that has an element for each
// window of `self`. The first array is the kernel's.
Status ReadWindows(std::initializer_list<SideArray> arrays, bool ceil_mode, const View& self,
                   Pool* pool, Shape* pooled);

struct AverageArrays {
  const IntArray& kernel;
  const IntArray& stride;
  const IntArray& padding;
};

// The same for the arrays of an average.
Status ReadAverageWindows(const AverageArrays& arrays, bool ceil_mode, const View& self, Pool* pool,
                          Shape* pooled);

// The same for adaptive pooling, with these numbers of windows along the sides.
Status ReadAdaptiveWindows(const IntArray& counts, const View& self, Pool* pool, Shape* pooled);

// The same for its gradient, where `gradient` has an element for each window.
Status InferAdaptiveWindows(const View& gradient, const View& self, Pool* pool);

// Checks that `view` is a plane of this many axes for each channel, and perhaps for each image.
Status CheckPlanes(const View& view, int axes);

// Checks that the windows span at most so many columns. `cause` names the argument to blame.
Status CheckWindowWidth(const Pool& pool, const char* cause, int64_t most = Pool::kWidest);

Status CheckPooled(const View& view, const Shape& pooled);

// The elements on the last `axes` axes, or INT64_MAX if there are more.
int64_t CountPlane(const Shape& shape, int axes);

// The type in which a step from one floating-point tensor to another computes.
inline DType PoolTypeOf(const View& from, const View& to) {
  return ComputeTypeOf(PromoteTypes(from.dtype, to.dtype));
}

// Adds a Pool step, for which it may copy `self`. `positions` is null or its second output.
Status AddPoolStep(PlanBuilder& plan, Pool pool, DType compute_type, View self, View out,
                   const View* positions = nullptr);

}  // namespace foothill
