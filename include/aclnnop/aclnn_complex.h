#ifndef FOOTHILL_ACLNNOP_ACLNN_COMPLEX_H_
#define FOOTHILL_ACLNNOP_ACLNN_COMPLEX_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out = real + i * imag. The inputs broadcast to the shape of out.
 * Each input is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, and is converted as by aclnnCast. out is
 * COMPLEX64 or COMPLEX128.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnComplexGetWorkspaceSize(const aclTensor* real,
                                                             const aclTensor* imag, aclTensor* out,
                                                             uint64_t* workspaceSize,
                                                             aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnComplex(void* workspace, uint64_t workspaceSize,
                                             aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_COMPLEX_H_ */
