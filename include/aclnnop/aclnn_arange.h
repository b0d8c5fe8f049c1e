#ifndef FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_
#define FOOTHILL_ACLNNOP_ACLNN_ARANGE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * out[i] = start + i * step. out has shape (n), and may also have leading axes of length 1. The
 * caller chooses n, which is ceil((end - start) / step) for the values before end. It is not
 * checked, since clients round that formula in several ways. step must lead from start to end.
 * out is FLOAT, FLOAT16, BFLOAT16, DOUBLE or an integer. For an integer, start and step are first
 * truncated, and step may not become 0.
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
