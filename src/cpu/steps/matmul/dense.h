#pragma once

#include <complex>
#include <cstdint>
#include <type_traits>

#include "base/dtype.h"
#include "cpu/tile.h"

// Products and triangular solves of single matrices, for steps that need many of them in turn. No
// result depends on the number of threads.
namespace foothill::cpu {
struct Kernels;
class ThreadPool;
}  // namespace foothill::cpu

namespace foothill::cpu::matmul {

// The functions below use the threads' scratch.
struct Workers {
  const Kernels& kernels;
  const ThreadPool& threads;
};

// c = a b, or c += a b. a and c are FLOAT or DOUBLE, as `dtype` says.
void Multiply(const Workers& workers, DType dtype, const Tile& a, DType dtype_of_b, const Tile& b,
              Rows c, bool adds);

template <class T>
inline constexpr bool kIsComplex = !std::is_floating_point_v<T>;

// A matrix whose strides count elements.
template <class T>
struct Strided {
  static constexpr int64_t kSize = sizeof(T);

  static Strided Of(const Tile& tile) {
    return {reinterpret_cast<T*>(tile.data), tile.rows, tile.columns, tile.row_stride / kSize,
            tile.column_stride / kSize};
  }
  Tile AsTile() const {
    return {reinterpret_cast<std::byte*>(data), rows, columns, row_stride * kSize,
            column_stride * kSize};
  }

  // The element as it is stored.
  T& operator()(int64_t row, int64_t column) const {
    return data[row * row_stride + column * column_stride];
  }
  Strided Block(int64_t row, int64_t column, int64_t height, int64_t width) const {
    return {&(*this)(row, column), height, width, row_stride, column_stride, conjugated};
  }
  Strided Turned() const { return {data, columns, rows, column_stride, row_stride, conjugated}; }
  bool HasDenseRows() const { return column_stride == 1 || columns == 1; }

  T* data = nullptr;
  int64_t rows = 0;
  int64_t columns = 0;
  int64_t row_stride = 0;
  int64_t column_stride = 0;
  bool conjugated = false;  // whether an input stands for the conjugates of its elements
};

// The part of a matrix that counts.
struct Triangular {
  bool upper = false;
  bool unit_diagonal = false;
};

// T is double or std::complex<double>. These allocate memory for copies of their operands.

// c += alpha a b
template <class T>
void AddProduct(const Workers& workers, T alpha, Strided<T> a, Strided<T> b, Strided<T> c);

// Replaces x by the y for which a y = x.
template <class T>
void Solve(const Workers& workers, Strided<T> a, Triangular part, Strided<T> x);

}  // namespace foothill::cpu::matmul
