#include "ops/matmul/factors.h"

#include <algorithm>
#include <optional>

#include "plan/checks.h"
#include "plan/complex.h"
#include "plan/promotion.h"

namespace foothill {

Status AcceptUntiledNz(const char* name, const void* /*data*/, TensorLayout& layout) {
  if (layout.format != ACL_FORMAT_FRACTAL_NZ) return {};
  if (layout.storage_rank != 1) {
    return Invalid(name, " has format FRACTAL_NZ and storage of rank ", layout.storage_rank,
                   "; expected storage of rank 1, since tiled data is not supported");
  }
  layout.format = ACL_FORMAT_ND;
  return {};
}

Status SumTypeOf(std::initializer_list<View> factors, const View& out, DType* compute_type) {
  DType result = DType::kBool;
  for (const View& factor : factors) {
    if (factor.Given()) result = PromoteTypes(result, factor.dtype);
  }
  const bool wide = result == DType::kDouble || out.dtype == DType::kDouble;
  *compute_type = kIntegerTypes.Contains(result) ? DType::kInt64
                  : wide                         ? DType::kDouble
                                                 : DType::kFloat;
  return CheckCanStore(result, out);
}

Status StackShape(const View& a, const View& b, int64_t rows, int64_t columns, Shape* shape) {
  *shape = {std::max(a.shape.rank, b.shape.rank), {}};
  shape->sizes[shape->rank - 2] = rows;
  shape->sizes[shape->rank - 1] = columns;
  for (int back = 3; back <= shape->rank; ++back) {
    const int64_t m = back <= a.shape.rank ? a.shape[a.shape.rank - back] : 1;
    const int64_t n = back <= b.shape.rank ? b.shape[b.shape.rank - back] : 1;
    if (m != n && m != 1 && n != 1) {
      return Invalid(b.name, " has shape ", b.shape,
                     "; expected leading axes that broadcast with those of ", a.name, ", ",
                     a.shape);
    }
    shape->sizes[shape->rank - back] = m == 1 ? n : m;
  }
  return {};
}

View BroadcastStack(const View& view, Shape stack) {
  stack.sizes[stack.rank - 2] = view.shape[view.shape.rank - 2];
  stack.sizes[stack.rank - 1] = view.shape[view.shape.rank - 1];
  return view.BroadcastTo(stack);
}

Status ReshapeOrCopy(PlanBuilder& plan, const View& view, const Shape& shape, View* reshaped) {
  if (const std::optional<View> same = view.Reshape(shape)) {
    *reshaped = *same;
    return {};
  }
  View copy;
  FOOTHILL_TRY(plan.AddCopy(view, view.dtype, &copy));
  copy.shape = shape;
  copy.strides = {};
  *reshaped = copy.Dense();
  return {};
}

Status ConvertIfNeeded(PlanBuilder& plan, DType dtype, View* view) {
  if (view->dtype == dtype) return {};
  const View source = *view;
  FOOTHILL_TRY(plan.AddTemporary(source.name, dtype, source.shape, view));
  return AddConversion(plan, source, *view);
}

View SplitInParts(const View& view, int axis, int64_t parts) {
  const int64_t each = view.shape[axis] / parts;
  View split = view.Narrow(axis, 0, each).Unsqueeze(axis);
  split.shape.sizes[axis] = parts;
  if (parts > 1) split.strides[axis] = each * view.strides[axis];
  return split;
}

}  // namespace foothill
