#ifndef FOOTHILL_ACLNNOP_ACL_STFT_H_
#define FOOTHILL_ACLNNOP_ACL_STFT_H_

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

/*
 * The short-time Fourier transform of self (L) or (B, L), without centring. Frame f is the nFft
 * elements from f * hopLength on, times the window, and there are F = 1 + (L - nFft) / hopLength
 * frames. window (winLength) is all ones if it is null, and is padded with zeros on both sides to
 * nFft. If normalized is true, the result is divided by the square root of nFft.
 * out is (K, F) or (B, K, F), where K is nFft / 2 + 1 if onesided is true, and otherwise nFft. It
 * is COMPLEX64 or COMPLEX128 if returnComplex is true. Otherwise it is FLOAT or DOUBLE, and has a
 * further axis for the two parts.
 * self and window are FLOAT, FLOAT16, BFLOAT16 or DOUBLE. Unless onesided is true, they may also be
 * complex. nFft is at most 2^24.
 */
ACL_FUNC_VISIBILITY aclnnStatus aclStftGetWorkspaceSize(
    const aclTensor* self, const aclTensor* window, aclTensor* out, int64_t nFft, int64_t hopLength,
    int32_t winLength, bool normalized, bool onesided, bool returnComplex, uint64_t* workspaceSize,
    aclOpExecutor** executor);
ACL_FUNC_VISIBILITY aclnnStatus aclStft(void* workspace, uint64_t workspaceSize,
                                        aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif

#endif /* FOOTHILL_ACLNNOP_ACL_STFT_H_ */
