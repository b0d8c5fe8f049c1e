// A task is a block of one output matrix. A product with few columns is turned around, so that the
// large factor is the one that is read directly from its tensor. The panels, tiles and unfolded
// matrices of all the products fit in the threads' scratch, so they need no temporary.

#include <atomic>

#include "cpu/drivers.h"
#include "cpu/steps/matmul/kernels.h"
#include "cpu/steps/matmul/multiplier.h"
#include "cpu/steps/matmul/small_matrices.h"

namespace foothill::cpu {

int64_t Cost(const Step& step, const Matmul& /*kind*/) {
  const Shape& out = step.outputs[0].shape;
  const int64_t rows = out[out.rank - 2];
  const int64_t columns = out[out.rank - 1];
  return matmul::CostOf(out.Count() / (rows * columns), rows, step.inputs[0].shape[out.rank - 1],
                        columns);
}

void Run(const Job& job, const Matmul& kind) {
  using namespace matmul;
  const int64_t threads = ThreadsFor(job.threads, Cost(job.step, kind));
  if (MultiplySmallMatrices(job, kind.compute_type, threads)) return;
  const View& out = job.step.outputs[0];
  const Tile whole = MatrixOf(job, out);
  const bool turns = whole.columns < whole.rows && whole.columns <= job.kernels.matmul.few_rows;
  const View& left = job.step.inputs[turns ? 1 : 0];
  const View& right = job.step.inputs[turns ? 0 : 1];
  const bool adds = job.step.inputs.size() == 3;
  const View& addend = adds ? job.step.inputs[2] : out;
  const auto matrix = [&](const View& view, int64_t place) {
    const Tile tile = MatrixOf(job, view, place);
    return turns ? Turned(tile) : tile;
  };

  const Tile first = matrix(out, 0);
  const FactorTypes types = {left.dtype, right.dtype, kind.compute_type};
  std::atomic<bool> has_subnormal = false;
  const auto multiply_by = [&](Method method) {
    const Grid grid(out.shape.Count() / first.Count(), {first.rows, first.columns},
                    LargestBlock(method, kind.compute_type), threads);
    const int64_t capacity = grid.block().rows * grid.block().columns;
    ShareTasks(job.threads, threads, grid.tasks(), [&](Arena& arena) {
      return [&, multiplier = Multiplier(job.kernels, types, method, arena),
              reader = Reader(job.kernels, addend.dtype, kind.compute_type, arena),
              writer = Writer(job.kernels, out.dtype, kind.compute_type, capacity, arena)](
                 int64_t task) {
        const Grid::Cell cell = grid[task];
        const Tile a = RowsOf(matrix(left, cell.matrix), cell.rows);
        const Tile b = ColumnsOf(matrix(right, cell.matrix), cell.columns);
        const Tile c = Part(matrix(out, cell.matrix), cell.rows, cell.columns);
        const Rows sums = writer.Open(c);
        if (adds) reader.Pack(Part(matrix(addend, cell.matrix), cell.rows, cell.columns), sums);
        if (method != Method::kPairs) {
          multiplier.Multiply(a, b, sums, adds);
        } else if (has_subnormal ||
                   !multiplier.MultiplyPairs(a, b, sums, cell.columns.first == 0, adds)) {
          has_subnormal = true;
          return;
        }
        writer.Close(c);
      };
    });
  };
  multiply_by(ChooseMethod(job.kernels, types, matrix(left, 0), matrix(right, 0)));
  // All of it is done again, since which blocks met a subnormal depends on the threads.
  if (has_subnormal) multiply_by(Method::kPanels);
}

}  // namespace foothill::cpu
