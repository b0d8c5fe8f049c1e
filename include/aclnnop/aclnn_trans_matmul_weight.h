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
 * Brings a weight of rank 2 or more, in place, into the layout that products read fastest. That is
 * the one it has, so nothing changes. Products then accept it as ND, or as FRACTAL_NZ with the same
 * strides and one-dimensional storage. The tag needs a weight in device memory that has not been
 * written since, or an aclrtMemcpy of all of it on the device. Any other weight in FRACTAL_NZ is
 * refused at the launch, here too, since it may be in tiles.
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
