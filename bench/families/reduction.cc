#include "aclnnop/aclnn_add_rms_norm.h"
#include "aclnnop/aclnn_argmax.h"
#include "aclnnop/aclnn_argsort.h"
#include "aclnnop/aclnn_avgpool2d.h"
#include "aclnnop/aclnn_cumsum.h"
#include "aclnnop/aclnn_group_norm.h"
#include "aclnnop/aclnn_layer_norm.h"
#include "aclnnop/aclnn_max_pool.h"
#include "aclnnop/aclnn_mean.h"
#include "aclnnop/aclnn_norm.h"
#include "aclnnop/aclnn_reduce_sum.h"
#include "aclnnop/aclnn_rms_norm.h"
#include "aclnnop/aclnn_softmax_cross_entropy_with_logits.h"
#include "calls.h"

namespace {

const Operators kReductions = {
    OPERATOR(ReduceSum, c.t[0], Integers({c.dim}), false, static_cast<aclDataType>(c.n[0]), c.t[1]),
    OPERATOR(Mean, c.t[0], Integers({c.dim}), false, ACL_FLOAT, c.t[1]),
    OPERATOR(Norm, c.t[0], Scalar(static_cast<float>(c.n[0])), Integers({c.dim}), false, c.t[1]),
    OPERATOR(ArgMax, c.t[0], c.dim, false, c.t[1]),
    OPERATOR(Cumsum, c.t[0], c.dim, ACL_FLOAT, c.t[1]),
    OPERATOR(Argsort, c.t[0], c.dim, false, c.t[1]),
    OPERATOR(LayerNorm, c.t[0], Integers({c.n[0]}), c.t[1], c.t[2], 1e-5, c.t[3], nullptr, nullptr),
    OPERATOR(RmsNorm, c.t[0], c.t[1], 1e-5, c.t[2], c.t[3]),
    OPERATOR(AddRmsNorm, c.t[0], c.t[1], c.t[2], 1e-5, c.t[3], c.t[4], c.t[5]),
    OPERATOR(GroupNorm, c.t[0], c.t[1], c.t[2], c.n[0], c.n[1], c.n[2], c.n[3], 1e-5, c.t[3],
             c.t[4], c.t[5]),
    OPERATOR(SoftmaxCrossEntropyWithLogits, c.t[0], c.t[1], c.t[2], c.t[3]),
    OPERATOR(AvgPool2d, c.t[0], Integers({c.n[0]}), Integers({c.n[1]}), Integers({c.n[2]}), false,
             true, 0, 0, c.t[1]),
    OPERATOR(MaxPool, c.t[0], Integers({c.n[0]}), Integers({c.n[1]}), 0, Integers({c.n[2]}),
             Integers({}), 0, c.t[1]),
};

}  // namespace
