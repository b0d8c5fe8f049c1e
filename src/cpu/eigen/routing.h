#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <vector>

#include "cpu/steps/matmul/dense.h"

// Hands Eigen's products and triangular solves to our own kernels, by specialising its internal
// templates as its bindings to BLAS do. Eigen's kernels would know only the baseline instruction
// set and one thread, and would more than double the time to compile.
namespace foothill::cpu::eigen {

using Eigen::Index;
using matmul::Strided;

// Set by whoever calls Eigen.
inline thread_local const matmul::Workers* current_workers = nullptr;

template <class T>
Strided<T> Wrap(const T* data, Index rows, Index columns, Index pitch, int order,
                bool conjugated = false) {
  T* const elements = const_cast<T*>(data);
  return order == Eigen::RowMajor ? Strided<T>{elements, rows, columns, pitch, 1, conjugated}
                                  : Strided<T>{elements, rows, columns, 1, pitch, conjugated};
}

// c += alpha a b, where only a triangle or trapezoid of a counts.
template <class T>
void AddTriangleProduct(T alpha, const Strided<T>& a, matmul::Triangular part, const Strided<T>& b,
                        const Strided<T>& c) {
  const Index size = std::min(a.rows, a.columns);
  if (size == 0 || c.columns == 0) return;
  std::vector<T> room(size * size);
  const Strided<T> square = Wrap(room.data(), size, size, size, Eigen::RowMajor, a.conjugated);
  for (Index row = 0; row < size; ++row) {
    for (Index k = part.upper ? row : 0; k < (part.upper ? size : row + 1); ++k) {
      square(row, k) = k == row && part.unit_diagonal ? 1 : a(row, k);
    }
  }
  const auto add = [&](const Strided<T>& block, Index row, Index column) {
    AddProduct(*current_workers, alpha, block, b.Block(column, 0, block.columns, b.columns),
               c.Block(row, 0, block.rows, c.columns));
  };
  add(square, 0, 0);
  if (part.upper && a.columns > size) add(a.Block(0, size, size, a.columns - size), 0, size);
  if (!part.upper && a.rows > size) add(a.Block(size, 0, a.rows - size, size), size, 0);
}

// c += alpha a b, in the lower triangle of c.
template <class T>
void AddLowerProduct(T alpha, const Strided<T>& a, const Strided<T>& b, const Strided<T>& c) {
  constexpr Index kSmall = 48;
  const Index size = c.rows;
  if (size <= kSmall) {
    std::vector<T> room(size * size);
    const Strided<T> square = Wrap(room.data(), size, size, size, Eigen::ColMajor);
    AddProduct(*current_workers, alpha, a, b, square);
    for (Index column = 0; column < size; ++column) {
      for (Index row = column; row < size; ++row) c(row, column) += square(row, column);
    }
    return;
  }
  const Index half = (size / 2 + kSmall - 1) / kSmall * kSmall;
  const Index rest = size - half;
  const Strided<T> lower = a.Block(half, 0, rest, a.columns);
  const Strided<T> left = b.Block(0, 0, b.rows, half);
  AddLowerProduct(alpha, a.Block(0, 0, half, a.columns), left, c.Block(0, 0, half, half));
  AddProduct(*current_workers, alpha, lower, left, c.Block(half, 0, rest, half));
  AddLowerProduct(alpha, lower, b.Block(0, half, b.rows, rest), c.Block(half, half, rest, rest));
}

template <class Matrix, class T = typename Matrix::Scalar>
Strided<T> StridedOf(const Matrix& x, bool conjugated = false) {
  return {const_cast<T*>(x.data()), x.rows(), x.cols(), x.rowStride(), x.colStride(), conjugated};
}

// An expression as a number times a matrix in memory.
template <class Expression, class Traits = Eigen::internal::blas_traits<Expression>>
struct Factor {
  explicit Factor(const Expression& x)
      : stored(Traits::extract(x)),
        scale(Traits::extractScalarFactor(x)),
        matrix(StridedOf(stored, Traits::NeedToConjugate)) {}

