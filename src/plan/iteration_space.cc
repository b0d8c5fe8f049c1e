#include "plan/iteration_space.h"

#include <algorithm>
#include <cstdlib>

namespace foothill {
namespace {

int OperandCount(const Step& step) {
  return static_cast<int>(step.outputs.size() + step.inputs.size());
}

const Shape& ShapeOf(const Step& step) { return OperandOf(step, OperandCount(step) - 1).shape; }

}  // namespace

int LeadingInput(const Step& step) {
  const auto distinct = [](const View& view) {
    int64_t count = 1;
    for (int axis = 0; axis < view.shape.rank; ++axis)
      count *= view.strides[axis] != 0 ? view.shape[axis] : 1;
    return count;
  };
  return static_cast<int>(std::ranges::max_element(step.inputs, {}, distinct) -
                          step.inputs.begin());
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

template <int kOperands>
BasicAxis<kOperands> AxisOf(const Step& step, int axis) {
  BasicAxis<kOperands> result{ShapeOf(step)[axis]};
  for (int k = 0; k < OperandCount(step); ++k) {
    const View& view = OperandOf(step, k);
    result.strides[k] = view.strides[axis] * SizeOf(view.dtype);
  }
  return result;
}

template <int kOperands>
BasicIterationSpace<kOperands> BasicIterationSpace<kOperands>::RowMajor(const Step& step,
                                                                        int without) {
  BasicIterationSpace space;
  for (int axis = ShapeOf(step).rank - 1; axis >= 0; --axis) {
    if (axis != without) space.Append(AxisOf<kOperands>(step, axis));
  }
  return space;
}

template <int kOperands>
BasicIterationSpace<kOperands> BasicIterationSpace<kOperands>::MemoryOrder(const Step& step,
                                                                           int leader,
                                                                           int without) {
  BasicIterationSpace rest = RowMajor(step, without);
  if (rest.rank_ <= 1) return rest;
  const auto step_size = [&](const Axis& axis) {
    return static_cast<uint64_t>(std::abs(axis.strides[leader])) - 1;  // 0 wraps to the end
  };
  BasicIterationSpace space;
  while (rest.rank_ > 0) {
    const auto* finest =
        std::min_element(rest.axes_.begin(), rest.axes_.begin() + rest.rank_,
                         [&](const Axis& a, const Axis& b) { return step_size(a) < step_size(b); });
    space.Append(rest.Take(static_cast<int>(finest - rest.axes_.begin())));
  }
  return space;
}

template <int kOperands>
BasicIterationSpace<kOperands> BasicIterationSpace<kOperands>::Leading(const Step& step, int axes) {
  BasicIterationSpace space;
  for (int axis = axes - 1; axis >= 0; --axis) space.Append(AxisOf<kOperands>(step, axis));
  return space;
}

template <int kOperands>
BasicIterationSpace<kOperands> BasicIterationSpace<kOperands>::Line(const Axis& axis) {
  BasicIterationSpace space;
  space.Append(axis);
  return space;
}

template <int kOperands>
BasicIterationSpace<kOperands> BasicIterationSpace<kOperands>::Of(const View& view) {
  BasicIterationSpace space;
  for (int axis = view.shape.rank - 1; axis >= 0; --axis) {
    space.Append({view.shape[axis], {view.strides[axis] * SizeOf(view.dtype)}});
  }
  return space;
}

template <int kOperands>
int64_t BasicIterationSpace<kOperands>::Count() const {
  int64_t count = 1;
  for (int i = 0; i < rank_; ++i) count *= axes_[i].size;
  return count;
}

template <int kOperands>
void BasicIterationSpace<kOperands>::Lengthen(int64_t least) {
  if (rank_ < 2 || axes_[0].size >= least) return;
  const auto longest =
      std::ranges::max_element(axes_.begin(), axes_.begin() + rank_, {}, &Axis::size);
  std::rotate(axes_.begin(), longest, longest + 1);
}

template <int kOperands>
BasicAxis<kOperands> BasicIterationSpace<kOperands>::Take(int index) {
  const Axis taken = axes_[index];
  if (index < rank_) {
    std::copy(axes_.begin() + index + 1, axes_.begin() + rank_, axes_.begin() + index);
    axes_[--rank_] = {};
  }
  return taken;
}

template <int kOperands>
void BasicIterationSpace<kOperands>::Append(const Axis& axis) {
  if (axis.size == 1) return;
  if (rank_ > 0 && axes_[rank_ - 1].IsContinuedBy(axis)) {
    axes_[rank_ - 1].size *= axis.size;
  } else {
    axes_[rank_++] = axis;
  }
}

template Axis AxisOf(const Step& step, int axis);
template class BasicIterationSpace<kMaxOperands>;
template class BasicIterationSpace<kMaxProgramOperands>;

}  // namespace foothill
