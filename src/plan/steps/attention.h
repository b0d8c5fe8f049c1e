#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// dropout(softmax(scale q k' + bias_scale bias)) v, in FLOAT, and zeros for a query whose scores
// are all -Inf. With B batches and H heads of keys, each of which serves G heads of queries, the
// inputs are q (B, H, G, Q, D), k (B, H, K, D), v (B, H, K, E) and four optional ones:
//
// - bias (B, H, G, Q, K);
// - mask, of that shape, whose elements are bytes;
// - kept, dense bytes with a bit for each score in row-major order, lowest bit first. Dropout
//   multiplies a weight by keep_scale if its bit is 1, and by 0 if not;
// - sequences, dense INT64, which cuts a single batch into sequences whose queries see only their
//   own keys. It holds the Starts of each, and of the end, which is that of the queries. There is
//   then no bias. The band, the last two axes of the mask and the bits of `kept` count within a
//   sequence, and the bits of one follow those of the one before.
//
// A query masks a key if that lies outside the band, if its mask is not 0, or if its scaled bias is
// -Inf. A masked key takes no part, whatever it and its value hold.
//
// The outputs are the result (B, H, G, Q, E) and two optional FLOAT ones (B, H, G, Q, any), whose
// rows repeat each query's greatest score and its sum of exp(score - greatest).
struct Attention {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kMaxWidth = 1024;  // of D and E

  enum Input : uint8_t { kQuery, kKey, kValue, kBias, kMask, kKept, kSequences, kInputs };
  enum Output : uint8_t { kResult, kMaxima, kTotals, kOutputs };
  // The scores are counted for one head.
  enum Start : uint8_t { kFirstQuery, kFirstKey, kFirstScore, kStarts };

  // Query i sees the keys from i + low to i + high.
  struct Band {
    static constexpr int64_t kFar = int64_t{1} << 61;  // no limit, and the most that either may be

    bool HidesAny(int64_t queries, int64_t keys) const {
      return low > 1 - queries || high < keys - 1;
    }

    int64_t low = -kFar;
    int64_t high = kFar;
  };

  // What a step with sequences knows of them beforehand.
  struct Packing {
    int64_t most_queries = 0;  // at least 1; both are for sharing out the work
    int64_t most_keys = 0;
    bool band_from_end = false;  // which moves it by a sequence's keys less its queries
    int64_t first_literal = 0;   // where the plan's literals hold `sequences`, for the host to read
  };

  float scale = 1;
  float bias_scale = 1;
  float keep_scale = 1;
  Band band = {};
  // Whether threads may share the keys of many queries, as they always may those of a few. That
  // changes the order of the sums, though not with the number of threads.
  bool shares_keys = false;
  Packing packing = {};
};

// Whether the inputs that Attention lists, which must be there, suit each other.
inline bool InputsFitAttention(const Operands& x) {
  const Shape& q = x.in[Attention::kQuery].shape;
  const Shape& v = x.in[Attention::kValue].shape;
  const Shape scores = Shape::Of({q[0], q[1], q[2], q[3], v[2]});
  const auto has_scores = [&](const View& view) { return view.Empty() || view.shape == scores; };
  const View& kept = x.in[Attention::kKept];
  const View& sequences = x.in[Attention::kSequences];
  const bool masks_fit =
      sequences.Empty()
          ? has_scores(x.in[Attention::kBias]) && has_scores(x.in[Attention::kMask]) &&
                (kept.Empty() || (kept.shape.rank == 1 && kept.shape[0] > (scores.Count() - 1) / 8))
          : q[0] == 1 && x.in[Attention::kBias].Empty() && sequences.dtype == DType::kInt64;
  return q.rank == 5 && q[4] <= Attention::kMaxWidth && v[3] <= Attention::kMaxWidth &&
         x.in[Attention::kKey].shape == Shape::Of({q[0], q[1], v[2], q[4]}) &&
         v == Shape::Of({q[0], q[1], v[2], v[3]}) && masks_fit;
}

inline bool Fits(const Operands& x, const Attention& /*attention*/) {
  return x.Count(Attention::kInputs, Attention::kOutputs) && x.rank() == 5 &&
         x.AgreeBeside(1U << 4) && InputsFitAttention(x);
}

}  // namespace foothill
