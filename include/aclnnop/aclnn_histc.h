#ifndef FOOTHILL_ACLNNOP_ACLNN_HISTC_H_
#define FOOTHILL_ACLNNOP_ACLNN_HISTC_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Counts the elements of self in bins of equal width from min to max. Each bin includes its lower
 * edge, and the last also includes max. Other elements, and NaN, are left out. If min equals max,
 * the range is that of the elements, widened by 1 at each end if they are all equal.
 * min and max are finite, and min is not the greater. out has shape (bins). Each tensor has a
 * floating-point or integer dtype.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnHistcGetWorkspaceSize(const aclTensor* self, int64_t bins,
                                                           const aclScalar* min,
                                                           const aclScalar* max, aclTensor* out,
                                                           uint64_t* workspaceSize,
                                                           aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnHistc(void* workspace, uint64_t workspaceSize,
                                           aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_HISTC_H_ */
