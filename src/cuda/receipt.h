#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "cuda/findings.h"

namespace foothill::cuda {

// A stream's Findings as they were at one place in it. It lies in pinned host memory, so the host
// reads it without a call of CUDA's, and so does any other GPU.
struct Receipt {
  bool HasArrived() const { return __atomic_load_n(&done, __ATOMIC_ACQUIRE) != 0; }

  Findings findings;
  uint64_t nanoseconds;  // by the GPU's clock
  uint32_t done;         // written last
};

struct ReceiptOrder {
  Findings* findings;
  Receipt* receipt;
  uint64_t number;
  // For a wait: it fails first, as `number`, if this receipt shows a failure after `awaited_sound`.
  const Receipt* awaited = nullptr;
  uint64_t awaited_sound = 0;
};

// The kernel that QueueReceipt launches.
const void* ReceiptKernel();
cudaError_t QueueReceipt(const ReceiptOrder& order, cudaStream_t stream);

}  // namespace foothill::cuda
