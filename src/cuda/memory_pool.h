#pragma once

#include <atomic>
#include <mutex>

#include "cuda/gpu.h"

namespace foothill::cuda {

// A GPU's stream-ordered pool for temporaries. CUDA's default pool would give its memory back at
// every synchronisation, and its settings belong to the program.
class MemoryPool {
 public:
  explicit MemoryPool(Gpu& gpu) : gpu_(gpu) {}

  // Creates the pool unless that is done. The caller has entered the GPU.
  Status Open();
  // Null if the GPU has no pools.
  cudaMemPool_t handle() const { return pool_; }

  // Gives back the memory of the temporaries whose work the host has seen finish.
  void Trim() const;

 private:
  Gpu& gpu_;
  std::mutex opening_;
  std::atomic<cudaMemPool_t> pool_{nullptr};
};

}  // namespace foothill::cuda
