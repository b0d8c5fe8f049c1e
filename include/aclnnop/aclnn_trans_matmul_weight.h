#ifndef FOOTHILL_ACLNNOP_ACLNN_TRANS_MATMUL_WEIGHT_H_
#define FOOTHILL_ACLNNOP_ACLNN_TRANS_MATMUL_WEIGHT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the number of elements that a weight of this shape takes after aclnnTransMatmulWeight. */
ACL_FUNC_VISIBILITY aclnnStatus aclnnCalculateMatmulWeightSizeV2(const aclIntArray* shape,
                                                                 aclDataType dataType,
                                                                 uint64_t* size);

/*
 * Converts a weight of rank 2 or more, in place, to the layout that matrix products read fastest.
 * In Foothill that is the layout it already has, so its bytes do not change.
 * A matrix product then accepts the weight with the format ND. It also accepts the format
 * FRACTAL_NZ, with the same strides and one-dimensional storage, if the weight is in device memory
 * and has not been written since its conversion. A copy of the entire weight that aclrtMemcpy makes
 * on the device is accepted too. Any other FRACTAL_NZ weight may be tiled, so it is refused at the
 * launch, also by this operator.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTransMatmulWeightGetWorkspaceSize(aclTensor* weight,
                                                                       uint64_t* workspaceSize,
                                                                       aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTransMatmulWeight(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TRANS_MATMUL_WEIGHT_H_ */
