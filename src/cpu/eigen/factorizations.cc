#include "cpu/eigen/factorizations.h"

// The specialisations must precede their first use.
#include "cpu/eigen/routing.h"
// Eigen's modules.
#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <Eigen/QR>
#include <Eigen/SVD>
#include <cmath>
#include <numeric>
#include <vector>

namespace foothill::cpu::eigen {
namespace {

template <class T>
using ByColumns = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic>;

template <class Matrix>
Tile TileOf(const Matrix& matrix) {
  return StridedOf(matrix).AsTile();
}

template <class T>
Tile TileOfRow(const T* numbers, Index count) {
  return Wrap(numbers, 1, count, count, Eigen::RowMajor).AsTile();
}

template <class Matrix>
void ReadInto(const Problem& problem, Matrix& matrix) {
  current_workers = &problem.workers;
  if (matrix.size() > 0) problem.read(TileOf(matrix));
}

template <class T>
ByColumns<T> Start(const Problem& problem) {
  ByColumns<T> matrix(problem.rows, problem.columns);
  ReadInto(problem, matrix);
  return matrix;
}

// Stored by rows, because it exchanges them. Eigen's class PartialPivLU would also take a norm.
template <class T>
struct Lu {
  using ByRows = Eigen::Matrix<T, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  // Rows that lie a power of two apart would evict each other from the cache.
  explicit Lu(const Problem& problem)
      : order(problem.rows),
        storage(order, order % 64 == 0 ? order + 8 : order),
        factors(storage.leftCols(order)),
        exchanges(order) {
    ReadInto(problem, factors);
    Eigen::internal::partial_lu_inplace(factors, exchanges, exchange_count);
  }

