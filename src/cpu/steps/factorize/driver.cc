// Each matrix is converted to double or complex double, factored by Eigen, and converted back.

#include <array>
#include <vector>

#include "cpu/drivers.h"
#include "cpu/eigen/factorizations.h"
#include "cpu/steps/matmul/each_matrix.h"
#include "cpu/steps/matmul/tasks.h"
#include "plan/complex.h"

namespace foothill::cpu {
namespace matmul {
namespace {

// Moves a matrix between a tensor and a tile of dense lines, whose parts are doubles.
void MoveMatrix(const Kernels& kernels, DType dtype, Tile stored, Tile dense, bool reads) {
  const CopyKernel copy = kernels.copy(SizeOf(dtype));
  const DType part = PartTypeOf(dtype);
  if (part == DType::kDouble) return reads ? copy(stored, dense) : copy(dense, stored);
  if (dense.row_stride < dense.column_stride) {
    stored = Turned(stored);
    dense = Turned(dense);
  }
  const ConvertKernel convert =
      reads ? kernels.convert(part, DType::kDouble) : kernels.convert(DType::kDouble, part);
  const int64_t size = SizeOf(dtype);
  const int64_t parts = size / SizeOf(part);
  constexpr int64_t kPieceBytes = int64_t{64} << 10;
  alignas(double) std::array<std::byte, kPieceBytes> buffer;
  const int64_t width = std::min(stored.columns, kPieceBytes / size);
  ForEachBlock(stored.rows, kPieceBytes / size / width, [&](Range rows) {
    ForEachBlock(stored.columns, width, [&](Range columns) {
      const Tile piece = {buffer.data(), rows.count, columns.count, columns.count * size, size};
      if (reads) copy(Part(stored, rows, columns), piece);
      const Tile doubles = Part(dense, rows, columns);
      const int64_t runs =
          doubles.row_stride == columns.count * doubles.column_stride ? 1 : rows.count;
      for (int64_t run = 0; run < runs; ++run) {
        std::byte* const narrow = piece.data + run * piece.row_stride;
        std::byte* const wide = doubles.data + run * doubles.row_stride;
        convert(reads ? narrow : wide, reads ? wide : narrow, piece.Count() / runs * parts);
      }
      if (!reads) copy(piece, Part(stored, rows, columns));
    });
  });
}

template <class T>
eigen::Obstacle Factor(Factorize::Result result, const eigen::Problem& problem) {
  using Routines = eigen::Factorizations<T>;
  constexpr std::array kRoutines = {Routines::Inverse, Routines::Slogdet, Routines::Cholesky,
                                    Routines::Qr, Routines::Svd};
  return kRoutines[static_cast<int>(result)](problem);
}

ResultBlock FailureOf(Factorize::Result result, const View& input, double obstacle) {
  if (result == Factorize::Result::kSvd) {
    return {.argument = input.name, .real = obstacle, .expected = "finite numbers"};
  }
  return {.argument = "a pivot in the factorisation of self",
          .real = obstacle,
          .expected = result == Factorize::Result::kInverse
                          ? "another number, since a singular matrix has no inverse"
                          : "a positive number, since the matrix must be positive-definite"};
}

}  // namespace
}  // namespace matmul

int64_t Cost(const Step& step, const Factorize& kind) {
  const Shape& shape = step.inputs[0].shape;
  const int64_t rows = shape[shape.rank - 2];
  const int64_t columns = shape[shape.rank - 1];
  // In products of the same size, which run much closer to the processor's peak.
  const int64_t products = kind.result == Factorize::Result::kSvd ? 64 : 8;
  const int64_t cost =
      matmul::CostOf(matmul::MatrixCount(step.inputs[0]), rows, std::min(rows, columns), columns);
  return std::max(std::min(cost, int64_t{1} << 50) * products, step.outputs.back().shape.Count());
}

void Run(const Job& job, const Factorize& kind) {
  using namespace matmul;
  const View& input = job.step.inputs[0];
  const std::vector<View>& outputs = job.step.outputs;
  const auto columns_of = [&](size_t output) {
    const bool is_wanted = output < outputs.size() && !outputs[output].Empty();
    return is_wanted ? outputs[output].shape[input.shape.rank - 1] : 0;
  };
  ForEachMatrix(job, input, Cost(job.step, kind), [&](const Workers& workers, int64_t place) {
    const Tile matrix = MatrixOf(job, input, place);
    const auto read = [&](const Tile& to) {
      MoveMatrix(job.kernels, input.dtype, matrix, to, true);
    };
    const auto write = [&](int output, const Tile& from) {
      const View& view = outputs[output];
      if (view.Empty()) return;
      MoveMatrix(job.kernels, view.dtype, MatrixOf(job, view, place), from, false);
    };
    const eigen::Problem problem = {workers,         matrix.rows,      matrix.columns,
                                    std::cref(read), std::cref(write), columns_of(1),
                                    columns_of(2)};
    const eigen::Obstacle obstacle = IsComplex(input)
                                         ? Factor<std::complex<double>>(kind.result, problem)
                                         : Factor<double>(kind.result, problem);
    return obstacle ? FailureOf(kind.result, input, *obstacle) : ResultBlock();
  });
}

}  // namespace foothill::cpu
