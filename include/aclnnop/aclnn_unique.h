#ifndef FOOTHILL_ACLNNOP_ACLNN_UNIQUE_H_
#define FOOTHILL_ACLNNOP_ACLNN_UNIQUE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Writes the distinct elements of self to the start of values, in ascending order even if sorted is
 * false. -0 equals +0, and each NaN is distinct. If returnInverse is true, inverse gets the
 * position in values of each element of self, and has its shape. Otherwise inverse is not written.
 * self has a floating-point or integer dtype, or is BOOL. values has that dtype, is 1-D, and has as
 * many elements as self. inverse is INT64.
 * Phase two waits for the stream, and so is refused during a capture. It then shortens the
 * descriptor values to the number of distinct elements, which aclGetViewShape gives.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnUniqueGetWorkspaceSize(const aclTensor* self, bool sorted,
                                                            bool returnInverse, aclTensor* values,
                                                            aclTensor* inverse,
                                                            uint64_t* workspaceSize,
                                                            aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnUnique(void* workspace, uint64_t workspaceSize,
                                            aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_UNIQUE_H_ */
