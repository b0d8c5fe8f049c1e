#include "aclnnop/aclnn_abs.h"
#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_clamp.h"
#include "aclnnop/aclnn_cos.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_elu.h"
#include "aclnnop/aclnn_eq_tensor.h"
#include "aclnnop/aclnn_exp.h"
#include "aclnnop/aclnn_geglu.h"
#include "aclnnop/aclnn_gelu.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_gt_scalar.h"
#include "aclnnop/aclnn_hardswish.h"
#include "aclnnop/aclnn_leaky_relu.h"
#include "aclnnop/aclnn_log.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_pow.h"
#include "aclnnop/aclnn_relu.h"
#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "aclnnop/aclnn_sigmoid.h"
#include "aclnnop/aclnn_silu.h"
#include "aclnnop/aclnn_sin.h"
#include "aclnnop/aclnn_softplus.h"
#include "aclnnop/aclnn_sqrt.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "aclnnop/aclnn_tanh.h"
#include "calls.h"

namespace {

const Operators kMapOperators = {
    OPERATOR(Add, c.t[0], c.t[1], Scalar(1), c.t[2]),
    OPERATOR(Muls, c.t[0], Scalar(0.5F), c.t[1]),
    OPERATOR(GtScalar, c.t[0], Scalar(0), c.t[1]),
    OPERATOR(Clamp, c.t[0], Scalar(-1), Scalar(1), c.t[1]),
    OPERATOR(LeakyRelu, c.t[0], Scalar(0.1F), c.t[1]),
    OPERATOR(Elu, c.t[0], Scalar(1), Scalar(1), Scalar(1), c.t[1]),
    OPERATOR(Softplus, c.t[0], Scalar(1), Scalar(20), c.t[1]),
    OPERATOR(PowScalarTensor, Scalar(0.8F), c.t[0], c.t[1]),
    OPERATOR(GeluV2, c.t[0], 1, c.t[1]),
    OPERATOR(SwiGlu, c.t[0], c.dim, c.t[1]),
    OPERATOR(GeGluV3, c.t[0], c.dim, 0, true, c.t[1], c.t[2]),
    OPERATOR(RotaryPositionEmbedding, c.t[0], c.t[1], c.t[2], c.n[0], c.t[3]),
    OPERATOR(Mul, c.t[0], c.t[1], c.t[2]),
    OPERATOR(Div, c.t[0], c.t[1], c.t[2]),
    OPERATOR(EqTensor, c.t[0], c.t[1], c.t[2]),
    OPERATOR(Abs, c.t[0], c.t[1]),
    OPERATOR(Relu, c.t[0], c.t[1]),
    OPERATOR(Hardswish, c.t[0], c.t[1]),
    OPERATOR(Sqrt, c.t[0], c.t[1]),
    OPERATOR(Exp, c.t[0], c.t[1]),
    OPERATOR(Log, c.t[0], c.t[1]),
    OPERATOR(Sin, c.t[0], c.t[1]),
    OPERATOR(Cos, c.t[0], c.t[1]),
    OPERATOR(Tanh, c.t[0], c.t[1]),
    OPERATOR(Sigmoid, c.t[0], c.t[1]),
    OPERATOR(Silu, c.t[0], c.t[1]),
    OPERATOR(Gelu, c.t[0], c.t[1]),
};

}  // namespace
