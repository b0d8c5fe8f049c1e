#include "cuda/gpu.h"

namespace foothill::cuda {
namespace {

aclError CodeOf(cudaError_t result) {
  switch (result) {
    case cudaErrorMemoryAllocation:
      return ACL_ERROR_RT_MEMORY_ALLOCATION;
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
    case cudaErrorSystemDriverMismatch:
      return ACL_ERROR_RT_NO_DEVICE;
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorPeerAccessUnsupported:
    case cudaErrorNotSupported:
      return ACL_ERROR_API_NOT_SUPPORT;
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
      return ACL_ERROR_RT_AICORE_EXCEPTION;
    default:
      return ACL_ERROR_RT_INTERNAL_ERROR;
  }
}

const char* ExpectationOf(cudaError_t result) {
  if (result == cudaErrorNoKernelImageForDevice) {
    return "; expected a GPU as new as the architectures that Foothill was built for";
  }
  if (result == cudaErrorInitializationError) {
    return "; expected a working driver, and no fork since the first call of CUDA";
  }
  switch (CodeOf(result)) {
    case ACL_ERROR_RT_MEMORY_ALLOCATION:
      return "; expected a request that fits the free memory";
    case ACL_ERROR_RT_NO_DEVICE:
      return "; expected an NVIDIA GPU and a driver for this version of CUDA";
    case ACL_ERROR_RT_AICORE_EXCEPTION:
      return "; expected tensors within device memory. This process cannot use CUDA again";
    default:
      return "";
  }
}

}  // namespace

Status Check(const char* what, cudaError_t result) {
  if (result == cudaSuccess) return {};
  return Error(CodeOf(result), "CUDA error ", static_cast<int>(result), " in ", what, ": ",
               cudaGetErrorString(result), ExpectationOf(result));
}

Status Gpu::Open(int ordinal) {
  facts_.ordinal = ordinal;
  int major = 0;
  int minor = 0;
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &facts_.multiprocessors, cudaDevAttrMultiProcessorCount,
                    ordinal);
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &facts_.max_blocks, cudaDevAttrMaxGridDimX, ordinal);
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &major, cudaDevAttrComputeCapabilityMajor, ordinal);
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &minor, cudaDevAttrComputeCapabilityMinor, ordinal);
  facts_.architecture = 10 * major + minor;
  return {};
}

bool Gpu::Defer(cudaError_t result) {
  cudaError_t none = cudaSuccess;
  if (result != cudaSuccess && !IsExiting(result)) failure_.compare_exchange_strong(none, result);
  return result == cudaSuccess;
}

Status Gpu::TakeFailure() { return Check("earlier work", failure_.exchange(cudaSuccess)); }

}  // namespace foothill::cuda
