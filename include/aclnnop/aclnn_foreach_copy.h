#ifndef FOOTHILL_ACLNNOP_ACLNN_FOREACH_COPY_H_
#define FOOTHILL_ACLNNOP_ACLNN_FOREACH_COPY_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Copies each entry of src to that of dst, as aclnnInplaceCopy does. The lists have one length,
 * which is not 0. No two entries of dst may share memory.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer dtype, or COMPLEX64 or
 * COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachCopyGetWorkspaceSize(const aclTensorList* src,
                                                                 aclTensorList* dst,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnForeachCopy(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FOREACH_COPY_H_ */
