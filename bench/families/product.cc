#include <cmath>

#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_convolution.h"
#include "aclnnop/aclnn_fused_infer_attention_score_v2.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "aclnnop/aclnn_triangular_solve.h"
#include "aclnnop/aclnn_weight_quant_batch_matmul_v2.h"
#include "calls.h"

namespace {

// Destroying a list would destroy its tensor, so each is kept.
const aclTensorList* ListOfOne(const aclTensor* tensor) {
  static std::map<const aclTensor*, const aclTensorList*> made;
  const aclTensorList*& list = made[tensor];
  if (list == nullptr) list = aclCreateTensorList(&tensor, 1);
  return list;
}

const Operators kProducts = {
    OPERATOR(Mm, c.t[0], c.t[1], c.t[2], 0),
    OPERATOR(Mv, c.t[0], c.t[1], c.t[2], 0),
    OPERATOR(BatchMatMul, c.t[0], c.t[1], c.t[2], 0),
    OPERATOR(WeightQuantBatchMatmulV2, c.t[0], c.t[1], c.t[2], nullptr, nullptr, nullptr, nullptr,
             0, c.t[3]),
    OPERATOR(FusedInferAttentionScoreV2, c.t[0], ListOfOne(c.t[1]), ListOfOne(c.t[2]), nullptr,
             nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
             nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr,
             nullptr, nullptr, c.n[0], 1 / std::sqrt(c.n[2]), 0, 0, "BSND", c.n[1], 0, 0, 0, 0,
             false, 0, 0, c.t[3], nullptr),
    OPERATOR(Convolution, c.t[0], c.t[1], nullptr, Integers({c.n[0]}), Integers({c.n[1]}),
             Integers({1}), c.n[2] != 0, Integers({0}), c.n[3], c.t[2], 0),
    OPERATOR(TriangularSolve, c.t[0], c.t[1], false, false, true, c.t[2], c.t[3]),
};

}  // namespace
