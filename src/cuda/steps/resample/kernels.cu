// A thread computes one element of the output, from the rows of plan/resizing_matrix.h.

#include "cuda/device/bisect.h"
#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"
#include "plan/resizing_matrix.h"

namespace foothill::cuda {
namespace {

// One resized axis.
struct Side {
  Resizing resizing;
  int64_t original;
  int64_t resized;
  Divisor divisor;  // by `resized`
  int64_t strides[2];
};

// The offsets of the output and the input, beside one axis and along it. The axis keeps its place
// in the count, so that neighbouring threads write neighbouring elements.
struct AlongAxis {
  AlongAxis(const std::array<View, 2>& views, int axis)
      : inner(views[0].shape, kEveryAxis << (axis + 1), views),
        outer(views[0].shape, (1U << axis) - 1, views),
        length(views[0].shape[axis]),
        by_inner(inner.count()),
        by_length(length),
        strides{views[0].strides[axis] * SizeOf(views[0].dtype),
                views[1].strides[axis] * SizeOf(views[1].dtype)} {}

  // Returns the position along the axis. The input's offset is that of its line.
  FOOTHILL_DEVICE int64_t Locate(int64_t number, BasicOffsets<2>& offsets) const {
    const int64_t rest = by_inner.Divide(number);
    const int64_t line = by_length.Divide(rest);
    const int64_t position = rest - line * length;
    const auto near = inner(number - rest * inner.count());
    const auto far = outer(line);
    offsets = {near[0] + far[0] + position * strides[0], near[1] + far[1]};
    return position;
  }

  BasicLocator<2> inner;
  BasicLocator<2> outer;
  int64_t length;
  Divisor by_inner;
  Divisor by_length;
  int64_t strides[2];
};

// T is the type that positions are rounded to. Sums are taken in double.
template <class T>
void InterpolateAs(const Job& job, const Interpolate& kind) {
  const std::array views = {job.step.outputs[0], job.step.inputs[0]};
  const AlongAxis along(views, kind.axis);
  const Numbers to(job, views[0]), from(job, views[1]);
  const bool transposed = kind.transposed;
  const int64_t resized = views[transposed ? 1 : 0].shape[kind.axis];
  const ResizingMatrix<T> matrix(kind.resizing, views[transposed ? 0 : 1].shape[kind.axis],
                                 resized);
  ForEach(
      job, views[0].shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        BasicOffsets<2> offsets;
        const int64_t position = along.Locate(number, offsets);
        int64_t row = position;
        int64_t end = row + 1;
        if (transposed) {
          row = Bisect(resized, [&](int64_t i) { return matrix.BandOf(i).end <= position; });
          end = resized;
        }
        double total = 0;
        for (; row < end; ++row) {
          const auto band = matrix.BandOf(row);
          if (transposed && band.first > position) break;
          matrix.Weigh(band, [&](int64_t column, double weight) {
            if (transposed && column != position) return;
            const int64_t source = transposed ? row : column;
            total += weight * from.Read<double>(offsets[1] + source * along.strides[1]);
          });
        }
        to.Write(total, offsets[0]);
      });
}

}  // namespace

void Run(const Job& job, const Resample& resample) {
  const std::array views = {job.step.outputs[0], job.step.inputs[0]};
  const int first = views[0].shape.rank - 3;
  const BasicLocator<2> planes(views[0].shape, (1U << first) - 1, views);
  const Operand to = OperandAt(job, 0), from = OperandAt(job, 1);
  std::array<Side, 3> sides;
  for (int i = 0, axis = first; i < 3; ++i, ++axis) {
    sides[i] = {resample.sides[i],
                views[1].shape[axis],
                views[0].shape[axis],
                Divisor(views[0].shape[axis]),
                {views[0].strides[axis] * to.size, views[1].strides[axis] * to.size}};
  }
  ForEach(
      job, views[0].shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        int64_t target = 0;
        int64_t source = 0;
        FOOTHILL_UNROLL for (int k = 2; k >= 0; --k) {
          const Side& side = sides[k];
          const int64_t outer = side.divisor.Divide(number);
          const int64_t i = number - outer * side.resized;
          target += i * side.strides[0];
          source += NearestSource(side.resizing, side.original, side.resized, i) * side.strides[1];
          number = outer;
        }
        const auto plane = planes(number);
        StoreRaw(LoadRaw(from, plane[1] + source), to, plane[0] + target);
      });
}

void Run(const Job& job, const Interpolate& kind) {
  kind.compute_type == DType::kDouble ? InterpolateAs<double>(job, kind)
                                      : InterpolateAs<float>(job, kind);
}

}  // namespace foothill::cuda
