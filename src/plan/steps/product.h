#pragma once

#include <array>
#include <cstdint>

#include "base/dtype.h"
#include "plan/steps/kinds.h"

// Steps that sum products. An optional input that is absent is an empty view.
namespace foothill {

// Multiplies matrices: (..., M, K) by (..., K, N) into (..., M, N), all with the same leading axes.
struct Matmul {
  static constexpr Traits kTraits = {.in_place = false};

  DType compute_type = DType::kFloat;  // or DOUBLE, or INT64, which wraps around
};

// y = x ((weight + offset) scale) + bias, in FLOAT. The inputs are x (M, K), weight (K, N), scale
// and the optional offset, which have a row for each group of the weight's rows, and the optional
// bias (M, N).
struct QuantizedMatmul {
  static constexpr Traits kTraits = {.in_place = false};

  int64_t group = 1;
  // An INT8 weight is a view like any other. An INT4 weight is a UINT8 view of the bytes that hold
  // it, and these count nibbles from the low one of that view's first element.
  int64_t first_nibble = 0;
  std::array<int64_t, 2> nibble_strides{};
};

// softmax(scale q k' + bias) v, in FLOAT, and zeros for a query whose scores are all -Inf. With B
// batches and H heads of keys, each of which serves G heads of queries, the inputs are
// q (B, H, G, Q, D), k (B, H, K, D), v (B, H, K, E) and the optional bias (B, H, G, Q, K). The
// output is (B, H, G, Q, E). A key whose bias is -Inf takes no part, whatever it and its value
// hold.
struct Attention {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kMaxWidth = 1024;  // of D and E

  float scale = 1;
};

// Correlates x (N, G, I, ...) with the weight (G, O, I, ...) in each of G groups and adds the
// optional bias (G, O), into (N, G, O, ...). There are three spatial axes. Along each, tap t joins
// output o with input o stride + t dilation - padding; if transposed, the two change places.
// The padding of a plain one is zeros, which are multiplied. A transposed one has no such terms.
struct Convolution {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int kAxes = 3;

  DType compute_type = DType::kFloat;  // as for Matmul
  bool transposed = false;
  std::array<int32_t, kAxes> stride = {1, 1, 1};
  std::array<int32_t, kAxes> padding = {0, 0, 0};
  std::array<int32_t, kAxes> dilation = {1, 1, 1};
};

// Solves a x = b for the inputs a (..., N, N), of which it uses one triangle, and b (..., N, K).
// a and x are both FLOAT or both DOUBLE, and the rows of x are dense.
struct TriangularSolve {
  static constexpr Traits kTraits = {.in_place = false};

  bool upper = false;
  bool unit_diagonal = false;
};

inline constexpr Kinds<Matmul, QuantizedMatmul, Attention, Convolution, TriangularSolve>
    kProductKinds;

}  // namespace foothill
