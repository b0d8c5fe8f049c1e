#include "cuda/receipt.h"

namespace foothill::cuda {
namespace {

__device__ uint64_t ReadGpuClock() {
#ifdef __CUDACC__
  uint64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
#else
  return emulator::GlobalTimer();
#endif
}

// One thread runs it. It ignores its guard, since the host expects every receipt.
__global__ void WriteReceipt(const ReceiptOrder order, Guard /*guard*/) {
  order.receipt->nanoseconds = ReadGpuClock();
  if (order.awaited != nullptr) {
    const volatile uint64_t& last_failed = order.awaited->findings.last_failed;
    if (last_failed > order.awaited_sound) order.findings->last_failed = order.number;
  }
  order.receipt->findings = *order.findings;
  __threadfence_system();
  *static_cast<volatile uint32_t*>(&order.receipt->done) = 1;
}

}  // namespace

const void* ReceiptKernel() { return reinterpret_cast<const void*>(WriteReceipt); }

cudaError_t QueueReceipt(const ReceiptOrder& order, cudaStream_t stream) {
  cudaLaunchConfig_t config = {};
  config.gridDim = dim3(1);
  config.blockDim = dim3(1);
  config.stream = stream;
  return cudaLaunchKernelEx(&config, WriteReceipt, order, Guard{});
}

}  // namespace foothill::cuda
