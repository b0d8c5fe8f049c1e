#include "cpu/backend.h"

#include "cpu/device_heap.h"
#include "cpu/engine.h"
#include "cpu/execute.h"
#include "cpu/memory.h"
#include "cpu/pages.h"
#include "cpu/queue.h"
#include "cpu/threads.h"

namespace foothill::cpu {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Kernels& kernels, int device_count)
      : kernels_(kernels), device_count_(device_count) {}

  const char* Name() const override { return "cpu"; }
  const char* InstructionSet() const override { return InstructionSetOf(kernels_); }
  int DeviceCount() const override { return device_count_; }
  bool SharesMemoryWithHost() const override { return true; }

  Status CanAccessPeer(int /*device*/, int /*peer*/, bool* can) const override {
    *can = true;
    return {};
  }

  Status EnablePeerAccess(int /*device*/, int /*peer*/) override { return {}; }

  Status Allocate(int /*device*/, size_t bytes, Memory* memory, size_t* slack) override {
    *slack = SlackFor(bytes);
    return AllocateBlock(bytes, *slack, Purpose::kDeviceMemory, memory);
  }

  Status AllocateHost(size_t bytes, Memory* memory) override {
    return AllocateBlock(bytes, 0, Purpose::kOther, memory);
  }

  Status GetMemoryInfo(int /*device*/, size_t* free, size_t* total) const override {
    *free = FreeMemory();
    *total = TotalMemory();
    return {};
  }

  void FreeSpareMemory() override { FreeSpareTemporary(); }

  Status RegisterHost(void* address, size_t /*bytes*/, Memory* memory) override {
    *memory = Memory(Memory(), static_cast<std::byte*>(address));
    return {};
  }

  Memory Pin(std::byte* start) override { return PinBlock(start); }

  bool Owns(const AddressRange& range) const override { return DeviceHeap::Get().Owns(range); }
  bool CanBorrow(const void* /*address*/) const override { return true; }

  Status ReserveAddresses(size_t bytes, Memory* addresses) override {
    return cpu::ReserveAddresses(bytes, addresses);
  }

  Status AllocatePages(int /*device*/, size_t bytes, std::unique_ptr<Pages>* pages) override {
    return cpu::AllocatePages(bytes, pages);
  }

  bool Supports(const Step& step) const override { return !IsFasterLowered(step); }

  Status GetStepMemory(const Step& step, StepMemory* memory) const override {
    *memory = MemoryOf(step);
    return {};
  }

  Status CreateQueue(int device, FailureLog& failures, std::unique_ptr<Queue>* queue) override {
    *queue = MakeQueue(engine_, kernels_, device, failures);
    return {};
  }

  void Drain(int device) override { engine_.Drain(device); }

 private:
  const Kernels& kernels_;
  int device_count_;
  Engine engine_;
};

}  // namespace

Status OpenBackend(int device_count, std::unique_ptr<Backend>* backend) {
  const Kernels* kernels = nullptr;
  FOOTHILL_TRY(ChooseKernels(&kernels));
  FOOTHILL_TRY(CheckThreadCount());
  *backend = std::make_unique<CpuBackend>(*kernels, device_count);
  return {};
}

}  // namespace foothill::cpu