  Eigen::internal::add_const_on_value_type_t<typename Traits::DirectLinearAccessType> stored;
  typename Traits::Scalar scale;
  Strided<typename Traits::Scalar> matrix;
};

constexpr matmul::Triangular PartOf(int mode, bool is_turned) {
  return {((mode & Eigen::Upper) != 0) != is_turned, (mode & Eigen::UnitDiag) != 0};
}

template <class X>
concept TriangularView = requires {
  X::Mode;
};

template <class Left, class Right>
concept OneScalar = std::is_same_v<typename Left::Scalar, typename Right::Scalar>;

// NOLINTBEGIN(readability-identifier-naming): the names are Eigen's

template <class Left, class Right>
struct Product : Eigen::internal::generic_product_impl_base<Left, Right, Product<Left, Right>> {
  template <class Result>
  static void scaleAndAddTo(Result& result, const Left& left, const Right& right,
                            const typename Left::Scalar& alpha) {
    const auto c = StridedOf(result);
    if constexpr (TriangularView<Left>) {
      const Factor a(left.nestedExpression());
      const Factor b(right);
      AddTriangleProduct(alpha * b.scale, a.matrix, PartOf(Left::Mode, false), b.matrix, c);
    } else if constexpr (TriangularView<Right>) {
      const Factor a(left);
      const Factor b(right.nestedExpression());
      AddTriangleProduct(alpha * a.scale, b.matrix.Turned(), PartOf(Right::Mode, true),
                         a.matrix.Turned(), c.Turned());
    } else {
      const Factor a(left);
      const Factor b(right);
      AddProduct(*current_workers, alpha * a.scale * b.scale, a.matrix, b.matrix, c);
    }
  }
};

// Eigen has made the right-hand sides column-major.
template <class T, bool kOnTheLeft, int kMode, bool kConjugated, int kOrder>
struct TriangleSolve {
  static void run(Index size, Index count, const T* triangle, Index triangle_pitch, T* sides,
                  Index /*step*/, Index pitch,
                  Eigen::internal::level3_blocking<T, T>& /*blocking*/) {
    const Strided<T> a = Wrap(triangle, size, size, triangle_pitch, kOrder, kConjugated);
    Solve(*current_workers, kOnTheLeft ? a : a.Turned(), PartOf(kMode, !kOnTheLeft),
          Wrap(sides, size, count, pitch, kOnTheLeft ? Eigen::ColMajor : Eigen::RowMajor));
  }
};

}  // namespace foothill::cpu::eigen

namespace Eigen::internal {

namespace routed = foothill::cpu::eigen;

// The constraint makes each of these more special than Eigen's own.
template <class Left, class Right>
requires routed::OneScalar<Left, Right>
struct generic_product_impl<Left, Right, DenseShape, DenseShape, GemmProduct>
    : routed::Product<Left, Right> {
};
template <class Left, class Right>
requires routed::OneScalar<Left, Right>
struct generic_product_impl<Left, Right, DenseShape, DenseShape, GemvProduct>
    : routed::Product<Left, Right> {
};
template <class Left, class Right>
requires routed::OneScalar<Left, Right>
struct generic_product_impl<Left, Right, DenseShape, DenseShape, OuterProduct>
    : routed::Product<Left, Right> {
};
template <class Left, class Right, int kTag>
requires routed::OneScalar<Left, Right>
struct generic_product_impl<Left, Right, TriangularShape, DenseShape, kTag>
    : routed::Product<Left, Right> {
};
template <class Left, class Right, int kTag>
requires routed::OneScalar<Left, Right>
struct generic_product_impl<Left, Right, DenseShape, TriangularShape, kTag>
    : routed::Product<Left, Right> {
};

template <class T, int kMode, bool kConjugated, int kOrder>
struct triangular_solve_matrix<T, Eigen::Index, OnTheLeft, kMode, kConjugated, kOrder, ColMajor, 1>
    : routed::TriangleSolve<T, true, kMode, kConjugated, kOrder> {};
template <class T, int kMode, bool kConjugated, int kOrder>
struct triangular_solve_matrix<T, Eigen::Index, OnTheRight, kMode, kConjugated, kOrder, ColMajor, 1>
    : routed::TriangleSolve<T, false, kMode, kConjugated, kOrder> {};

template <class T, int kLeftOrder, bool kLeftConjugated, int kRightOrder, bool kRightConjugated>
struct general_matrix_matrix_triangular_product<Eigen::Index, T, kLeftOrder, kLeftConjugated, T,
                                                kRightOrder, kRightConjugated, ColMajor, 1, Lower> {
  static void run(Index size, Index depth, const T* left, Index left_pitch, const T* right,
                  Index right_pitch, T* result, Index /*step*/, Index pitch, const T& alpha,
                  level3_blocking<T, T>& /*blocking*/) {
    routed::AddLowerProduct(
        alpha, routed::Wrap(left, size, depth, left_pitch, kLeftOrder, kLeftConjugated),
        routed::Wrap(right, depth, size, right_pitch, kRightOrder, kRightConjugated),
        routed::Wrap(result, size, size, pitch, ColMajor));
  }
};

// NOLINTEND(readability-identifier-naming)

}  // namespace Eigen::internal
