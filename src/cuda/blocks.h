#pragma once

#include <functional>
#include <new>

#include "cuda/gpu.h"
#include "plan/backend.h"

// Giving memory back to CUDA may wait for the whole GPU. A submission and a wait with a time limit
// must not, so they leave their frees to the next call that may.
namespace foothill::cuda {

// Postpones the frees of this thread for as long as it lives.
class FreesPostponed {
 public:
  FreesPostponed();
  FreesPostponed(const FreesPostponed&) = delete;
  FreesPostponed& operator=(const FreesPostponed&) = delete;
  ~FreesPostponed();

  static bool OnThisThread();
  static void Add(Gpu& gpu, std::function<cudaError_t()> free);
};

// Runs them in their order. It may change the thread's CUDA device.
void RunPostponedFrees();

// Calls `free` on the GPU, now or later, but after every free that was asked for earlier.
template <class Free>
void FreeOn(Gpu& gpu, const Free& free) noexcept {
  try {
    if (FreesPostponed::OnThisThread()) return FreesPostponed::Add(gpu, free);
  } catch (const std::bad_alloc&) {
    // Waiting is better than leaking.
  }
  RunPostponedFrees();
  if (gpu.Defer(gpu.Enter())) gpu.Defer(free());
}

// Each owns a block from cudaMalloc or cudaHostAlloc. Every GPU can use the second.
Status AllocateOnGpu(Gpu& gpu, size_t bytes, Memory* memory);
Status AllocatePinnedBlock(Gpu& gpu, size_t bytes, Memory* memory);

}  // namespace foothill::cuda
