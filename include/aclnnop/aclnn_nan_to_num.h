#ifndef FOOTHILL_ACLNNOP_ACLNN_NAN_TO_NUM_H_
#define FOOTHILL_ACLNNOP_ACLNN_NAN_TO_NUM_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = self, with nan for each NaN, posinf for each positive infinity and neginf for each negative
 * one. out has the shape and the dtype of self.
 * self is FLOAT, FLOAT16, BFLOAT16, DOUBLE, BOOL, an integer, COMPLEX64 or COMPLEX128. The parts of
 * a complex number are replaced one by one.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnNanToNumGetWorkspaceSize(const aclTensor* self, float nan,
                                                              float posinf, float neginf,
                                                              aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnNanToNum(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

/*
 * The same in place.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNanToNumGetWorkspaceSize(aclTensor* selfRef, float nan,
                                                                     float posinf, float neginf,
                                                                     uint64_t* workspaceSize,
                                                                     aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceNanToNum(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_NAN_TO_NUM_H_ */
