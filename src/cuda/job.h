#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cuda/gpu.h"
#include "plan/iteration_space.h"
#include "plan/launch.h"

namespace foothill::cuda {

inline constexpr int kBlockThreads = 256;
inline constexpr int64_t kScratchBytes = int64_t{1} << 20;

constexpr int64_t DivideUp(int64_t count, int64_t unit) {
  return count / unit + (count % unit > 0 ? 1 : 0);
}

// By value, since device code cannot refer to a constant of the host's.
constexpr int64_t Min(int64_t a, int64_t b) { return a < b ? a : b; }

// One step on its way into a stream.
struct Job {
  const Launch& launch;
  const Step& step;
  const Gpu& gpu;
  cudaStream_t stream;
  void*& stream_scratch;

  // Operands are numbered as in Offsets.
  int OperandCount() const { return static_cast<int>(step.outputs.size() + step.inputs.size()); }
  DType TypeOf(int operand) const { return OperandOf(step, operand).dtype; }
  std::byte* Address(int operand) const { return launch.Address(OperandOf(step, operand)); }

  // How many blocks of kBlockThreads fill the GPU.
  int64_t FullGrid() const { return int64_t{8} * gpu.multiprocessors(); }

  // kScratchBytes that hold anything. The stream gets them when it first needs them.
  Status GetScratch(void** scratch) const {
    if (stream_scratch == nullptr) {
      FOOTHILL_CUDA_TRY(cudaMallocAsync, scratch, kScratchBytes, stream);
      stream_scratch = *scratch;
    }
    *scratch = stream_scratch;
    return {};
  }

  // A grid may have fewer blocks than there are tiles, so each kernel strides over them.
  template <class Arguments>
  Status Start(void (*kernel)(Arguments), const Arguments& arguments, int64_t tiles,
               int threads = kBlockThreads) const {
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(static_cast<unsigned>(std::min<int64_t>(tiles, gpu.max_blocks())));
    config.blockDim = dim3(threads);
    config.stream = stream;
    FOOTHILL_CUDA_TRY(cudaLaunchKernelEx, &config, kernel, arguments);
    return {};
  }
};

// Each queues the kernels of a step, and waits for nothing.
Status Run(const Job& job, const Copy& copy);
Status Run(const Job& job, const Fill& fill);
Status Run(const Job& job, const Iota& iota);
Status Run(const Job& job, const Map& map);
Status Run(const Job& job, const Reduce& reduce);  // but for a norm
Status Run(const Job& job, const Softmax& softmax);
Status Run(const Job& job, const KthValue& kth_value);
Status Run(const Job& job, const Random& random);

template <class Kind>
concept HasKernels = requires(const Job& job, const Kind& kind) {
  Run(job, kind);
};

inline Status Refusal() {
  return Error(ACL_ERROR_API_NOT_SUPPORT,
               "this call has no CUDA kernel; expected FOOTHILL_BACKEND=cpu, or an operator that "
               "`foothill ops` lists for cuda");
}

}  // namespace foothill::cuda
