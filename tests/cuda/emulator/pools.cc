// Stream-ordered pools. Each allocation is a block of its own, so that AddressSanitizer sees a use
// after its free. The pool only keeps the count of freed bytes, which it takes from the GPU until a
// synchronisation or a trim gives them back.

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>

#include "counts.h"
#include "launcher.h"
#include "machine.h"

// NOLINTNEXTLINE(readability-identifier-naming): CUDA's spelling
struct CUmemPoolHandle_st {
  uint64_t threshold = 0;
  size_t spare_bytes = 0;
  std::map<void*, size_t> blocks;

  void Shrink(size_t most) {
    foothill::emulator::ReturnDeviceBytes(spare_bytes - std::min(spare_bytes, most));
    spare_bytes = std::min(spare_bytes, most);
  }
};

namespace foothill::emulator {
namespace {

std::list<CUmemPoolHandle_st>& Pools() {
  static auto& pools = *new std::list<CUmemPoolHandle_st>;
  return pools;
}

void ReturnToPool(void* address) {
  for (CUmemPoolHandle_st& pool : Pools()) {
    const auto block = pool.blocks.extract(address);
    if (block.empty()) continue;
    FreeBlock(address, false);
    if (TakeDeviceBytes(block.mapped())) pool.spare_bytes += block.mapped();
    return;
  }
  Abort("a bad free in stream order");
}

}  // namespace

void ShrinkPools() {
  for (CUmemPoolHandle_st& pool : Pools()) pool.Shrink(pool.threshold);
}

}  // namespace foothill::emulator

using namespace foothill::emulator;

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  FOOTHILL_EMULATED_CALL();
  if (Emulates("no-pools")) return cudaErrorNotSupported;
  if (properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type != cudaMemLocationTypeDevice) {
    return cudaErrorInvalidValue;
  }
  *pool = &Pools().emplace_back();
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr /*attribute*/,
                                    void* value) {
  FOOTHILL_EMULATED_CALL();
  pool->threshold = *static_cast<const uint64_t*>(value);
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  FOOTHILL_EMULATED_CALL();
  pool->Shrink(bytes);
  return cudaSuccess;
}

cudaError_t cudaMallocFromPoolAsync(void** address, size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t /*stream*/) {
  FOOTHILL_EMULATED_CALL();
  if (Emulates("empty-pool")) return cudaErrorMemoryAllocation;
  if (bytes > pool->spare_bytes) ++Count("pool growths");
  pool->Shrink(pool->spare_bytes - std::min(bytes, pool->spare_bytes));
  const cudaError_t result = AllocateBlock(address, bytes, false);
  if (result == cudaSuccess) pool->blocks[*address] = bytes;
  return result;
}

cudaError_t cudaFreeAsync(void* address, cudaStream_t stream) {
  return QueueWork(stream, [address] { ReturnToPool(address); });
}
