#include "cuda/registration.h"

#include "cuda/blocks.h"

namespace foothill::cuda {
namespace {

// CUDA has no error of its own for pages that it cannot pin for writing.
bool RefusesPages(cudaError_t result) {
  return result == cudaErrorInvalidValue || result == cudaErrorOperatingSystem;
}

}  // namespace

Status RegisterHostMemory(Gpu& gpu, void* address, size_t bytes, Memory* memory) {
  int same_address = 0;
  int read_only = 0;
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &same_address,
                    cudaDevAttrCanUseHostPointerForRegisteredMem, gpu.ordinal());
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &read_only, cudaDevAttrHostRegisterReadOnlySupported,
                    gpu.ordinal());
  if (same_address == 0) {
    return {ACL_ERROR_API_NOT_SUPPORT,
            "this GPU cannot use registered memory at the host's address; expected memory from "
            "aclrtMallocHost instead"};
  }
  RunPostponedFrees();
  FOOTHILL_CUDA_TRY(gpu.Enter);
  constexpr unsigned kFlags = cudaHostRegisterPortable | cudaHostRegisterMapped;
  cudaError_t result = cudaHostRegister(address, bytes, kFlags);
  if (RefusesPages(result) && read_only != 0) {
    result = cudaHostRegister(address, bytes, kFlags | cudaHostRegisterReadOnly);
  }
  const auto refuse = [&](const char* reason) {
    return Error(ACL_ERROR_RT_PARAM_INVALID, "CUDA cannot pin the ", bytes,
                 " bytes at ptr, which is ", address, " (error ", static_cast<int>(result), ")",
                 reason);
  };
  if (result == cudaErrorHostMemoryAlreadyRegistered) {
    return refuse(", since other code has pinned some of them; expected memory that is not pinned");
  }
  if (RefusesPages(result)) {
    return refuse(read_only != 0 ? "; expected ordinary host memory that is mapped"
                                 : "; expected ordinary host memory that is writable, since this "
                                   "GPU cannot register read-only pages");
  }
  FOOTHILL_TRY(Check("cudaHostRegister", result));
  // This is never postponed, since the owner of the memory may unmap it next.
  memory->reset(static_cast<std::byte*>(address), [&gpu](void* start) {
    if (gpu.Defer(gpu.Enter())) gpu.Defer(cudaHostUnregister(start));
  });
  return {};
}

}  // namespace foothill::cuda
