#include "plan/plan.h"

#include <algorithm>

namespace foothill {

bool Plan::AllEmpty(const std::vector<View>& views) {
  return std::all_of(views.begin(), views.end(), [](const View& view) { return view.Empty(); });
}

Status Plan::AddTemporary(const char* role, DType dtype, const Shape& shape, View* view) {
  constexpr int64_t kAlignment = 64;
  const int size = SizeOf(dtype);
  const auto used = static_cast<int64_t>(temporary_bytes);
  *view = {role, View::kTemporarySlot, dtype, used / size, shape, {}};
  if (std::count(shape.sizes.begin(), shape.sizes.begin() + shape.rank, 0) > 0) return {};

  int64_t end = size;
  bool overflows = false;
  for (int axis = 0; axis < shape.rank; ++axis) {
    overflows |= __builtin_mul_overflow(end, shape[axis], &end);
  }
  if (overflows || __builtin_add_overflow(end, used, &end) ||
      __builtin_add_overflow(end, kAlignment - 1, &end)) {
    return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, role, " of shape ", shape,
                 " needs a temporary of 2^63 bytes or more; expected less");
  }
  *view = view->Dense();
  temporary_bytes = end - end % kAlignment;
  return {};
}

}  // namespace foothill
