#ifndef FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = start + i step, for the n = ceil((end - start) / step) values before end. out has shape
 * (n), or that with leading axes of length 1. If out is floating-point and float32 holds all three
 * values, n may also be what the formula gives in float32.
 * out is FLOAT, FLOAT16, BFLOAT16 or DOUBLE; or INT8, INT16, INT32, INT64 or UINT8 if start and
 * step are whole numbers.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnArangeGetWorkspaceSize(const aclScalar* start,
                                                            const aclScalar* end,
                                                            const aclScalar* step, aclTensor* out,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnArange(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_ */
