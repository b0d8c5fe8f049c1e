#ifndef FOOTHILL_ACLNNOP_ACLNN_PUT_H_
#define FOOTHILL_ACLNNOP_ACLNN_PUT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Assigns element i of source to element index[i] of selfRef, or adds it with accumulate, in the
 * order of i. All three count their elements in row-major order, and index has as many as source.
 * It is INT32 or INT64, and a negative index counts from the end. If an index is outside selfRef,
 * the operator writes nothing, and a wait for its work returns the failure.
 * selfRef and source have one floating-point, integer, BOOL or complex dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus
aclnnInplacePutGetWorkspaceSize(aclTensor* selfRef, const aclTensor* index, const aclTensor* source,
                                bool accumulate, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplacePut(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_PUT_H_ */
