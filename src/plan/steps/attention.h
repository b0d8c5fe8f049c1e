#pragma once

#include <cstdint>

#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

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

inline bool Fits(const Operands& x, const Attention& /*attention*/) {
  return x.Count(4, 1) && x.rank() == 5 && x.AgreeBeside(1U << 4);
}

}  // namespace foothill
