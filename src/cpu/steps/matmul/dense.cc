// A complex product is a real one with two rows for each row of the left factor, in which a dense
// line of the right factor counts as a real line of twice the length. A solve halves its triangle
// until it is small, so that products do most of the work.

#include "cpu/steps/matmul/dense.h"

#include <memory>
#include <optional>
#include <tuple>

#include "cpu/steps/matmul/multiplier.h"
#include "cpu/steps/triangular_solve/kernels.h"

namespace foothill::cpu::matmul {
namespace {

using ComplexDouble = std::complex<double>;

template <class T>
constexpr DType kPartType = std::is_same_v<T, float> ? DType::kFloat : DType::kDouble;

// A matrix with dense rows, whose elements are not initialised.
template <class T>
struct OwnedMatrix {
  OwnedMatrix(int64_t rows, int64_t columns)
      : bytes(std::make_unique_for_overwrite<std::byte[]>(rows * columns * sizeof(T))),
        matrix{reinterpret_cast<T*>(bytes.get()), rows, columns, columns, 1} {}

  std::unique_ptr<std::byte[]> bytes;
  Strided<T> matrix;
};

template <class T>
void CopyMatrix(const Workers& workers, const Strided<T>& from, const Strided<T>& to) {
  workers.kernels.copy(sizeof(T))(from.AsTile(), to.AsTile());
}

// The operator of std::complex also recovers infinities, which keeps it out of vectors.
ComplexDouble PlainProduct(ComplexDouble a, ComplexDouble b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

template <class T>
T PlainProduct(T a, T b) {
  return a * b;
}

template <class T>
T Conjugate(T value, bool conjugates) {
  if constexpr (kIsComplex<T>) return {value.real(), conjugates ? -value.imag() : value.imag()};
  return value;
}

template <class T>
T ElementOf(const Strided<T>& matrix, int64_t row, int64_t column) {
  return Conjugate(matrix(row, column), matrix.conjugated);
}

// to += factor * row `row` of `from`.
template <class T>
void AddMultiple(T factor, const Strided<T> from, int64_t row, T* to) {
  const T* const line = &from(row, 0);
  if constexpr (!kIsComplex<T>) {
    if (from.column_stride == 1) {
#pragma omp simd
      for (int64_t i = 0; i < from.columns; ++i) to[i] += factor * line[i];
      return;
    }
  }
  for (int64_t i = 0; i < from.columns; ++i) {
    to[i] += PlainProduct(factor, Conjugate(line[i * from.column_stride], from.conjugated));
  }
}

// Where the kernels would take longer to start, or have too few terms to gain.
template <class T>
void AddSmallProduct(T alpha, const Strided<T> a, const Strided<T> b, const Strided<T> c) {
  for (int64_t row = 0; row < c.rows; ++row) {
    if (a.columns == 1 && c.HasDenseRows()) {
      AddMultiple(PlainProduct(alpha, ElementOf(a, row, 0)), b, 0, &c(row, 0));
      continue;
    }
    for (int64_t column = 0; column < c.columns; ++column) {
      T sum = 0;
      for (int64_t k = 0; k < a.columns; ++k) {
        sum += PlainProduct(ElementOf(a, row, k), ElementOf(b, k, column));
      }
      c(row, column) += PlainProduct(alpha, sum);
    }
  }
}

template <class T>
void AddLargeProduct(const Workers& workers, T alpha, Strided<T> a, Strided<T> b,
                     const Strided<T>& c) {
  std::optional<OwnedMatrix<T>> scaled, dense;
  if (alpha != 1) {
    Strided<T>& smaller = a.rows <= b.columns ? a : b;
    const bool turns = !smaller.HasDenseRows();
    const Strided<T> from = turns ? smaller.Turned() : smaller;
    const Strided<T> to = scaled.emplace(from.rows, from.columns).matrix;
    CopyMatrix(workers, from, to);
#pragma omp simd
    for (int64_t i = 0; i < to.rows * to.columns; ++i) to.data[i] *= alpha;
    smaller = turns ? to.Turned() : to;
  }
  if (!c.HasDenseRows()) CopyMatrix(workers, c, dense.emplace(c.rows, c.columns).matrix);
  const Tile sums = (dense ? dense->matrix : c).AsTile();
  Multiply(workers, kPartType<T>, a.AsTile(), kPartType<T>, b.AsTile(),
           {sums.data, sums.row_stride}, true);
  if (dense) CopyMatrix(workers, dense->matrix, c);
}

// With dense rows in b, the two rows give b times the real and the imaginary parts of a. With dense
// columns, they give the two parts of the result.
void AddLargeProduct(const Workers& workers, ComplexDouble alpha, Strided<ComplexDouble> a,
                     Strided<ComplexDouble> b, Strided<ComplexDouble> c) {
  std::optional<OwnedMatrix<ComplexDouble>> dense;
  if (b.column_stride != 1 && b.row_stride != 1) {
    CopyMatrix(workers, b, dense.emplace(b.rows, b.columns).matrix);
    dense->matrix.conjugated = b.conjugated;
    b = dense->matrix;
  }
  const bool by_rows = b.column_stride == 1;
  auto* const parts = reinterpret_cast<double*>(b.data);
  const Strided<double> right =
      by_rows ? Strided<double>{parts, b.rows, 2 * b.columns, 2 * b.row_stride, 1}
              : Strided<double>{parts, 2 * b.rows, b.columns, 1, 2 * b.column_stride};
  constexpr int64_t kBand = 96;
  const OwnedMatrix<double> left(2 * std::min(kBand, c.rows), right.rows);
  const OwnedMatrix<double> sums(left.matrix.rows, right.columns);
  ForEachBlock(c.rows, kBand, [&](Range band) {
    for (int64_t row = 0; row < band.count; ++row) {
      double* const upper = &left.matrix(2 * row, 0);
      double* const lower = &left.matrix(2 * row + 1, 0);
      for (int64_t k = 0; k < a.columns; ++k) {
        const ComplexDouble z =
            Conjugate(PlainProduct(alpha, ElementOf(a, band.first + row, k)), b.conjugated);
        upper[by_rows ? k : 2 * k] = z.real();
        lower[by_rows ? k : 2 * k] = z.imag();
        if (by_rows) continue;
        upper[2 * k + 1] = -z.imag();
        lower[2 * k + 1] = z.real();
      }
    }
    const Tile product = sums.matrix.AsTile();
    Multiply(workers, DType::kDouble, RowsOf(left.matrix.AsTile(), {0, 2 * band.count}),
             DType::kDouble, right.AsTile(), {product.data, product.row_stride}, false);
    for (int64_t row = 0; row < band.count; ++row) {
      const double* const upper = &sums.matrix(2 * row, 0);
      const double* const lower = &sums.matrix(2 * row + 1, 0);
      for (int64_t j = 0; j < c.columns; ++j) {
        const ComplexDouble sum = by_rows ? ComplexDouble(upper[2 * j] - lower[2 * j + 1],
                                                          upper[2 * j + 1] + lower[2 * j])
                                          : ComplexDouble(upper[j], lower[j]);
        c(band.first + row, j) += Conjugate(sum, b.conjugated);
      }
    }
  });
}

void SubstituteComplex(const Strided<ComplexDouble>& a, bool unit_diagonal,
                       const Strided<ComplexDouble>& x) {
  for (int64_t row = 0; row < a.rows; ++row) {
    ComplexDouble* const line = &x(row, 0);
    for (int64_t k = 0; k < row; ++k) AddMultiple(-ElementOf(a, row, k), x, k, line);
    if (unit_diagonal) continue;
    const ComplexDouble reciprocal = 1.0 / ElementOf(a, row, row);
    for (int64_t i = 0; i < x.columns; ++i) line[i] = PlainProduct(line[i], reciprocal);
  }
}

// For a small triangle. An upper one is a lower one with rows and columns reversed.
template <class T>
void SubstituteRows(const Workers& workers, Strided<T> a, Triangular part, Strided<T> x) {
  if (part.upper) {
    const int64_t last = a.rows - 1;
    a = {&a(last, last), a.rows, a.rows, -a.row_stride, -a.column_stride, a.conjugated};
    x = {&x(last, 0), x.rows, x.columns, -x.row_stride, 1};
  }
  if constexpr (kIsComplex<T>) {
    SubstituteComplex(a, part.unit_diagonal, x);
  } else {
    const Tile sides = x.AsTile();
    workers.kernels.triangular_solve.substitute(
        {a.AsTile(), {sides.data, sides.row_stride}, {}, x.columns, part.unit_diagonal},
        kPartType<T>);
  }
}

}  // namespace

void Multiply(const Workers& workers, DType dtype, const Tile& a, DType dtype_of_b, const Tile& b,
              Rows c, bool adds) {
  if (a.rows == 0 || b.columns == 0) return;
  const FactorTypes types = {dtype, dtype_of_b, dtype};
  const Method method = ChooseMethod(workers.kernels, types, a.rows, b);
  const int64_t threads = ThreadsFor(workers.threads, CostOf(1, a.rows, a.columns, b.columns));
  const Grid grid(1, {a.rows, b.columns}, LargestBlock(method, dtype), threads);
  ShareTasks(workers.threads, threads, grid.tasks(), [&](Arena& arena) {
    return [&, multiplier = Multiplier(workers.kernels, types, method, arena)](int64_t task) {
      const Grid::Cell cell = grid[task];
      multiplier.Multiply(RowsOf(a, cell.rows), ColumnsOf(b, cell.columns),
                          From(c, cell.rows.first, cell.columns.first * SizeOf(dtype)), adds);
    };
  });
}

template <class T>
void AddProduct(const Workers& workers, T alpha, Strided<T> a, Strided<T> b, Strided<T> c) {
  if (c.rows == 0 || c.columns == 0 || a.columns == 0) return;
  // A single row or column becomes a row, and any other result gets dense rows.
  if (c.rows > 1 && (c.columns == 1 || c.column_stride != 1)) {
    std::tie(a, b, c) = std::tuple(b.Turned(), a.Turned(), c.Turned());
  }
  constexpr int64_t kFewProducts = 256;
  if (a.columns == 1 || c.rows * c.columns <= kFewProducts / a.columns) {
    return AddSmallProduct(alpha, a, b, c);
  }
  AddLargeProduct(workers, alpha, a, b, c);
}

template <class T>
void Solve(const Workers& workers, Strided<T> a, Triangular part, Strided<T> x) {
  constexpr int64_t kSmall = kIsComplex<T> ? 6 : 24;
  if (x.rows == 0 || x.columns == 0) return;
  if (!x.HasDenseRows()) {
    const OwnedMatrix<T> dense(x.rows, x.columns);
    CopyMatrix(workers, x, dense.matrix);
    Solve(workers, a, part, dense.matrix);
    return CopyMatrix(workers, dense.matrix, x);
  }
  if (a.rows <= kSmall) return SubstituteRows(workers, a, part, x);

  const int64_t half = RoundUp(a.rows / 2, 6);
  Range first = {0, half};
  Range second = {half, a.rows - half};
  if (part.upper) std::swap(first, second);
  const auto block = [&](Range rows, Range columns) {
    return a.Block(rows.first, columns.first, rows.count, columns.count);
  };
  const auto sides = [&](Range rows) { return x.Block(rows.first, 0, rows.count, x.columns); };
  Solve(workers, block(first, first), part, sides(first));
  AddProduct(workers, T{-1}, block(second, first), sides(first), sides(second));
  Solve(workers, block(second, second), part, sides(second));
}

template void AddProduct(const Workers&, double, Strided<double>, Strided<double>, Strided<double>);
template void AddProduct(const Workers&, ComplexDouble, Strided<ComplexDouble>,
                         Strided<ComplexDouble>, Strided<ComplexDouble>);
template void Solve(const Workers&, Strided<double>, Triangular, Strided<double>);
template void Solve(const Workers&, Strided<ComplexDouble>, Triangular, Strided<ComplexDouble>);

}  // namespace foothill::cpu::matmul
