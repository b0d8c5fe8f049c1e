#pragma once

#include <cstdint>

#include "cpu/tile.h"

namespace foothill::cpu {

namespace attention {

// With a row for each query, scores and bias have the first pitch. With a column for each, they and
// the sums have the second.
inline constexpr int64_t kKeysInRow = 256;
inline constexpr int64_t kQueriesInRow = 64;

// The products of some queries and keys, and what makes scores of them.
struct Scores {
  static constexpr int64_t kKeysInWord = 32;

  int64_t queries = 0;
  int64_t keys = 0;
  float scale = 1;
  float* products = nullptr;
  const float* bias = nullptr;  // may be null
  // Null, or the weights that dropout keeps: bit j % 32 of word (j / 32) kQueriesInRow + i is that
  // of query i and key j.
  const uint32_t* kept = nullptr;
};

// One step of a running softmax. It turns the products into weights relative to the new maxima,
// adds those to the totals before dropout, and rescales what has been summed before.
struct ScoreBlock {
  Scores scores;
  int64_t width = 0;  // of the values
  float* maxima = nullptr;
  float* totals = nullptr;
  float* sums = nullptr;
};

// The gradient of a softmax, with a column for each query. It turns the products into the weights
// after dropout, and the gradients of those weights into the gradients of the products.
struct GradientBlock {
  Scores scores;
  float keep_scale = 1;
  float* gradients = nullptr;
  const float* maxima = nullptr;
  const float* totals = nullptr;
  const float* means = nullptr;  // of the weights' gradients, under the weights
};

// Makes a bias that is -Inf where a key is masked. Each array has room for whole vectors.
struct BiasBlock {
  int64_t rows = 0;
  int64_t columns = 0;
  float* bias = nullptr;
  int64_t pitch = 0;
  bool has_values = false;  // which are multiplied by `factor`; otherwise it starts from zeros
  float factor = 1;
  Rows mask = {};  // may be null
  // An element is masked unless its column's place less its row's is from `low` to `high`.
  const int32_t* row_places = nullptr;
  const int32_t* column_places = nullptr;
  int32_t low = 0;
  int32_t high = 0;
};

// The columns of a mask from the first to the last that has a 0.
struct UnmaskedColumns {
  int64_t first = 0;
  int64_t end = 0;
  bool only_zeros = false;
};

}  // namespace attention

struct AttentionKernels {
  int64_t query_step;  // queries that each have a column are padded to a multiple of this
  void (*weigh_rows)(const attention::ScoreBlock& block);
  void (*weigh_columns)(const attention::ScoreBlock& block);
  void (*differentiate)(const attention::GradientBlock& block);
  void (*make_bias)(const attention::BiasBlock& block);
  // The rows are dense bytes, with room for whole vectors.
  attention::UnmaskedColumns (*find_unmasked)(const Tile& mask);
};

}  // namespace foothill::cpu
