#ifndef FOOTHILL_ACLNNOP_ACLNN_DROPOUT_GEN_MASK_H_
#define FOOTHILL_ACLNNOP_ACLNN_DROPOUT_GEN_MASK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Draws a bit for each element of a tensor of this shape. It is 0, for dropped, with probability
 * prob, which lies in [0, 1]. Element i, in row-major order, has bit i mod 8 of byte i / 8, counted
 * from the lowest bit. probDataType has no effect. Each pair of seed and offset has random numbers
 * of its own, so any other offset gives fresh ones.
 * mask is UINT8 of rank 1, with 16 bytes for each 128 elements or part of them.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDropoutGenMaskV2GetWorkspaceSize(
    const aclIntArray* shape, double prob, int64_t seed, int64_t offset, aclDataType probDataType,
    aclTensor* mask, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDropoutGenMaskV2(void* workspace, uint64_t workspaceSize,
                                                      aclOpExecutor* executor, aclrtStream stream);

/*
 * The same, for use in a graph. seed and offset are INT64 tensors of one element, which are read
 * each time that the launch runs. offsetDelta is added to that offset.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDropoutGenMaskV2TensorGetWorkspaceSize(
    const aclIntArray* shape, double prob, const aclTensor* seed, const aclTensor* offset,
    uint64_t offsetDelta, aclDataType probDataType, aclTensor* mask, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDropoutGenMaskV2Tensor(void* workspace, uint64_t workspaceSize,
                                                            aclOpExecutor* executor,
                                                            aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_DROPOUT_GEN_MASK_H_ */
