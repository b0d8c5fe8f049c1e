#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "api/operator.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnRotaryPositionEmbedding, In(x, kRealTypes),
                  In(cos, kRealTypes, Usage::kMayOverrun), In(sin, kRealTypes, Usage::kMayOverrun),
                  Int(mode), Out(out, kRealTypes)) {
  if (mode != 0 && mode != 1) {
    return Invalid("mode is ", mode,
                   "; expected 0 (halves) or 1 (pairs), since 2 (quarter) and 3 (interleave-half) "
                   "are not supported");
  }
  if (x.shape.rank == 0 || x.shape[x.shape.rank - 1] % 2 != 0) {
    return Invalid("x has shape ", x.shape, "; expected a last axis of even length");
  }
  FOOTHILL_TRY(CheckBroadcastsTo(cos, x));
  FOOTHILL_TRY(CheckBroadcastsTo(sin, x));
  FOOTHILL_TRY(CheckSameShape(out, x));
  plan.Add(Rope{mode == 1}, {x, cos.BroadcastTo(x.shape), sin.BroadcastTo(x.shape)}, {out});
  return {};
}

}  // namespace foothill