  Index order;
  ByRows storage;
  typename ByRows::ColsBlockXpr factors;
  Eigen::Transpositions<Eigen::Dynamic> exchanges;  // for each row in turn, its partner
  int exchange_count = 0;
};

// The greatest magnitude among the numbers' parts, or NaN if one is.
template <class T>
double LargestPart(const T* numbers, Index count) {
  const Eigen::Map<const Eigen::ArrayXd> parts(reinterpret_cast<const double*>(numbers),
                                               matmul::kIsComplex<T> ? 2 * count : count);
  return count == 0 ? 0 : parts.abs().template maxCoeff<Eigen::PropagateNaN>();
}

// A power of two. Divided by it, the numbers have squares that neither overflow nor all underflow.
template <class T>
double ScaleOf(const T* numbers, Index count) {
  const double largest = LargestPart(numbers, count);
  const bool is_extreme = std::isfinite(largest) && (largest > 0x1p100 || largest < 0x1p-100);
  return is_extreme && largest != 0 ? std::ldexp(1.0, std::ilogb(largest)) : 1;
}

template <class T>
void DivideBy(double scale, T* numbers, Index count) {
  if (scale == 1) return;
  for (Index i = 0; i < count; ++i) numbers[i] /= scale;
}

template <class T>
struct Singular {
  Eigen::VectorXd values;
  ByColumns<T> u, v;
};

// With so many columns in u and v: none, as many as there are values, or all.
Singular<double> Decompose(const ByColumns<double>& a, Index in_u, Index in_v) {
  const bool is_full = in_u == a.rows() && in_v == a.cols();
  const int options = in_u == 0 ? 0
                      : is_full ? Eigen::ComputeFullU | Eigen::ComputeFullV
                                : Eigen::ComputeThinU | Eigen::ComputeThinV;
  // Eigen prefers the options as template arguments, with which it would be compiled three times.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const Eigen::BDCSVD<ByColumns<double>> svd(a, options);
#pragma GCC diagnostic pop
  if (in_u == 0) return {svd.singularValues(), {}, {}};
  return {svd.singularValues(), svd.matrixU(), svd.matrixV()};
}

// Reflections make the matrix real and bidiagonal, so the rest need not be compiled twice.
template <class T>
Singular<T> Decompose(const ByColumns<T>& a, Index in_u, Index in_v) {
  if (a.rows() < a.cols()) {
    Singular<T> svd = Decompose<T>(a.adjoint(), in_v, in_u);
    svd.u.swap(svd.v);
    return svd;
  }
  const Index size = a.cols();
  Eigen::internal::UpperBidiagonalization<ByColumns<T>> reduced(a);
  const ByColumns<double> bidiagonal = reduced.bidiagonal().toDenseMatrix();
  const Singular<double> real = Decompose(bidiagonal, in_v, in_v);
  Singular<T> svd = {real.values, {}, {}};
  if (in_v == 0) return svd;
  svd.u.setIdentity(a.rows(), in_u);
  svd.v.resize(size, size);
  for (Index j = 0; j < size; ++j) {
    std::copy_n(&real.u(0, j), size, &svd.u(0, j));
    std::copy_n(&real.v(0, j), size, &svd.v(0, j));
  }
  reduced.householderU().applyThisOnTheLeft(svd.u);
  reduced.householderV().applyThisOnTheLeft(svd.v);
  return svd;
}

}  // namespace

template <class T>
Obstacle Factorizations<T>::Inverse(const Problem& problem) {
  const Lu<T> lu(problem);
  const Strided<T> factors = StridedOf(lu.factors);
  std::vector<T> room(lu.storage.size());
  const Strided<T> sides =
      Wrap(room.data(), lu.order, lu.order, lu.storage.cols(), Eigen::RowMajor);
  std::vector<Index> sources(lu.order);
  std::iota(sources.begin(), sources.end(), 0);
  for (Index i = 0; i < lu.order; ++i) {
    if (factors(i, i) == T{0}) return 0;
    std::swap(sources[i], sources[lu.exchanges[i]]);
    sides(i, sources[i]) = 1;
  }
  Solve(problem.workers, factors, {.unit_diagonal = true}, sides);
  Solve(problem.workers, factors, {.upper = true}, sides);
  problem.write(0, sides.AsTile());
  return {};
}

template <class T>
Obstacle Factorizations<T>::Slogdet(const Problem& problem) {
  const Lu<T> lu(problem);
  const Strided<T> a = StridedOf(lu.factors);
  T sign = lu.exchange_count % 2 == 0 ? 1 : -1;
  double logarithm = 0;
  for (Index i = 0; i < lu.order; ++i) {
    const double size = std::abs(a(i, i));
    logarithm += std::log(size);
    if constexpr (matmul::kIsComplex<T>) {
      sign = size == 0 || sign == T{0} ? 0 : sign * (a(i, i) / size);
    } else {
      sign = size > 0 && sign != 0 ? sign * std::copysign(1, a(i, i)) : 0;
    }
  }
  problem.write(0, TileOfRow(&sign, 1));
  problem.write(1, TileOfRow(&logarithm, 1));
  return {};
}

template <class T>
Obstacle Factorizations<T>::Cholesky(const Problem& problem) {
  auto a = Start<T>(problem);
  const Eigen::VectorXd diagonal = a.diagonal().real();
  // The class LLT would not tell where it stopped. Neither stops at NaN.
  const Index stop = Eigen::internal::llt_inplace<T, Eigen::Lower>::blocked(a);
  for (Index k = 0; k < a.rows(); ++k) {
    if (k == stop) return std::min(diagonal[k] - a.row(k).head(k).squaredNorm(), 0.0);
    if (std::isnan(std::real(a(k, k)))) return std::real(a(k, k));
    std::fill_n(&a(0, k), k, T{0});
  }
  problem.write(0, TileOf(a));
  return {};
}

// Scaling a column of the input scales that of R, and leaves Q as it is.
template <class T>
Obstacle Factorizations<T>::Qr(const Problem& problem) {
  auto a = Start<T>(problem);
  const Index rows = a.rows();
  ByColumns<T> q = ByColumns<T>::Identity(rows, problem.left_vectors);
  if (a.size() > 0) {
    std::vector<double> scales(a.cols());
    for (Index j = 0; j < a.cols(); ++j) {
      scales[j] = ScaleOf(&a(0, j), rows);
      DivideBy(scales[j], &a(0, j), rows);
    }
    const Eigen::HouseholderQR<ByColumns<T>> qr(a);
    if (q.size() > 0) qr.householderQ().applyThisOnTheLeft(q, q.cols() == rows);
    ByColumns<T>& r = a;
    r.setZero(std::max(std::min(rows, a.cols()), q.cols()), a.cols());
    for (Index j = 0; j < r.cols(); ++j) {
      for (Index i = 0; i < std::min(j + 1, rows); ++i) r(i, j) = qr.matrixQR()(i, j) * scales[j];
    }
    problem.write(0, TileOf(r));
  }
  problem.write(1, TileOf(q));
  return {};
}

template <class T>
Obstacle Factorizations<T>::Svd(const Problem& problem) {
  auto a = Start<T>(problem);
  const double largest = LargestPart(a.data(), a.size());
  if (!std::isfinite(largest)) return largest;
  const double scale = ScaleOf(a.data(), a.size());
  DivideBy(scale, a.data(), a.size());

  Singular<T> svd;
  if (a.size() == 0) {
    svd.u.setIdentity(a.rows(), problem.left_vectors);
    svd.v.setIdentity(a.cols(), problem.right_vectors);
  } else {
    svd = Decompose(a, problem.left_vectors, problem.right_vectors);
  }
  svd.values *= scale;
  problem.write(0, TileOfRow(svd.values.data(), svd.values.size()));
  problem.write(1, TileOf(svd.u));
  problem.write(2, TileOf(svd.v));
  return {};
}

template struct Factorizations<double>;
template struct Factorizations<std::complex<double>>;

}  // namespace foothill::cpu::eigen
