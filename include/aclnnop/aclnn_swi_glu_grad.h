#ifndef FOOTHILL_ACLNNOP_ACLNN_SWI_GLU_GRAD_H_
#define FOOTHILL_ACLNNOP_ACLNN_SWI_GLU_GRAD_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The gradient of aclnnSwiGlu. gradOutput has the shape of a half of self, and gradInput that of
 * self.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnSwiGluGradGetWorkspaceSize(const aclTensor* gradOutput,
                                                                const aclTensor* self, int64_t dim,
                                                                aclTensor* gradInput,
                                                                uint64_t* workspaceSize,
                                                                aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnSwiGluGrad(void* workspace, uint64_t workspaceSize,
                                                aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_SWI_GLU_GRAD_H_ */
