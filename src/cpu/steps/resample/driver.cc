// Gathers each row of the output from a row of the input, with column numbers that are worked out
// once for a strip of columns. A row that repeats the one before it is copied from there. Where an
// axis of planes is the finest, its rows go together.

#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/steps/gather/kernels.h"
#include "cpu/steps/resample/filter.h"

namespace foothill::cpu {

void Run(const Job& job, const Resample& resample) {
  constexpr int64_t kStrip = 2048;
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
