#ifndef FOOTHILL_ACLNNOP_ACLNN_FMOD_TENSOR_H_
#define FOOTHILL_ACLNNOP_ACLNN_FMOD_TENSOR_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the remainder of self / other that has the sign of self, as C's fmod gives it. An integer
 * divided by 0 gives -1. The inputs broadcast to the shape of out.
 * Any mix of FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL and the integers, promoted as in PyTorch. The
 * result may not be BOOL.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnFmodTensorGetWorkspaceSize(const aclTensor* self,
                                                                const aclTensor* other,
                                                                aclTensor* out,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnFmodTensor(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

/*
 * As above, in place. other broadcasts to the shape of selfRef.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceFmodTensorGetWorkspaceSize(aclTensor* selfRef,
                                                                       const aclTensor* other,
                                                                       uint64_t* workspaceSize,
                                                                       aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceFmodTensor(void* workspace, uint64_t workspaceSize,
                                                       aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FMOD_TENSOR_H_ */
