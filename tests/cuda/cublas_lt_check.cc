// Compiles only if the back end's own declarations of cuBLASLt agree with NVIDIA's header.

#include <cublasLt.h>

#include <cstddef>
#include <type_traits>

#include "cuda/steps/matmul/cublas_lt.h"

namespace foothill::cuda::lt {
namespace {

template <class A, class B>
constexpr bool Equal(A ours, B theirs) {
  return sizeof(A) == sizeof(B) && static_cast<int64_t>(ours) == static_cast<int64_t>(theirs);
}

static_assert(Equal(kSuccess, CUBLAS_STATUS_SUCCESS));
static_assert(Equal(kNotInitialized, CUBLAS_STATUS_NOT_INITIALIZED));
static_assert(Equal(kAllocFailed, CUBLAS_STATUS_ALLOC_FAILED));
static_assert(Equal(kInvalidValue, CUBLAS_STATUS_INVALID_VALUE));
static_assert(Equal(kNotSupported, CUBLAS_STATUS_NOT_SUPPORTED));
static_assert(Equal(kFloat, CUDA_R_32F) && Equal(kDouble, CUDA_R_64F));
static_assert(Equal(kFloat16, CUDA_R_16F) && Equal(kBFloat16, CUDA_R_16BF));
static_assert(Equal(kComputeFloat, CUBLAS_COMPUTE_32F));
static_assert(Equal(kComputeDouble, CUBLAS_COMPUTE_64F));
static_assert(Equal(kTransposeA, CUBLASLT_MATMUL_DESC_TRANSA));
static_assert(Equal(kTransposeB, CUBLASLT_MATMUL_DESC_TRANSB));
static_assert(Equal(kEpilogue, CUBLASLT_MATMUL_DESC_EPILOGUE));
static_assert(Equal(kBias, CUBLASLT_MATMUL_DESC_BIAS_POINTER));
static_assert(Equal(kBatchCount, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT));
static_assert(Equal(kBatchStride, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET));
static_assert(Equal(kMostWorkspace, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES));
static_assert(Equal(kReductionSchemes, CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK));
static_assert(Equal(kAlignmentA, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES));
static_assert(Equal(kAlignmentB, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES));
static_assert(Equal(kAlignmentC, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES));
static_assert(Equal(kAlignmentD, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES));
static_assert(Equal(kTransposed, CUBLAS_OP_T));
static_assert(Equal(kAddsBias, CUBLASLT_EPILOGUE_BIAS));
static_assert(Equal(kReducesInComputeType, CUBLASLT_REDUCTION_SCHEME_COMPUTE_TYPE));

using TheirChoice = cublasLtMatmulHeuristicResult_t;
static_assert(sizeof(Algorithm) == sizeof(cublasLtMatmulAlgo_t));
static_assert(sizeof(Choice) == sizeof(TheirChoice));
static_assert(offsetof(Choice, workspace_bytes) == offsetof(TheirChoice, workspaceSize));
static_assert(offsetof(Choice, state) == offsetof(TheirChoice, state));

template <class A, class B>
constexpr bool kPassedAlike = std::is_pointer_v<A> == std::is_pointer_v<B> &&
                              sizeof(A) == sizeof(B);

template <class... Ours, class... Theirs>
constexpr bool CalledAlike(Result (*)(Ours...), cublasStatus_t (*)(Theirs...)) {
  return (kPassedAlike<Ours, Theirs> && ...);
}

#define FOOTHILL_COMPARE(name, ...) \
  static_assert(CalledAlike(Functions().name, decltype(&cublasLt##name){}));
FOOTHILL_LT_FUNCTIONS(FOOTHILL_COMPARE)

}  // namespace
}  // namespace foothill::cuda::lt
