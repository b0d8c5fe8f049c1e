#include "cuda/stream.h"

#include <utility>

namespace foothill::cuda {
namespace {

// A staged copy takes two of CUDA's commands for each filling of the block.
constexpr size_t kMostBounceBytes = size_t{8} << 20;
constexpr size_t kLeastBounceBytes = size_t{256} << 10;

// Calls `allocate`, and again after the back end has given up the memory that it does not use.
template <class Allocate>
Status WithSpareMemory(GpuResources& resources, const Allocate& allocate) {
  Status status = allocate();
  if (status.code() != ACL_ERROR_RT_MEMORY_ALLOCATION) return status;
  RunPostponedFrees();
  resources.temporaries.Trim();
  FOOTHILL_CUDA_TRY(resources.gpu.Enter);
  return allocate();
}

}  // namespace

CudaStream::~CudaStream() {
  ledger_->Abandon();
  if (handle_ != nullptr && gpu().Defer(gpu().Enter())) gpu().Defer(cudaStreamDestroy(handle_));
}

Status CudaStream::Open() {
  FOOTHILL_CUDA_TRY(gpu().Enter);
  FOOTHILL_TRY(resources_.temporaries.Open());
  FOOTHILL_CUDA_TRY(cudaStreamCreateWithFlags, &handle_, cudaStreamNonBlocking);
  return {};
}

Status CudaStream::Allocate(size_t bytes, Memory* memory) {
  if (resources_.temporaries.handle() == nullptr) return AllocateWithoutPool(bytes, memory);
  return WithSpareMemory(resources_, [&] { return AllocateFromPool(bytes, memory); });
}

Status CudaStream::Load(const void* kernel) {
  if (loaded_.contains(kernel)) return {};
  FOOTHILL_TRY(WithSpareMemory(resources_, [kernel] {
    cudaFuncAttributes attributes;
    return Check("the loading of a kernel", cudaFuncGetAttributes(&attributes, kernel));
  }));
  loaded_.insert(kernel);
  return {};
}

Status CudaStream::GetBounceBlock(std::span<std::byte>* block) {
  for (size_t bytes = kMostBounceBytes; !bounce_; bytes /= 2) {
    Status status = AllocatePinnedBlock(gpu(), bytes, &bounce_);
    if (!status.ok() && bytes == kLeastBounceBytes) return status;
    bounce_bytes_ = bytes;
  }
  *block = {bounce_.get(), bounce_bytes_};
  return {};
}

Status CudaStream::PrepareReceipt(std::shared_ptr<Receipt>* receipt, ReceiptOrder* order) {
  if (!findings_) {
    std::shared_ptr<Findings> taken;
    FOOTHILL_TRY(WithSpareMemory(resources_, [&] { return resources_.findings.Take(&taken); }));
    FOOTHILL_CUDA_TRY(cudaMemsetAsync, taken.get(), 0, sizeof(Findings), handle_);
    findings_ = std::move(taken);
  }
  FOOTHILL_TRY(Load(ReceiptKernel()));
  order->findings = findings();
  return resources_.receipts.Take(receipt);
}

// Without the receipt a failure could go unnoticed, so the next wait reports CUDA's error instead.
void CudaStream::SendReceipt(const ReceiptOrder& order) noexcept {
  if (!gpu().Defer(QueueReceipt(order, handle_))) Ledger::Cancel(order);
}

Status CudaStream::AllocateFromPool(size_t bytes, Memory* memory) {
  void* address = nullptr;
  FOOTHILL_CUDA_TRY(cudaMallocFromPoolAsync, &address, bytes, resources_.temporaries.handle(),
                    handle_);
  memory->reset(static_cast<std::byte*>(address),
                [this](void* block) { gpu().Defer(cudaFreeAsync(block, handle_)); });
  return {};
}

// This frees the temporaries of earlier launches, even though that may wait for the GPU, since they
// would otherwise pile up until it is full.
Status CudaStream::AllocateWithoutPool(size_t bytes, Memory* memory) {
  RunPostponedFrees();
  Memory block;
  FOOTHILL_TRY(AllocateOnGpu(gpu(), bytes, &block));
  memory->reset(block.get(), [this, slot = Keeper::Slot(block)](void* /*block*/) mutable {
    keeper_.Keep(slot, handle_);
  });
  return {};
}

}  // namespace foothill::cuda
