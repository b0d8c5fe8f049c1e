#pragma once

#include <cstdint>

#include "plan/steps/operands.h"

namespace foothill {

// Keeps the likeliest tokens of each row of logits, and may choose one of them. The inputs are the
// logits (rows, tokens), an INT32 k and a floating-point p for each row, and noise of the logits'
// shape. The outputs are the logits with -Inf for each token that is dropped, and the INT64 choice
// of each row. All but the logits are optional. A NaN ranks and weighs as +Inf.
//
// 1. A k from 1 to `largest_k` keeps the k greatest logits.
// 2. A p below 1 then keeps the first token, and each one before which the softmax of the remaining
//    logits, in falling order, sums to less than p.
// 3. The choice is the first token with the greatest probability / (|noise| + eps). The noise goes
//    by rank if k or p applies, and otherwise by position.
struct TokenFilter {
  static constexpr int64_t kMostTokens = int64_t{1} << 30;

  int64_t largest_k = kMostTokens;
  // Whether k also keeps the equals of the k-th logit, and the later of two equals ranks first.
  bool keeps_ties = false;
  double eps = 0;
};

inline bool Fits(const Operands& x, const TokenFilter& /*kind*/) {
  if (!x.Count(4, 2) || x.in[0].shape.rank != 2 || x.in[0].Empty()) return false;
  const Shape& all = x.in[0].shape;
  const Shape rows = all.Without(1);
  const auto has = [](const View& view, const Shape& shape) {
    return view.Empty() || view.shape == shape;
  };
  return all[1] <= TokenFilter::kMostTokens && has(x.in[1], rows) && has(x.in[2], rows) &&
         has(x.in[3], all) && has(x.out[0], all) && has(x.out[1], rows);
}

}  // namespace foothill
