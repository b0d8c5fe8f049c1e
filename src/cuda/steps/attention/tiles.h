#pragma once

#include <cmath>
#include <cstdint>
#include <functional>

#include "cuda/device/each.h"
#include "cuda/device/tensor.h"

// Both directions of attention take a tile of queries at a time, with all the keys that its band
// leaves them. The tile's scores are held in FLOAT, and its products are Matmul steps.
namespace foothill::cuda {

struct Range {
  int64_t first = 0;
  int64_t count = 0;
};

// One query of a tile.
struct Query {
  int64_t batch;
  int64_t head;
  int64_t member;  // of the heads that share their keys
  int64_t position;
};

struct AttentionTile {
  // The tile's part of a view (B, H, G, Q, any), or of one (B, H, K, any).
  View OfQueries(const View& view) const {
    return view.Narrow(0, batches.first, batches.count)
        .Narrow(1, heads.first, heads.count)
        .Narrow(3, queries.first, queries.count);
  }
  View OfKeys(const View& view) const {
    return view.Narrow(0, batches.first, batches.count)
        .Narrow(1, heads.first, heads.count)
        .Narrow(2, keys.first, keys.count);
  }
  // A matrix for each head of keys, with a row for each of its queries.
  Shape Matrices(int64_t columns) const {
    return Shape::Of({batches.count, heads.count, members * queries.count, columns});
  }
  // The tile's part of a view (B, H, G, Q, any) as such matrices, for which it may be copied.
  View MatricesOf(const Job& job, const View& view) const {
    const View part = OfQueries(view);
    const Shape shape = Matrices(view.shape[4]);
    const std::optional<View> reshaped = part.Reshape(shape);
    return reshaped ? *reshaped : *job.AddCopy(part, part.dtype).Reshape(shape);
  }
  // A FLOAT for each score, in rows that are `pitch` apart.
  View AddScores(const Job& job) const {
    return job.AddTemporary(DType::kFloat, Matrices(pitch())).Narrow(3, 0, keys.count);
  }

  constexpr int64_t rows() const { return batches.count * heads.count * members * queries.count; }
  constexpr int64_t pitch() const { return DivideUp(keys.count, 4) * 4; }

  FOOTHILL_DEVICE Query QueryAt(int64_t row) const {
    const int64_t matrix = row / queries.count;
    const int64_t pair = matrix / members;
    return {batches.first + pair / heads.count, heads.first + pair % heads.count, matrix % members,
            queries.first + row % queries.count};
  }

  Range batches;
  Range heads;
  int64_t members;
  Range queries;
  Range keys;
  // The sequence that the queries belong to, which is all of a batch unless the step is packed.
  Range all_queries;
  Range all_keys;
  int64_t first_score;
  int64_t diagonal;  // the key that the band of query 0 would count from
};

// Each visit gets a job whose scratch memory the next can use again. A score takes so many bytes.
void ForEachTile(const Job& job, const Attention& kind, int64_t score_bytes,
                 const std::function<void(const Job&, const AttentionTile&)>& visit);

// Turns the products of queries and keys into scores.
class Scoring {
 public:
  Scoring(const Job& job, const Attention& kind, const AttentionTile& tile)
      : kind_(kind),
        tile_(tile),
        heads_(job.step.inputs[Attention::kQuery].shape[1]),
        bias_(job, job.step.inputs[Attention::kBias]),
        mask_(job, job.step.inputs[Attention::kMask]),
        kept_(job.Address(job.step.inputs[Attention::kKept])) {}

  // One query's offsets, and the keys in its band. They count from the tile's first key.
  struct Row {
    int64_t bias;
    int64_t mask;
    int64_t bit;
    int64_t low;
    int64_t high;
  };

  FOOTHILL_DEVICE Row RowOf(const Query& its) const {
    const int64_t query = its.position - tile_.all_queries.first;
    const int64_t key = tile_.keys.first - tile_.all_keys.first;
    const int64_t matrix = (its.batch * heads_ + its.head) * tile_.members + its.member;
    const int64_t centre = tile_.diagonal + its.position - tile_.keys.first;
    return {bias_.Offset(its.batch, its.head, its.member, query, key),
            mask_.Offset(its.batch, its.head, its.member, query, key),
            tile_.first_score * heads_ * tile_.members +
                (matrix * tile_.all_queries.count + query) * tile_.all_keys.count + key,
            centre + kind_.band.low, centre + kind_.band.high};
  }

  // -Inf for a key that is masked.
  FOOTHILL_DEVICE float Score(const Row& row, int64_t key, float product) const {
    if (key < row.low || key > row.high) return -HUGE_VALF;
    if (mask_.Exists() && Load<uint8_t>(mask_.base + row.mask + key * mask_.strides[4]) != 0) {
      return -HUGE_VALF;
    }
    if (!bias_.Exists()) return product * kind_.scale;
    const float bias = bias_.Read<float>(row.bias + key * bias_.strides[4]) * kind_.bias_scale;
    return bias == -HUGE_VALF ? bias : std::fma(product, kind_.scale, bias);
  }

  // What dropout multiplies a weight by.
  FOOTHILL_DEVICE float Keep(const Row& row, int64_t key) const {
    if (kept_ == nullptr) return 1;
    const int64_t bit = row.bit + key;
    return (Load<uint8_t>(kept_ + (bit >> 3)) >> (bit & 7) & 1) != 0 ? kind_.keep_scale : 0;
  }

 private:
  Attention kind_;
  AttentionTile tile_;
  int64_t heads_;
  Tensor<5> bias_;
  Tensor<5> mask_;
  const std::byte* kept_;
};

inline constexpr int64_t kScoresPerThread = 8;

}  // namespace foothill::cuda
