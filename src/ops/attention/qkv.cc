#include <array>
#include <cmath>

#include "aclnnop/aclnn_transform_bias_rescale_qkv.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnTransformBiasRescaleQkv, In(qkv, kRealTypes), In(qkvBias, kRealTypes),
                  Int(numHeads, 1, INT32_MAX), Out(q, kRealTypes), Out(k, kRealTypes),
                  Out(v, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(qkv, 3, 3));
  const int64_t joined = qkv.shape[2];
  FOOTHILL_TRY(CheckShape(qkvBias, Shape::Of({joined}), "the last axis of qkv"));
  if (joined % (3 * numHeads) != 0) {
    return Invalid("numHeads is ", numHeads, "; expected a divisor of a third of ", joined,
                   ", since qkv has shape ", qkv.shape);
  }
  const int64_t third = joined / 3;
  const int64_t depth = third / numHeads;
  const std::array outputs = {&q, &k, &v};
  for (int i = 0; i < 3; ++i) {
    FOOTHILL_TRY(CheckShape(*outputs[i], Shape::Of({qkv.shape[0], numHeads, qkv.shape[1], depth}),
                            "a third of qkv, head by head"));
    const View part = SplitInParts(qkv.Narrow(2, i * third, third), 2, numHeads).Transpose(1, 2);
    const View bias = SplitInParts(qkvBias.Narrow(0, i * third, third), 0, numHeads).Unsqueeze(1);
    Program p(ResultType(qkv, qkvBias));
    const Value sum = p.Load(part) + p.Load(bias);
    const double scale = 1 / std::sqrt(static_cast<double>(depth));
    FOOTHILL_TRY(plan.Map(p, i == 0 ? sum * scale : sum, *outputs[i]));
  }
  return {};
}

}  // namespace foothill
