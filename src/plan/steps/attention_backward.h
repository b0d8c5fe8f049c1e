#pragma once

#include <algorithm>
#include <cstdint>

#include "plan/steps/attention.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// The gradients of an Attention step that has scores, and whose result has elements. The inputs are
// that step's, then its three outputs, of which the last two have rows of one element, and then the
// gradient of its result. A masked key must be finite, and so must its value.
//
// The outputs are the gradients of q, k and v, and optionally that of the bias, for which
// bias_scale must equal scale. That one is summed along those of its first four axes that have
// length 1. All four are FLOAT with dense rows, because they hold running sums.
struct AttentionBackward {
  static constexpr Traits kTraits = {.in_place = false};

  enum Input : uint8_t { kResult = Attention::kInputs, kMaxima, kTotals, kResultGradient, kInputs };
  enum Output : uint8_t { kQueryGradient, kKeyGradient, kValueGradient, kBiasGradient, kOutputs };

  static bool CanWrite(const View& view) {
    const int last = view.shape.rank - 1;
    return view.Empty() ||
           (view.dtype == DType::kFloat && (view.shape[last] == 1 || view.strides[last] == 1));
  }

  Attention forward;
};

inline bool Fits(const Operands& x, const AttentionBackward& kind) {
  using Kind = AttentionBackward;
  if (!x.Count(Kind::kInputs, Kind::kOutputs) || !InputsFitAttention(x)) return false;
  for (const int i : {Attention::kQuery, Attention::kKey, Attention::kValue}) {
    if (x.out[i].shape != x.in[i].shape) return false;
  }
  return std::all_of(x.out.begin(), x.out.end(), Kind::CanWrite) &&
         x.in[Kind::kResult].shape == x.in[Kind::kResultGradient].shape &&
         (x.out[Kind::kBiasGradient].Empty() || kind.forward.bias_scale == kind.forward.scale);
}

}  // namespace foothill
