#pragma once

#include <cstdint>

#include "cpu/kernels.h"

namespace foothill::cpu {
namespace matmul {

// A quantised factor has a multiple of this many rows, and as many or more share a scale.
inline constexpr int64_t kQuantum = 32;

// Element (k, n) of a quantised factor counts data[n pitch + ((first + k) >> shift)] times.
struct Scales {
  const float* data = nullptr;
  int64_t pitch = 0;
  int64_t first = 0;
  int shift = 0;
};

// c = a b, or c += a b. Only b may have another type than the computed one. No size is 0.
struct Multiplication {
  Tile a;
  Tile b;
  Rows c;
  bool adds = false;
  int64_t panel_stride = 0;  // unless 0, b is cut into panels that lie this many bytes apart
  Scales scales = {};
};

// The kernels that read one dtype. DOUBLE and INT64 are computed as they are, and the rest in
// FLOAT. INT8 and INT4 come with scales, and have only the kernels for dense columns.
struct FactorKernels {
  // Convert a tile with dense rows, and one with dense columns.
  void (*pack_rows)(const Tile& from, Rows to);
  void (*pack_columns)(const Tile& from, const Scales& scales, Rows to);
  // b has dense rows. Each element's products are added up in order.
  void (*sweep)(const Multiplication& work);
  // a has dense rows and b dense columns.
  void (*dots)(const Multiplication& work);
};

// Row by row, x = (x - known - a x) / diagonal, using what lies below the diagonal of a.
struct Substitution {
  Tile a;
  Rows x;
  Rows known;  // zeros if null
  int64_t columns = 0;
  bool unit_diagonal = false;
};

// Correlates lines of FLOAT in which each position has kChannels elements, channel by channel:
// to[i] = from[i] + the sum over t of weights[t] x[i step + t reach].
struct Filtering {
  static constexpr int64_t kChannels = 32;

  int64_t count = 0;
  int64_t taps = 0;
  int64_t step = 0;
  int64_t reach = 0;
  const float* x = nullptr;
  const float* weights = nullptr;
  const float* from = nullptr;  // `to`, or else one position that stands for all
  float* to = nullptr;
};

// One step of a running softmax. It turns the products of queries and keys into weights relative
// to the new maxima, adds those to the totals, and rescales what has been summed before.
struct ScoreBlock {
  // With a row for each query, scores and bias have the first pitch. With a column for each, they
  // and the sums have the second, and the queries are padded to a multiple of the third.
  static constexpr int64_t kKeysInRow = 256;
  static constexpr int64_t kQueriesInRow = 64;
  static constexpr int64_t kQueryStep = 32;

  int64_t queries = 0;
  int64_t keys = 0;
  int64_t width = 0;  // of the values
  float scale = 1;
  float* scores = nullptr;
  const float* bias = nullptr;  // may be null
  float* maxima = nullptr;
  float* totals = nullptr;
  float* sums = nullptr;
};

}  // namespace matmul

struct MatmulKernels {
  int64_t panel_bytes;  // the width that `sweep` covers at once
  int64_t few_rows;     // up to here, `dots` takes less time than packing b
  const matmul::FactorKernels& (*factor)(DType dtype);
  // Null, unless the processor is quick at products of two BFLOAT16 pairs. These kernels take a
  // pair of terms for one FLOAT, except that pack_rows reads single elements. Subnormals count as
  // 0, so the factors must have none.
  const matmul::FactorKernels* (*pairs)();
  // Whether BFLOAT16 pairs in dense rows include a subnormal.
  bool (*has_subnormal)(const Tile& pairs);
  // Whether FLOAT or DOUBLE elements in dense rows are all finite.
  bool (*all_finite)(const Tile& tile, DType dtype);
  void (*filter)(const matmul::Filtering& work);
  void (*substitute)(const matmul::Substitution& work, DType dtype);
  void (*weigh_rows)(const matmul::ScoreBlock& block);
  void (*weigh_columns)(const matmul::ScoreBlock& block);
};

}  // namespace foothill::cpu
