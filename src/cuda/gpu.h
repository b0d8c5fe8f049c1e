#pragma once

#include <cuda_runtime.h>

#include <atomic>

#include "base/status.h"
#include "cuda/job.h"

// Returns from a function that gives a Status, unless the CUDA call succeeds.
#define FOOTHILL_CUDA_TRY(function, ...) \
  FOOTHILL_TRY(::foothill::cuda::Check(#function, function(__VA_ARGS__)))

namespace foothill::cuda {

// A CUDA result as an AscendCL code, with a message that names `what` and the cause.
Status Check(const char* what, cudaError_t result);

// Whether the result says no more than that the process is ending, and CUDA has gone first.
inline bool IsExiting(cudaError_t result) { return result == cudaErrorCudartUnloading; }

class Gpu {
 public:
  // Creates no context.
  Status Open(int ordinal);

  // Makes this the calling thread's CUDA device.
  cudaError_t Enter() const { return cudaSetDevice(ordinal()); }

  // Keeps the failure of a call whose caller cannot report one. True if the call succeeded.
  bool Defer(cudaError_t result);
  // The same for the answer to a query. Work that has failed counts as ended.
  bool HasEnded(cudaError_t answer);
  // A failure that has ended CUDA for the process stays, so that every thread finds it.
  Status TakeFailure();

  int ordinal() const { return facts_.ordinal; }
  const GpuFacts& facts() const { return facts_; }

 private:
  GpuFacts facts_;
  std::atomic<cudaError_t> failure_{cudaSuccess};
};

}  // namespace foothill::cuda
