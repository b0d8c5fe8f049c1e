#include "cuda/memory_pool.h"

#include <cstdint>

namespace foothill::cuda {
namespace {

// What the pool keeps through a synchronisation.
constexpr uint64_t kReleaseThreshold = uint64_t{1} << 30;

}  // namespace

Status MemoryPool::Open() {
  const std::lock_guard lock(opening_);
  if (pool_ != nullptr) return {};
  int supported = 0;
  FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &supported, cudaDevAttrMemoryPoolsSupported,
                    gpu_.ordinal());
  if (supported == 0) return {};
  cudaMemPoolProps properties = {};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = gpu_.ordinal();
  cudaMemPool_t pool = nullptr;
  FOOTHILL_CUDA_TRY(cudaMemPoolCreate, &pool, &properties);
  pool_ = pool;
  uint64_t threshold = kReleaseThreshold;
  FOOTHILL_CUDA_TRY(cudaMemPoolSetAttribute, pool, cudaMemPoolAttrReleaseThreshold, &threshold);
  return {};
}

void MemoryPool::Trim() const {
  if (pool_ != nullptr && gpu_.Defer(gpu_.Enter())) gpu_.Defer(cudaMemPoolTrimTo(pool_, 0));
}

}  // namespace foothill::cuda
