#ifndef FOOTHILL_ACLNNOP_ACLNN_DROPOUT_DO_MASK_H_
#define FOOTHILL_ACLNNOP_ACLNN_DROPOUT_DO_MASK_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Computes out = self * mask / (1 - prob), which is also the gradient of dropout. prob lies in [0,
 * 1], and if it is 1 the factor is 0. mask is either the UINT8 bits of aclnnDropoutGenMaskV2 for
 * the shape of self, or a BOOL tensor that broadcasts to that shape.
 * self and out have one shape, and each is FLOAT, FLOAT16, BFLOAT16 or DOUBLE.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnDropoutDoMaskGetWorkspaceSize(const aclTensor* self,
                                                                   const aclTensor* mask,
                                                                   double prob, aclTensor* out,
                                                                   uint64_t* workspaceSize,
                                                                   aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnDropoutDoMask(void* workspace, uint64_t workspaceSize,
                                                   aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_DROPOUT_DO_MASK_H_ */
