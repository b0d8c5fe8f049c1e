#include "plan/iteration_space.h"

#include <algorithm>
#include <cstdlib>

namespace foothill {
namespace {

int OperandCount(const Step& step) {
  return static_cast<int>(step.outputs.size() + step.inputs.size());
}

const Shape& ShapeOf(const Step& step) { return OperandOf(step, OperandCount(step) - 1).shape; }

bool Continues(const Axis& inner, const Axis& outer) {
  for (int k = 0; k < kMaxOperands; ++k) {
    int64_t next = 0;
    if (__builtin_mul_overflow(inner.strides[k], inner.size, &next) || next != outer.strides[k]) {
      return false;
    }
  }
  return true;
}

}  // namespace

const View& OperandOf(const Step& step, int index) {
  const int outputs = static_cast<int>(step.outputs.size());
  return index < outputs ? step.outputs[index] : step.inputs[index - outputs];
}

DType CommonFloatType(const Step& step) {
  DType common = step.outputs[0].dtype;
  for (const View& input : step.inputs) {
    if (input.dtype == common) continue;
    common =
        input.dtype == DType::kDouble || common == DType::kDouble ? DType::kDouble : DType::kFloat;
  }
  return common;
}

Axis AxisOf(const Step& step, int axis) {
  Axis result{ShapeOf(step)[axis]};
  for (int k = 0; k < OperandCount(step); ++k) {
    const View& view = OperandOf(step, k);
    result.strides[k] = view.strides[axis] * SizeOf(view.dtype);
  }
  return result;
}

IterationSpace IterationSpace::RowMajor(const Step& step, int without) {
  IterationSpace space;
  for (int axis = ShapeOf(step).rank - 1; axis >= 0; --axis) {
    if (axis != without) space.Append(AxisOf(step, axis));
  }
  return space;
}

IterationSpace IterationSpace::MemoryOrder(const Step& step, int leader, int without) {
  IterationSpace rest = RowMajor(step, without);
  if (rest.rank_ <= 1) return rest;
  const auto step_size = [&](const Axis& axis) {
    return static_cast<uint64_t>(std::abs(axis.strides[leader])) - 1;  // 0 wraps to the end
  };
  IterationSpace space;
  while (rest.rank_ > 0) {
    const auto* finest =
        std::min_element(rest.axes_.begin(), rest.axes_.begin() + rest.rank_,
                         [&](const Axis& a, const Axis& b) { return step_size(a) < step_size(b); });
    space.Append(rest.Take(static_cast<int>(finest - rest.axes_.begin())));
  }
  return space;
}

IterationSpace IterationSpace::Leading(const Step& step, int axes) {
  IterationSpace space;
  for (int axis = axes - 1; axis >= 0; --axis) space.Append(AxisOf(step, axis));
  return space;
}

IterationSpace IterationSpace::Line(const Axis& axis) {
  IterationSpace space;
  space.Append(axis);
  return space;
}

IterationSpace IterationSpace::Of(const View& view) {
  IterationSpace space;
  for (int axis = view.shape.rank - 1; axis >= 0; --axis) {
    space.Append({view.shape[axis], {view.strides[axis] * SizeOf(view.dtype)}});
  }
  return space;
}

int64_t IterationSpace::Count() const {
  int64_t count = 1;
  for (int i = 0; i < rank_; ++i) count *= axes_[i].size;
  return count;
}

Axis IterationSpace::Take(int index) {
  const Axis taken = axes_[index];
  if (index < rank_) {
    std::copy(axes_.begin() + index + 1, axes_.begin() + rank_, axes_.begin() + index);
    axes_[--rank_] = {};
  }
  return taken;
}

void IterationSpace::Append(const Axis& axis) {
  if (axis.size == 1) return;
  if (rank_ > 0 && Continues(axes_[rank_ - 1], axis)) {
    axes_[rank_ - 1].size *= axis.size;
  } else {
    axes_[rank_++] = axis;
  }
}

}  // namespace foothill
