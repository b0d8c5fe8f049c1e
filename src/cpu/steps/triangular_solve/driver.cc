// A task is a band of the columns of one right-hand side. Block by block of its rows, a product
// gives what the rows already solved contribute, and substitution the rest. An upper triangle is a
// lower one with rows and columns reversed.

#include "cpu/drivers.h"
#include "cpu/steps/matmul/each_matrix.h"
#include "cpu/steps/matmul/multiplier.h"
#include "cpu/steps/triangular_solve/kernels.h"

namespace foothill::cpu {
namespace matmul {
namespace {

constexpr int64_t kSolveRows = 48;
constexpr int64_t kSolveColumns = 128;

Tile UpsideDown(const Tile& tile) {
  return {tile.data + (tile.rows - 1) * tile.row_stride, tile.rows, tile.columns, -tile.row_stride,
          tile.column_stride};
}

void SolveLower(const Job& job, bool unit_diagonal, const Tile& a, const Tile& x,
                std::byte* buffer) {
  const DType dtype = job.step.outputs[0].dtype;
  const FactorKernels& kernels = job.kernels.matmul.factor(dtype);
  const Rows known = {buffer, kSolveColumns * SizeOf(dtype)};
  ForEachBlock(a.rows, kSolveRows, [&](Range rows) {
    ForEachBlock(rows.first, 4 * kSolveRows, [&](Range terms) {
      kernels.sweep({Part(a, rows, terms), RowsOf(x, terms), known, terms.first > 0});
    });
    job.kernels.triangular_solve.substitute({Part(a, rows, rows),
                                             {RowsOf(x, rows).data, x.row_stride},
                                             rows.first > 0 ? known : Rows(),
                                             x.columns,
                                             unit_diagonal},
                                            dtype);
  });
}

void SolveComplex(const Job& job, const TriangularSolve& kind) {
  using Number = std::complex<double>;
  const View& out = job.step.outputs[0];
  ForEachMatrix(job, out, Cost(job.step, kind), [&](const Workers& workers, int64_t place) {
    const Tile x = MatrixOf(job, out, place);
    job.kernels.copy(sizeof(Number))(MatrixOf(job, job.step.inputs[1], place), x);
    Solve(workers, Strided<Number>::Of(MatrixOf(job, job.step.inputs[0], place)),
          {kind.upper, kind.unit_diagonal}, Strided<Number>::Of(x));
    return ResultBlock();
  });
}

}  // namespace
}  // namespace matmul

int64_t Cost(const Step& step, const TriangularSolve& /*kind*/) { return Cost(step, Matmul()); }

void Run(const Job& job, const TriangularSolve& kind) {
  using namespace matmul;
  const View& out = job.step.outputs[0];
  if (out.dtype == DType::kComplex128) return SolveComplex(job, kind);
  const View& sides = job.step.inputs[1];
  const Tile first = MatrixOf(job, out);
  const int64_t threads = ThreadsFor(job.threads, Cost(job.step, kind));
  const Grid grid(out.shape.Count() / first.Count(), {1, first.columns}, {1, kSolveColumns},
                  threads);
  ShareTasks(job.threads, threads, grid.tasks(), [&](Arena& arena) {
    return [&, reader = Reader(job.kernels, sides.dtype, out.dtype, arena),
            buffer = arena.Take(kSolveRows * kSolveColumns * sizeof(double))](int64_t task) {
      const Grid::Cell cell = grid[task];
      const Tile a = MatrixOf(job, job.step.inputs[0], cell.matrix);
      const Tile x = ColumnsOf(MatrixOf(job, out, cell.matrix), cell.columns);
      reader.Pack(ColumnsOf(MatrixOf(job, sides, cell.matrix), cell.columns),
                  {x.data, x.row_stride});
      SolveLower(job, kind.unit_diagonal,
                 kind.upper ? Turned(UpsideDown(Turned(UpsideDown(a)))) : a,
                 kind.upper ? UpsideDown(x) : x, buffer);
    };
  });
}

}  // namespace foothill::cpu
