#ifndef FOOTHILL_ACLNNOP_ACLNN_FILL_DIAGONAL_H_
#define FOOTHILL_ACLNNOP_ACLNN_FILL_DIAGONAL_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Sets the elements of selfRef whose coordinates are all equal to value. selfRef is a matrix, or
 * has more axes of one length. With wrap, the diagonal of a tall matrix starts again after each row
 * that it skips.
 * selfRef is floating-point, integer, BOOL or complex. value is converted as by
 * aclnnInplaceFillScalar.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceFillDiagonalGetWorkspaceSize(aclTensor* selfRef,
                                                                         const aclScalar* value,
                                                                         bool wrap,
                                                                         uint64_t* workspaceSize,
                                                                         aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnInplaceFillDiagonal(void* workspace, uint64_t workspaceSize,
                                                         aclOpExecutor* executor,
                                                         aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_FILL_DIAGONAL_H_ */
