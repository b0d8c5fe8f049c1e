#pragma once

#include <cstdint>

namespace foothill::cpu {

namespace matmul {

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

struct AttentionKernels {
  void (*weigh_rows)(const matmul::ScoreBlock& block);
  void (*weigh_columns)(const matmul::ScoreBlock& block);
};

}  // namespace foothill::cpu
