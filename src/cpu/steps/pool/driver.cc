// Threads share out the rows of the output, and take wide ones in bands of columns.

#include <algorithm>
#include <cmath>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/pool/kernels.h"

namespace foothill::cpu {

void Run(const Job& job, const Pool& pool) {
  const View& input = job.step.inputs[0];
  const View& output = job.step.outputs[0];
  const int down = input.shape.rank - 2;
  const int64_t height = output.shape[down];
  const int64_t width = output.shape[down + 1];
  const int64_t all_rows = output.shape.Count() / width;
  const IterationSpace planes = IterationSpace::Of(input.At(down + 1, 0).At(down, 0));
  const Pool::Side& across = pool.sides[1];
  const int64_t band = std::clamp(RowMajorBuffer::kBlock / across.stride, int64_t{1}, width);
  const int64_t cells = (band - 1) * across.stride + across.Span() + PoolBlock::kSlack;
  const bool locates = job.step.outputs.size() == 2;
  const auto kernel = locates ? job.kernels.pool.locate : job.kernels.pool.run;

  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    const RowMajorBuffer flat(job, output, input.dtype, RowMajorBuffer::Use::kWrite, arena);
    const RowMajorBuffer positions(job, locates ? job.step.outputs[1] : View{.shape = {1, {}}},
                                   SizeOf(input.dtype) == 4 ? DType::kInt32 : DType::kInt64,
                                   RowMajorBuffer::Use::kWrite, arena);
    auto* const shares = reinterpret_cast<double*>(arena.Take(band * 8));
    PoolBlock block;
    block.plane.pitch = input.strides[down] * SizeOf(input.dtype);
    block.height = input.shape[down];
    block.width = input.shape[down + 1];
    block.line = reinterpret_cast<double*>(arena.Take(cells * 8));
    block.shares = shares;
    if (locates) {
      block.line_positions = arena.Take(cells * 8);
      block.least_integer =
          output.dtype == DType::kUint8 ? 0 : INT64_MIN >> (64 - 8 * SizeOf(output.dtype));
    }
    for (; block.first_column < width; block.first_column += band) {
      block.columns = std::min(band, width - block.first_column);
      std::fill_n(block.line, cells, pool.averages ? 0 : -HUGE_VAL);
      for (int64_t i = 0; i < block.columns; ++i) {
        shares[i] = ReciprocalCount(pool, 1, block.first_column + i, block.width);
      }
      for (int64_t row = begin; row < end; row += block.rows) {
        block.plane.data = job.launch.Address(input) + planes.Locate(row / height)[0];
        block.first_row = row % height;
        block.rows = std::min({end - row, height - block.first_row, RowMajorBuffer::kBlock / band});
        const Patch patch = {row * width + block.first_column, block.rows, block.columns, width};
        block.output = flat.Target(patch);
        if (locates) block.positions = positions.Target(patch);
        kernel(pool, input.dtype, block);
        flat.Commit(patch);
        if (locates) positions.Commit(patch);
      }
    }
  };
  job.threads.Split(all_rows, DivideUp(kGrain, DivideUp(Cost(job.step, pool), all_rows)), run);
}

int64_t Cost(const Step& step, const Pool& pool) {
  constexpr double kTapsPerUnit = 4;
  const double taps = static_cast<double>(pool.sides[0].taps * pool.sides[1].taps);
  const double cost =
      static_cast<double>(step.outputs[0].shape.Count()) * (1 + taps / kTapsPerUnit);
  return static_cast<int64_t>(std::min(cost, 0x1p62));
}

}  // namespace foothill::cpu
