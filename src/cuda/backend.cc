#include <algorithm>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "cuda/blocks.h"
#include "cuda/dispatch.h"
#include "cuda/entry.h"
#include "cuda/gpu.h"
#include "cuda/queue.h"
#include "cuda/registration.h"
#include "cuda/snapshots.h"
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
template <class Allocate>
Status AllocateAligned(Gpu& gpu, size_t bytes, const Pins& pins, const Allocate& allocate,
                       Memory* memory) {
  for (size_t padding = 0;;) {
    Memory block;
    FOOTHILL_TRY(allocate(gpu, bytes + padding, &block));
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
  explicit CudaBackend(int count) : queues_(count) {}

  Status Open() {
    for (int i = 0; i < DeviceCount(); ++i) FOOTHILL_TRY(GpuOf(i).Open(i));
    return {};
  }

  void SetVisibleDevices(std::span<const int> devices) override {
    visible_.assign(devices.begin(), devices.end());
    if (devices.empty()) return;
    used_device_ = devices.front();
    instruction_set_ = Concat("sm_", GpuOf(devices.front()).facts().architecture);
  }

  const char* Name() const override { return "cuda"; }
  const char* InstructionSet() const override { return instruction_set_.c_str(); }
  int DeviceCount() const override { return static_cast<int>(queues_.size()); }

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
    return WithAllOfGpu(device, [&] {
      return AllocateAligned(GpuOf(device), bytes, pins_, AllocateOnGpu, memory);
    });
  }

  // CUDA promises nothing about what follows a pinned block, so the guard bytes are part of it.
  Status AllocateHost(size_t bytes, Memory* memory) override {
    FOOTHILL_TRY(CheckAnyVisible());
    if (bytes > PTRDIFF_MAX) return Check("cudaHostAlloc", cudaErrorMemoryAllocation);
    RunPostponedFrees();
    return AllocateAligned(UsedGpu(), bytes + kGuardBytes, pins_, AllocatePinnedBlock, memory);
  }

  Status AllocateSnapshot(size_t bytes, Memory* memory) override {
    *memory = snapshots_.Take(UsedGpu(), bytes);
    if (*memory) return {};
    for (Queues& queues : queues_) queues.Reap();
    *memory = snapshots_.Take(UsedGpu(), bytes);
    return *memory ? Status() : AllocatePageable(bytes, memory);
  }

  Status GetMemoryInfo(int device, size_t* free, size_t* total) const override {
    queues_[device].FreeSpareMemory();
    FOOTHILL_CUDA_TRY(cudaSetDevice, device);
    FOOTHILL_CUDA_TRY(cudaMemGetInfo, free, total);
    return {};
  }

  void FreeSpareMemory() override {
    for (Queues& queues : queues_) queues.FreeSpareMemory();
  }

  Status RegisterHost(void* address, size_t bytes, Memory* memory) override {
    FOOTHILL_TRY(CheckAnyVisible());
    return RegisterHostMemory(UsedGpu(), address, bytes, memory);
  }

  Memory Pin(std::byte* start) override { return pins_.Add(start); }

  // The addresses of a freed block go back to CUDA, which then no longer knows them.
  bool Owns(const AddressRange& /*range*/) const override { return false; }

  // The question would open a context on the thread's current device, which may be a hidden one. If
  // CUDA itself fails, the launch is left to report that.
  bool CanBorrow(const void* address) const override {
    cudaPointerAttributes attributes{};
    return UsedGpu().Enter() != cudaSuccess ||
           cudaPointerGetAttributes(&attributes, address) != cudaSuccess ||
           attributes.type != cudaMemoryTypeUnregistered;
  }

  Status ReserveAddresses(size_t bytes, Memory* addresses) override {
    FOOTHILL_TRY(CheckAnyVisible());
    return cuda::ReserveAddresses(UsedGpu(), bytes, addresses);
  }

  Status AllocatePages(int device, size_t bytes, std::unique_ptr<Pages>* pages) override {
    return WithAllOfGpu(device,
                        [&] { return cuda::AllocatePages(GpuOf(device), visible_, bytes, pages); });
  }

  bool Supports(const Step& step) const override { return IsSupported(step); }

  // A step takes its scratch memory when it is launched.
  Status GetStepMemory(const Step& step, StepMemory* memory) const override {
    *memory = {};
    return CheckSupported(step);
  }

  Status CreateQueue(int device, FailureLog& failures, std::unique_ptr<Queue>* queue) override {
    FOOTHILL_TRY(queues_[device].Create(failures, queue));
    used_device_ = device;
    return {};
  }

  void Drain(int device) override { queues_[device].Drain(); }

 private:
  Gpu& GpuOf(int device) const { return queues_[device].gpu(); }
  // For what serves every GPU. One that is in use lends its context, so that no other is opened.
  Gpu& UsedGpu() const { return GpuOf(used_device_); }

  Status CheckAnyVisible() const {
    if (!visible_.empty()) return {};
    return {ACL_ERROR_RT_NO_DEVICE,
            "CUDA needs a GPU for this, but none is visible; expected one in "
            "ASCEND_RT_VISIBLE_DEVICES"};
  }

  // Calls `allocate`, and again if it lacked memory that finished or queued work may have held.
  template <class Allocate>
  Status WithAllOfGpu(int device, const Allocate& allocate) {
    RunPostponedFrees();
    Status status = allocate();
    if (status.code() != ACL_ERROR_RT_MEMORY_ALLOCATION) return status;
    queues_[device].Drain();
    queues_[device].FreeSpareMemory();
    return allocate();
  }

  mutable std::vector<Queues> queues_;  // by device; a query of free memory tidies them
  std::vector<int> visible_;
  std::atomic<int> used_device_{0};
  Pins pins_;
  SnapshotArena snapshots_;
  std::string instruction_set_ = "none";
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

const char* FoothillCudaVersion() { return foothill::cuda::BuildVersion(); }

void FoothillOpenCuda(std::unique_ptr<foothill::Backend>* backend, foothill::Status* status) {
  *status = foothill::cuda::OpenBackend(backend);
}
