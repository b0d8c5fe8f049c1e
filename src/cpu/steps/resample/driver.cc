// Gathers each row of the output from a row of the input, with column numbers that are worked out
// once for a strip of columns. A row that repeats the one before it is copied from there. Where an
// axis of planes is the finest, its rows go together.

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "cpu/drivers.h"
#include "cpu/steps/gather/kernels.h"
#include "plan/resizing_matrix.h"

namespace foothill::cpu {
namespace {

constexpr int64_t kStrip = 2048;

// Short rows would each cost more than their elements. If they follow each other, a strip goes on
// through a whole volume, and serves many volumes at once.
bool ResampleShortRows(const Job& job, const Resample& resample) {
  constexpr int64_t kShortRow = 16;
  const View& input = job.step.inputs[0];
  const View& output = job.step.outputs[0];
  const int first = output.shape.rank - 3;
  if (output.shape[first + 2] > kShortRow) return false;
  int64_t length = 1;
  for (int axis = first + 2; axis >= first; length *= output.shape[axis--]) {
    if (input.strides[axis] < 0 || (output.shape[axis] > 1 && output.strides[axis] != length))
      return false;
  }
  const auto source_of = [&](int64_t number) {
    int64_t source = 0;
    for (int axis = first + 2; axis >= first; number /= output.shape[axis--]) {
      source +=
          input.strides[axis] * NearestSource(resample.sides[axis - first], input.shape[axis],
                                              output.shape[axis], number % output.shape[axis]);
    }
    return source;
  };
  const IterationSpace volumes = IterationSpace::Leading(job.step, first);
  const Axis& line = volumes[0];
  constexpr int64_t kFewVolumes = 8;
  if (line.size < kFewVolumes) return false;
  const int size = SizeOf(output.dtype);
  const IndexedKernel gather = job.kernels.gather.gather(size);
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    auto* const indices = reinterpret_cast<int64_t*>(scratch);
    for (int64_t task = begin, strip = -1, rows = 0; task < end; task += rows) {
      const int64_t left = task / volumes.Count() * kStrip;
      const int64_t count = std::min(kStrip, length - left);
      if (std::exchange(strip, left) != left) {
        for (int64_t i = 0; i < count; ++i) indices[i] = source_of(left + i);
      }
      const Offsets at = volumes.Locate(task % volumes.Count());
      rows = std::min(end - task, line.size - task % line.size);
      // The indices lie within the row, so the gather need not know its length.
      gather({job.Address(1) + at[1], rows, INT64_MAX, line.strides[1], size}, indices,
             {job.Address(0) + at[0] + left * size, rows, count, line.strides[0], size});
    }
  };
  job.threads.Split(DivideUp(length, kStrip) * volumes.Count(),
                    DivideUp(kGrain, std::min(kStrip, length)), run);
  return true;
}

}  // namespace

void Run(const Job& job, const Resample& resample) {
  if (ResampleShortRows(job, resample)) return;
  const View& output = job.step.outputs[0];
  const int rank = output.shape.rank;
  const Axis layers = AxisOf(job.step, rank - 3);  // as long as the input's
  const Axis rows = AxisOf(job.step, rank - 2);
  const Axis columns = AxisOf(job.step, rank - 1);
  const int64_t depth = output.shape[rank - 3];
  const int64_t height = output.shape[rank - 2];
  const int64_t width = output.shape[rank - 1];
  IterationSpace volumes = IterationSpace::Leading(job.step, rank - 3);
  Axis lanes;
  if (width == 1 || std::abs(volumes[0].strides[0]) < std::abs(columns.strides[0])) {
    lanes = volumes.Take(0);
  }
  const IndexedKernel gather = job.kernels.gather.gather(SizeOf(output.dtype));
  const CopyKernel copy = job.kernels.copy(SizeOf(output.dtype));
  std::byte* const to = job.Address(0);
  std::byte* const from = job.Address(1);

  // Fills the rows [top, bottom) of a plane, within one strip.
  const auto fill = [&](int64_t plane, int64_t top, int64_t bottom, int64_t left, int64_t count,
                        const int64_t* indices) {
    const Offsets offsets = volumes.Locate(plane / depth);
    const int64_t layer = plane % depth;
    std::byte* const sources =
        from + offsets[1] +
        NearestSource(resample.sides[0], layers.size, depth, layer) * layers.strides[1];
    std::byte* const targets =
        to + offsets[0] + layer * layers.strides[0] + left * columns.strides[0];
    const auto target = [&](int64_t row) -> Tile {
      return {targets + row * rows.strides[0], lanes.size, count, lanes.strides[0],
              columns.strides[0]};
    };
    for (int64_t row = top, previous = -1; row < bottom; ++row) {
      const int64_t source = NearestSource(resample.sides[1], rows.size, height, row);
      if (source == previous && lanes.size == 1) {
        copy(target(row - 1), target(row));
      } else {
        gather({sources + source * rows.strides[1], lanes.size, columns.size, lanes.strides[1],
                columns.strides[1]},
               indices, target(row));
      }
      previous = source;
    }
  };
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    auto* const indices = reinterpret_cast<int64_t*>(scratch);
    for (int64_t left = 0; left < width; left += kStrip) {
      const int64_t count = std::min(kStrip, width - left);
      for (int64_t i = 0; i < count; ++i) {
        indices[i] = NearestSource(resample.sides[2], columns.size, width, left + i);
      }
      for (int64_t plane = begin / height; plane * height < end; ++plane) {
        fill(plane, std::max<int64_t>(begin - plane * height, 0),
             std::min(height, end - plane * height), left, count, indices);
      }
    }
  };
  job.threads.Split(volumes.Count() * depth * height, DivideUp(kGrain, lanes.size * width), run);
}

}  // namespace foothill::cpu
