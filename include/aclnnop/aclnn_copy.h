#ifndef FOOTHILL_ACLNNOP_ACLNN_COPY_H_
#define FOOTHILL_ACLNNOP_ACLNN_COPY_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * selfRef = src. src broadcasts to the shape of selfRef, and is converted as by aclnnCast.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, INT8, INT16, INT32, INT64, UINT8, BOOL,
 * COMPLEX32, COMPLEX64 or COMPLEX128.
 * Both may also have one dtype of UINT16, UINT32, UINT64, FLOAT8_E4M3FN or FLOAT8_E5M2.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceCopyGetWorkspaceSize(aclTensor* selfRef,
                                                                 const aclTensor* src,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceCopy(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_COPY_H_ */
