#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "cpu/steps/matmul/dense.h"
#include "cpu/tile.h"

// The factorisations of one matrix, from Eigen. They allocate their working memory.
namespace foothill::cpu::eigen {

// One matrix of a Factorize step. The tiles hold the type that is computed in, or else its parts if
// the output is real. They have dense rows or dense columns.
struct Problem {
  const matmul::Workers& workers;
  int64_t rows = 0;
  int64_t columns = 0;
  std::function<void(const Tile& to)> read;
  std::function<void(int output, const Tile& from)> write;
  // The number of columns of each orthonormal factor, which is 0 if it is not wanted.
  int64_t left_vectors = 0;
  int64_t right_vectors = 0;
};

// The number because of which a matrix has no result.
using Obstacle = std::optional<double>;

// T is double or std::complex<double>.
template <class T>
struct Factorizations {
  static Obstacle Inverse(const Problem& problem);  // fails with a pivot of 0
  static Obstacle Slogdet(const Problem& problem);
  static Obstacle Cholesky(const Problem& problem);  // fails with a pivot that is not positive
  static Obstacle Qr(const Problem& problem);
  static Obstacle Svd(const Problem& problem);  // fails with an infinity or NaN
};

}  // namespace foothill::cpu::eigen
