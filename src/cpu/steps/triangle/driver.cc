// Runs a Triangle step in bands of rows. Matrices whose columns are dense count as transposed.

#include <array>
#include <cstdlib>
#include <utility>

#include "cpu/drivers.h"
#include "cpu/steps/triangle/kernels.h"

namespace foothill::cpu {

void Run(const Job& job, const Triangle& triangle) {
  const View& output = job.step.outputs[0];
  const int rank = output.shape.rank;
  Axis rows = AxisOf(job.step, rank - 2);
  Axis columns = AxisOf(job.step, rank - 1);
  Triangle side = triangle;
  if (rows.size > 1 &&
      (columns.size == 1 || std::abs(rows.strides[0]) < std::abs(columns.strides[0]))) {
    std::swap(rows, columns);
    side = {!side.upper, -side.diagonal};
  }
  const IterationSpace batch = IterationSpace::Leading(job.step, rank - 2);
  const TriangleKernel kernel = job.kernels.triangle.find(SizeOf(output.dtype));
  const std::array<std::byte*, 2> bases = {job.Address(0), job.Address(1)};

  const auto run = [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
    for (int64_t matrix = begin / rows.size; begin < end; ++matrix) {
      const int64_t first = begin - matrix * rows.size;
      const int64_t count = std::min(end - begin, rows.size - first);
      const Offsets offsets = batch.Locate(matrix);
      const auto band = [&](int k) {
        return Tile{bases[k] + offsets[k] + first * rows.strides[k], count, columns.size,
                    rows.strides[k], columns.strides[k]};
      };
      kernel(band(1), band(0), {side.upper, side.diagonal + first});
      begin += count;
    }
  };
  job.threads.Split(batch.Count() * rows.size, DivideUp(kGrain, columns.size), run);
}

}  // namespace foothill::cpu
