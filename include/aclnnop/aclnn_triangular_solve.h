#ifndef FOOTHILL_ACLNNOP_ACLNN_TRIANGULAR_SOLVE_H_
#define FOOTHILL_ACLNNOP_ACLNN_TRIANGULAR_SOLVE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Solves a x = b, or a' x = b if transpose, for a (..., N, N) and b (..., N, K), whose leading axes
 * broadcast. Only the upper or the lower triangle of a counts, and its diagonal counts as ones if
 * unitDiagonal. A zero on the diagonal gives infinities or NaN. aCopy gets all of a, broadcast.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclnnTriangularSolveGetWorkspaceSize(
    const aclTensor* b, const aclTensor* a, bool upper, bool transpose, bool unitDiagonal,
    aclTensor* x, aclTensor* aCopy, uint64_t* workspaceSize, aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclnnTriangularSolve(void* workspace, uint64_t workspaceSize,
                                                     aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACLNN_TRIANGULAR_SOLVE_H_ */
