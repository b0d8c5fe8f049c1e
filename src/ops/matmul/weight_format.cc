#include "aclnnop/aclnn_trans_matmul_weight.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnTransMatmulWeight,
                  InOut(weight, kArithmeticTypes, AcceptUntiledNz, Usage::kConvert)) {
  return CheckRank(weight, 2, kMaxRank);
}

}  // namespace foothill
