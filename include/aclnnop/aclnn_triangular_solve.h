#ifndef FOOTHILL_ACLNNOP_ACLNN_TRIANGULAR_SOLVE_H_
#define FOOTHILL_ACLNNOP_ACLNN_TRIANGULAR_SOLVE_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * Solves a @ x = b, or transpose(a) @ x = b if transpose is true. a is (..., N, N) and b is
 * (..., N, K), and their leading axes broadcast. Only the upper or the lower triangle of a takes
 * part, and its diagonal is taken as ones if unitDiagonal is true. A zero on the diagonal gives
 * infinities or NaN. aCopy receives all of a, after broadcasting.
 * Each tensor is FLOAT, FLOAT16, BFLOAT16 or DOUBLE, in any mix. An input may also be COMPLEX64 or
 * COMPLEX128, if the outputs that depend on it are. transpose does not conjugate.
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
