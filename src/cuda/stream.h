#pragma once

#include <memory>
#include <unordered_set>

#include "cuda/blocks.h"
#include "cuda/event.h"
#include "cuda/keeper.h"
#include "cuda/ledger.h"
#include "cuda/memory_pool.h"
#include "cuda/slot_pool.h"

namespace foothill::cuda {

// What the streams of one GPU share.
struct GpuResources {
  Gpu gpu;
  EventPool events{gpu};
  MemoryPool temporaries{gpu};
  SlotPool<Findings> findings{gpu, AllocateOnGpu};
  SlotPool<Receipt> receipts{gpu, AllocatePinnedBlock};
};

// A CUDA stream, with what its work needs. Only the queue's submitter calls the methods that are
// not accessors, and it has entered the GPU.
class CudaStream {
 public:
  CudaStream(GpuResources& resources, FailureLog& failures)
      : resources_(resources),
        failures_(failures),
        ledger_(std::make_shared<Ledger>(failures)),
        keeper_(resources.events) {}
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;
  // Its work must have ended.
  ~CudaStream();

  Status Open();

  cudaStream_t handle() const { return handle_; }
  Gpu& gpu() const { return resources_.gpu; }
  EventPool& events() const { return resources_.events; }
  FailureLog& failures() const { return failures_; }
  Ledger& ledger() const { return *ledger_; }
  Keeper& keeper() { return keeper_; }
  // Null until the first receipt is prepared.
  Findings* findings() const { return findings_.get(); }

  // Device memory, which may be released as soon as the work that uses it is queued.
  Status Allocate(size_t bytes, Memory* memory);
  // CUDA would otherwise load the kernel at its first launch, and may lack the memory then.
  Status Load(const void* kernel);
  // The pinned block through which this stream stages copies.
  Status GetBounceBlock(std::span<std::byte>* block);

  // Takes all that a ledger's entry needs, so that sending its receipt lacks nothing.
  Status PrepareReceipt(std::shared_ptr<Receipt>* receipt, ReceiptOrder* order);
  void SendReceipt(const ReceiptOrder& order) noexcept;

 private:
  Status AllocateFromPool(size_t bytes, Memory* memory);
  Status AllocateWithoutPool(size_t bytes, Memory* memory);

  GpuResources& resources_;
  FailureLog& failures_;
  const std::shared_ptr<Ledger> ledger_;
  Keeper keeper_;
  cudaStream_t handle_ = nullptr;
  std::shared_ptr<Findings> findings_;
  std::unordered_set<const void*> loaded_;
  Memory bounce_;
  size_t bounce_bytes_ = 0;
};

}  // namespace foothill::cuda
