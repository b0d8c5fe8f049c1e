#ifndef FOOTHILL_ACLNNOP_ACLNN_ACOS_H_
#define FOOTHILL_ACLNNOP_ACLNN_ACOS_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = the inverse cosine of self, from 0 to pi. out has the shape of self.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL or an integer; out is one of the first four.
 * self may also be COMPLEX64 or COMPLEX128, if out is.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnAcosGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                                          uint64_t* workspaceSize,
                                                          aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnAcos(void* workspace, uint64_t workspaceSize,
                                          aclOpExecutor* executor, aclrtStream stream);

/*
 * The same in place, in FLOAT, FLOAT16, BFLOAT16, DOUBLE, COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAcosGetWorkspaceSize(aclTensor* selfRef,
                                                                 uint64_t* workspaceSize,
                                                                 aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceAcos(void* workspace, uint64_t workspaceSize,
                                                 aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ACOS_H_ */
