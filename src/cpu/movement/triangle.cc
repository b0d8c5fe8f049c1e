// Each row of a matrix is one run to copy and one to clear. Small matrices go in groups, so that a
// kernel call takes the same run of many of them.

#include <array>
#include <cstdlib>
#include <utility>

#include "cpu/movement/drivers.h"

namespace foothill::cpu {

void Run(const Job& job, const Triangle& triangle) {
  const View& output = job.step.outputs[0];
  const int rank = output.shape.rank;
  Axis rows = AxisOf(job.step, rank - 2);
  Axis columns = AxisOf(job.step, rank - 1);
  bool upper = triangle.upper;
  int64_t diagonal = triangle.diagonal;
  if (rows.size > 1 &&
      (columns.size == 1 || std::abs(rows.strides[0]) < std::abs(columns.strides[0]))) {
    std::swap(rows, columns);
    upper = !upper;
    diagonal = -diagonal;
  }
  Space batch = Space::Leading(job.step, rank - 2);
  const Axis matrices = batch.Take(0);

  constexpr int64_t kGroupElements = 2048;
  const int64_t group =
      std::clamp<int64_t>(kGroupElements / (rows.size * columns.size), 1, matrices.size);
  const int64_t groups = DivideUp(matrices.size, group);
  const CopyKernel copy = job.kernels.copy(SizeOf(output.dtype));
  const std::array<std::byte*, 2> bases = {job.Address(0), job.Address(1)};
  alignas(16) std::array<std::byte, 16> zero{};

  // Rows [first, last) of the group with this number.
  const auto run_rows = [&](int64_t number, int64_t first, int64_t last) {
    const int64_t matrix = number % groups * group;
    const int64_t count = std::min(group, matrices.size - matrix);
    const Offsets offsets = batch.Locate(number / groups);
    for (int64_t row = first; row < last; ++row) {
      const int64_t cut = std::clamp<int64_t>(row + diagonal + (upper ? 0 : 1), 0, columns.size);
      const auto part = [&](int k, bool right) {
        return Tile{bases[k] + offsets[k] + matrix * matrices.strides[k] + row * rows.strides[k] +
                        (right ? cut : 0) * columns.strides[k],
                    count, right ? columns.size - cut : cut, matrices.strides[k],
                    columns.strides[k]};
      };
      const Tile kept = part(0, upper);
      const Tile cleared = part(0, !upper);
      if (kept.columns > 0 && bases[0] != bases[1]) copy(part(1, upper), kept);
      if (cleared.columns > 0) copy({zero.data(), count, cleared.columns, 0, 0}, cleared);
    }
  };
  job.team.Split(batch.Count() * groups * rows.size, DivideUp(kGrain, group * columns.size),
                 [&](int64_t begin, int64_t end, std::byte* /*scratch*/) {
                   for (int64_t number = begin / rows.size; number * rows.size < end; ++number) {
                     const int64_t top = number * rows.size;
                     run_rows(number, std::max(begin, top) - top, std::min(end - top, rows.size));
                   }
                 });
}

}  // namespace foothill::cpu
