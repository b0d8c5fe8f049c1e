#include "cuda/blocks.h"

#include <atomic>
#include <mutex>
#include <utility>
#include <vector>

namespace foothill::cuda {
namespace {

struct DueFrees {
  std::mutex running;  // makes a caller wait for the frees that another has taken
  std::mutex mutex;    // guards the list
  std::vector<std::pair<Gpu*, std::function<cudaError_t()>>> list;
};

thread_local int postponing_scopes = 0;
std::atomic<size_t> unfinished_frees{0};

DueFrees& Due() {
  static auto& due = *new DueFrees;
  return due;
}

Memory OwnBlock(Gpu& gpu, void* address, cudaError_t (*free)(void*)) {
  return {static_cast<std::byte*>(address),
          [&gpu, free](void* block) { FreeOn(gpu, [=] { return free(block); }); }};
}

}  // namespace

FreesPostponed::FreesPostponed() { ++postponing_scopes; }

FreesPostponed::~FreesPostponed() { --postponing_scopes; }

bool FreesPostponed::OnThisThread() { return postponing_scopes > 0; }

void FreesPostponed::Add(Gpu& gpu, std::function<cudaError_t()> free) {
  const std::lock_guard lock(Due().mutex);
  Due().list.emplace_back(&gpu, std::move(free));
  ++unfinished_frees;
}

void RunPostponedFrees() {
  if (unfinished_frees == 0) return;
  const std::lock_guard running(Due().running);
  std::unique_lock lock(Due().mutex);
  const auto taken = std::exchange(Due().list, {});
  lock.unlock();
  for (const auto& [gpu, free] : taken) {
    if (gpu->Defer(gpu->Enter())) gpu->Defer(free());
  }
  unfinished_frees -= taken.size();
}

Status AllocateOnGpu(Gpu& gpu, size_t bytes, Memory* memory) {
  void* address = nullptr;
  FOOTHILL_CUDA_TRY(gpu.Enter);
  FOOTHILL_CUDA_TRY(cudaMalloc, &address, bytes);
  *memory = OwnBlock(gpu, address, cudaFree);
  return {};
}

Status AllocatePinnedBlock(Gpu& gpu, size_t bytes, Memory* memory) {
  void* address = nullptr;
  FOOTHILL_CUDA_TRY(gpu.Enter);
  FOOTHILL_CUDA_TRY(cudaHostAlloc, &address, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
  *memory = OwnBlock(gpu, address, cudaFreeHost);
  return {};
}

}  // namespace foothill::cuda
