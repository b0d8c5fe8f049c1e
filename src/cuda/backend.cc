#include <algorithm>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cuda/dispatch.h"
#include "cuda/entry.h"
#include "cuda/gpu.h"
#include "cuda/queue.h"
#include "cuda/virtual_memory.h"

namespace foothill::cuda {
namespace {

// The addresses at which no block may start.
class Pins {
 public:
  Memory Add(std::byte* start) {
    Memory pin(start, [this](std::byte* pinned) {
      const std::lock_guard lock(mutex_);
      starts_.erase(pinned);
    });
    const std::lock_guard lock(mutex_);
    starts_.insert(start);
    return pin;
  }

  // How far from `address` the first aligned one is that is not pinned.
  size_t LeadFrom(const std::byte* address) const {
    size_t lead = (0 - reinterpret_cast<uintptr_t>(address)) % kMemoryAlignment;
    const std::lock_guard lock(mutex_);
    while (starts_.contains(address + lead)) lead += kMemoryAlignment;
    return lead;
  }

 private:
  mutable std::mutex mutex_;
  std::set<const std::byte*> starts_;
};

// CUDA does not promise kMemoryAlignment, and knows no pins. Only a block that cannot start where
// CUDA put it is replaced by a padded one.
template <class Allocate, class Free>
Status AllocateAligned(size_t bytes, const Pins& pins, const Allocate& allocate, const Free& free,
                       Memory* memory) {
  for (size_t padding = 0;;) {
    void* address = nullptr;
    FOOTHILL_TRY(allocate(&address, bytes + padding));
    const Memory block(static_cast<std::byte*>(address), free);
    const size_t lead = pins.LeadFrom(block.get());
    if (lead <= padding) {
      *memory = Memory(block, block.get() + lead);
      return {};
    }
    padding = std::max({lead, 2 * padding, kMemoryAlignment});
  }
}

class CudaBackend final : public Backend {
 public:
  explicit CudaBackend(int count) : gpus_(count), queues_(count) {}

  Status Open() {
    for (int i = 0; i < DeviceCount(); ++i) FOOTHILL_TRY(gpus_[i].Open(i));
    instruction_set_ = Concat("sm_", gpus_[0].facts().architecture);
    return {};
  }

  const char* Name() const override { return "cuda"; }
  const char* InstructionSet() const override { return instruction_set_.c_str(); }
  int DeviceCount() const override { return static_cast<int>(gpus_.size()); }

  Status CanAccessPeer(int device, int peer, bool* can) const override {
    int answer = 1;
    if (device != peer) FOOTHILL_CUDA_TRY(cudaDeviceCanAccessPeer, &answer, device, peer);
    *can = answer != 0;
    return {};
  }

  Status EnablePeerAccess(int device, int peer) override {
    if (device == peer) return {};
    bool can = false;
    FOOTHILL_TRY(CanAccessPeer(device, peer, &can));
    if (!can) return Check("cudaDeviceCanAccessPeer", cudaErrorPeerAccessUnsupported);
    FOOTHILL_CUDA_TRY(cudaSetDevice, device);
    const cudaError_t result = cudaDeviceEnablePeerAccess(peer, 0);
    if (result == cudaErrorPeerAccessAlreadyEnabled) return {};
    return Check("cudaDeviceEnablePeerAccess", result);
  }

  Status Allocate(int device, size_t bytes, Memory* memory, size_t* slack) override {
    *slack = 0;  // it would take memory here
    FOOTHILL_CUDA_TRY(cudaSetDevice, device);
    const auto allocate = [](void** address, size_t size) {
      return Check("cudaMalloc", cudaMalloc(address, size));
    };
    return AllocateAligned(bytes, pins_, allocate, Freer(device, cudaFree), memory);
  }

  // Every GPU can use the memory. It comes from one that is in use, to start no further context.
  Status AllocateHost(size_t bytes, Memory* memory) override {
    const int device = used_device_;
    FOOTHILL_CUDA_TRY(cudaSetDevice, device);
    const auto allocate = [](void** address, size_t size) {
      return Check("cudaHostAlloc", cudaHostAlloc(address, size, cudaHostAllocPortable));
    };
    return AllocateAligned(bytes, pins_, allocate, Freer(device, cudaFreeHost), memory);
  }

