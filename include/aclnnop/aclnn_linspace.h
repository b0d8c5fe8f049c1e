#ifndef FOOTHILL_ACLNNOP_ACLNN_LINSPACE_H_
#define FOOTHILL_ACLNNOP_ACLNN_LINSPACE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets out, in row-major order, to steps evenly spaced values from start to end, both included. One
 * step gives start. out has any shape with steps elements, and a floating-point, integer or complex
 * dtype. start and end are first converted to it as by aclnnInplaceFillScalar. For an integer dtype
 * each value then loses its fraction.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinspaceGetWorkspaceSize(const aclScalar* start,
                                                              const aclScalar* end, int64_t steps,
                                                              aclTensor* out,
                                                              uint64_t* workspaceSize,
                                                              aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnLinspace(void* workspace, uint64_t workspaceSize,
                                              aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_LINSPACE_H_ */
