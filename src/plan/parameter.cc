#include "plan/parameter.h"

#include <algorithm>

#include "plan/checks.h"
#include "plan/outputs.h"

namespace foothill {
namespace {

// These formats only label the axes of plain strided data.
bool IsPlain(int32_t format) {
  switch (format) {
    case ACL_FORMAT_ND:
    case ACL_FORMAT_NC:
    case ACL_FORMAT_NCL:
    case ACL_FORMAT_NCHW:
    case ACL_FORMAT_NHWC:
    case ACL_FORMAT_HWCN:
    case ACL_FORMAT_NCDHW:
    case ACL_FORMAT_NDHWC:
      return true;
    default:
      return false;
  }
}

Status CheckChannelsFirst(const char* name, int32_t format) {
  const char* found = format == ACL_FORMAT_NHWC    ? "NHWC"
                      : format == ACL_FORMAT_NDHWC ? "NDHWC"
                      : format == ACL_FORMAT_HWCN  ? "HWCN"
                                                   : nullptr;
  if (found == nullptr) return {};
  return Invalid(name, " has format ", found,
                 "; expected ND, NCL, NCHW or NCDHW, with the sizes and strides of the channels "
                 "before those of the spatial axes");
}

uint64_t Magnitude(int64_t value) {
  return value < 0 ? 0 - static_cast<uint64_t>(value) : static_cast<uint64_t>(value);
}

// Bounds the offset and the span together, so that no address computation can overflow.
bool SpanFits(const View& view) {
  int64_t span = 0;
  if (__builtin_add_overflow(Magnitude(view.offset), 1, &span)) return false;
  for (int axis = 0; axis < view.shape.rank; ++axis) {
    int64_t reach = 0;
    if (__builtin_mul_overflow(view.shape[axis] - 1, Magnitude(view.strides[axis]), &reach) ||
        __builtin_add_overflow(span, reach, &span)) {
      return false;
    }
  }
  return !__builtin_mul_overflow(span, SizeOf(view.dtype), &span);
}

Status SetShape(const TensorLayout& layout, View& view) {
  if (layout.rank > kMaxRank) {
    return Invalid(view.name, " has rank ", layout.rank, "; expected at most ", kMaxRank);
  }
  view.shape = {layout.rank, layout.sizes};
  if (std::any_of(layout.sizes.begin(), layout.sizes.end(), [](int64_t n) { return n < 0; })) {
    return Invalid(view.name, " has shape ", view.shape, "; expected no negative size");
  }
  return {};
}

Status SetStrides(const TensorLayout& layout, View& view) {
  if (!view.shape.CountFits()) {
    return Invalid(view.name, " has shape ", view.shape,
                   ", whose element count overflows; expected fewer than 2^63 elements");
  }
  view.offset = layout.offset;
  if (!layout.has_strides) {
    view = view.Dense();
  } else {
    for (int axis = 0; axis < view.shape.rank; ++axis) {
      if (view.shape[axis] > 1) view.strides[axis] = layout.strides[axis];
    }
  }
  if (!SpanFits(view)) {
    return Invalid(view.name, " has shape ", view.shape, ", strides ",
                   Shape{view.shape.rank, view.strides}, " and offset ", view.offset,
                   ", whose span overflows; expected fewer than 2^63 bytes");
  }
  return {};
}

}  // namespace

Status MakeView(const Parameter& parameter, const TensorLayout& layout, int slot, View* view) {
  view->name = parameter.name;
  view->slot = slot;
  view->dtype = layout.dtype;
  if (!parameter.dtypes.Contains(layout.dtype)) {
    return Invalid(view->name, " has dtype ", layout.dtype, "; expected one of ", parameter.dtypes);
  }
  if (!IsPlain(layout.format)) {
    return Invalid(view->name, " has format ", layout.format,
                   "; expected a plain strided format such as ACL_FORMAT_ND (2)");
  }
  if (parameter.Has(kChannelsFirst)) FOOTHILL_TRY(CheckChannelsFirst(view->name, layout.format));
  FOOTHILL_TRY(SetShape(layout, *view));
  if (std::count(layout.sizes.begin(), layout.sizes.begin() + layout.rank, 0) > 0) return {};
  FOOTHILL_TRY(SetStrides(layout, *view));
  return parameter.access == Access::kRead ? Status() : CheckDistinctElements(*view);
}

}  // namespace foothill