  Status GetMemoryInfo(int device, size_t* free, size_t* total) const override {
    FOOTHILL_CUDA_TRY(cudaSetDevice, device);
    FOOTHILL_CUDA_TRY(cudaMemGetInfo, free, total);
    return {};
  }

  Status RegisterHost(void* address, size_t bytes, Memory* memory) override {
    const int device = used_device_;
    int can = 0;
    FOOTHILL_CUDA_TRY(cudaDeviceGetAttribute, &can, cudaDevAttrCanUseHostPointerForRegisteredMem,
                      device);
    if (can == 0) {
      return {ACL_ERROR_API_NOT_SUPPORT,
              "this GPU cannot use registered memory at the host's address; expected memory from "
              "aclrtMallocHost instead"};
    }
    FOOTHILL_CUDA_TRY(cudaSetDevice, device);
    FOOTHILL_CUDA_TRY(cudaHostRegister, address, bytes,
                      cudaHostRegisterPortable | cudaHostRegisterMapped);
    *memory = Memory(static_cast<std::byte*>(address), Freer(device, cudaHostUnregister));
    return {};
  }

  Memory Pin(std::byte* start) override { return pins_.Add(start); }

  // The addresses of a freed block go back to CUDA, which then no longer knows them.
  bool Owns(const AddressRange& /*range*/) const override { return false; }

  // If CUDA itself fails, the launch is left to report that.
  bool CanBorrow(const void* address) const override {
    cudaPointerAttributes attributes{};
    return cudaPointerGetAttributes(&attributes, address) != cudaSuccess ||
           attributes.type != cudaMemoryTypeUnregistered;
  }

  Status ReserveAddresses(size_t bytes, Memory* addresses) override {
    return cuda::ReserveAddresses(gpus_[used_device_], bytes, addresses);
  }

  Status AllocatePages(int device, size_t bytes, std::unique_ptr<Pages>* pages) override {
    return cuda::AllocatePages(gpus_[device], bytes, pages);
  }

  bool Supports(const Step& step) const override { return IsSupported(step); }

  // A step takes its scratch memory when it is launched.
  Status GetStepMemory(const Step& step, StepMemory* memory) const override {
    *memory = {};
    return CheckSupported(step);
  }

  Status CreateQueue(int device, FailureLog& failures, std::unique_ptr<Queue>* queue) override {
    used_device_ = device;
    return queues_[device].Create(gpus_[device], failures, queue);
  }

  void Drain(int device) override { queues_[device].Drain(); }

 private:
  struct FreeOnGpu {
    Gpu& gpu;
    cudaError_t (*free)(void*);

    void operator()(void* address) const {
      if (gpu.Defer(gpu.Enter())) gpu.Defer(free(address));
    }
  };

  FreeOnGpu Freer(int device, cudaError_t (*free)(void*)) { return {gpus_[device], free}; }

  std::vector<Gpu> gpus_;
  std::vector<Queues> queues_;  // by device
  std::atomic<int> used_device_{0};
  Pins pins_;
  std::string instruction_set_;
};

Status OpenBackend(std::unique_ptr<Backend>* backend) {
  int driver = 0;
  FOOTHILL_CUDA_TRY(cudaDriverGetVersion, &driver);
  if (driver == 0) {
    return {ACL_ERROR_RT_NO_DEVICE,
            "FOOTHILL_BACKEND is cuda, but no CUDA driver is installed; expected NVIDIA's "
            "libcuda.so.1"};
  }
  int count = 0;
  FOOTHILL_CUDA_TRY(cudaGetDeviceCount, &count);
  if (count == 0) return Check("cudaGetDeviceCount", cudaErrorNoDevice);
  auto opened = std::make_unique<CudaBackend>(count);
  FOOTHILL_TRY(opened->Open());
  *backend = std::move(opened);
  return {};
}

}  // namespace
}  // namespace foothill::cuda

void FoothillOpenCuda9(std::unique_ptr<foothill::Backend>* backend, foothill::Status* status) {
  *status = foothill::cuda::OpenBackend(backend);
}
