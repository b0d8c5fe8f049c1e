#include "cuda/gpu.h"

namespace foothill::cuda {
namespace {

// After these, CUDA's documentation says that the process must be restarted.
bool EndsCuda(cudaError_t result) {
  // Some toolkits have no names for them: a contained error, and leaked tensor memory.
  if (const int number = result; number == 226 || number == 721) return true;
  switch (result) {
    case cudaErrorECCUncorrectable:
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorMpsClientTerminated:
    case cudaErrorExternalDevice:
      return true;
    default:
      return false;
  }
}

struct Meaning {
  aclError code;
  const char* expectation;
};

Meaning MeaningOf(cudaError_t result) {
  switch (result) {
    case cudaErrorMemoryAllocation:
      return {ACL_ERROR_RT_MEMORY_ALLOCATION, "; expected a request that fits the free memory"};
    case cudaErrorNoDevice:
    case cudaErrorInsufficientDriver:
    case cudaErrorStubLibrary:
      return {ACL_ERROR_RT_NO_DEVICE,
              "; expected an NVIDIA GPU and a driver for this version of CUDA"};
    case cudaErrorCallRequiresNewerDriver:
      return {ACL_ERROR_RT_NO_DEVICE, "; expected a newer driver"};
    case cudaErrorUnsupportedPtxVersion:
      return {ACL_ERROR_RT_NO_DEVICE,
              "; expected a newer driver, or a build with this GPU's architecture in CUDA_ARCHS"};
    case cudaErrorSystemNotReady:
      return {ACL_ERROR_RT_NO_DEVICE,
              "; expected the driver's daemons, such as the fabric manager, to be running"};
    case cudaErrorSystemDriverMismatch:
      return {ACL_ERROR_RT_NO_DEVICE,
              "; expected a libcuda.so.1 of the same version as the driver's kernel module"};
    case cudaErrorCompatNotSupportedOnDevice:
      return {ACL_ERROR_RT_NO_DEVICE,
              "; expected a newer driver in place of CUDA's forward-compatibility package"};
    case cudaErrorNoKernelImageForDevice:
      return {ACL_ERROR_API_NOT_SUPPORT,
              "; expected a GPU as new as the architectures that Foothill was built for"};
    case cudaErrorPeerAccessUnsupported:
    case cudaErrorNotSupported:
      return {ACL_ERROR_API_NOT_SUPPORT, ""};
    case cudaErrorInitializationError:
      return {ACL_ERROR_RT_INTERNAL_ERROR,
              "; expected a working driver, and no fork since the first call of CUDA"};
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
      return {ACL_ERROR_RT_AICORE_EXCEPTION, "; expected tensors within device memory"};
    default:
      return {EndsCuda(result) ? ACL_ERROR_RT_AICORE_EXCEPTION : ACL_ERROR_RT_INTERNAL_ERROR, ""};
  }
}

}  // namespace

Status Check(const char* what, cudaError_t result) {
  if (result == cudaSuccess) return {};
  const auto [code, expectation] = MeaningOf(result);
  return Error(code, "CUDA error ", static_cast<int>(result), " in ", what, ": ",
               cudaGetErrorString(result), expectation,
               EndsCuda(result) ? ". This process cannot use CUDA again" : "");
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
  if (result == cudaSuccess) return true;
  cudaError_t none = cudaSuccess;
  if (EndsCuda(result)) {
    failure_ = result;
  } else if (!IsExiting(result)) {
    failure_.compare_exchange_strong(none, result);
  }
  return false;
}

bool Gpu::HasEnded(cudaError_t answer) {
  if (answer == cudaErrorNotReady) return false;
  Defer(answer);
  return true;
}

Status Gpu::TakeFailure() {
  cudaError_t failure = failure_;
  while (!EndsCuda(failure) && !failure_.compare_exchange_weak(failure, cudaSuccess)) continue;
  return Check("earlier work", failure);
}

}  // namespace foothill::cuda
