#include "strict/backend.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/page.h"
#include "base/resource_limits.h"
#include "cpu/memory.h"
#include "strict/aliases.h"
#include "strict/page_guards.h"

namespace foothill::strict {
namespace {

// A block takes three of the 65,530 mappings that Linux allows by default. Later ones are not
// guarded.
constexpr int64_t kMostGuardedBlocks = 12288;

std::atomic<int64_t> guarded_blocks{0};

bool CanGuard(size_t bytes) {
  return guarded_blocks < kMostGuardedBlocks && bytes <= FileSizeLimit();
}

// Its memory lasts as long as a mapping of it.
struct MemoryFile {
  ~MemoryFile() {
    if (descriptor >= 0) close(descriptor);
  }

  const int descriptor = memfd_create("foothill-pinned", MFD_CLOEXEC);
};

struct SharedMapping {
  SharedMapping() { ++guarded_blocks; }
  ~SharedMapping() {
    registration = nullptr;
    if (address != MAP_FAILED) munmap(address, share.bytes());
    --guarded_blocks;
  }

  cpu::MemoryShare share;
  void* address = MAP_FAILED;
  Memory registration;
};

// Lets the memory be guarded for as long as it lives.
void MakeRegion(size_t bytes, bool owns_last_page, Memory* memory) {
  auto region = PageGuards::Get().AddRegion(AddressRange::Of(memory->get(), bytes), owns_last_page);
  *memory =
      Memory(std::make_shared<std::pair<Memory, decltype(region)>>(*memory, region), memory->get());
}

// Memory that is read-only needs no guard, and the end of one would make it writable. The system
// call changes no bit of the word, but fails if it could not write.
bool IsWritable(const void* address) {
  const uintptr_t word = AlignDown(reinterpret_cast<uintptr_t>(address), sizeof(uint32_t));
  const int operation = FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0);
  return syscall(SYS_futex, word, FUTEX_WAKE_OP_PRIVATE, 0, 0, word, operation) >= 0 ||
         errno != EFAULT;
}

class StrictPages final : public Pages {
 public:
  explicit StrictPages(std::unique_ptr<Pages> inner) : inner_(std::move(inner)) {}

  Status MapAt(std::byte* address, Memory* mapping) override {
    FOOTHILL_TRY(inner_->MapAt(AliasOf(address), mapping));
    *mapping = Memory(*mapping, address);
    return {};
  }

 private:
  const std::unique_ptr<Pages> inner_;
};

class StrictQueue final : public Queue {
 public:
  explicit StrictQueue(std::unique_ptr<Queue> inner) : inner_(std::move(inner)) {}

  Status Add(Launch&& launch, const Ticket& ticket) override {
    for (std::byte*& address : launch.addresses) address = AliasOf(address);
    launch.workspace = AliasOf(launch.workspace);
    launch.temporary = Memory(launch.temporary, AliasOf(launch.temporary.get()));
    return AddAtAliases(std::move(launch), ticket);
  }

  Status Add(CopyBytes&& copy, const Ticket& ticket) override {
    copy.to = AliasOf(copy.to);
    copy.from = AliasOf(copy.from);
    return AddAtAliases(std::move(copy), ticket);
  }

  Status Add(const FillBytes& fill, const Ticket& ticket) override {
    return AddAtAliases(FillBytes{AliasOf(fill.to), fill.value, fill.count}, ticket);
  }

  Status Add(const Notify& notify) override { return inner_->Add(notify); }
  Status Record(bool timed, std::shared_ptr<const Marker>* marker) override {
    return inner_->Record(timed, marker);
  }
  Status Await(const std::shared_ptr<const Marker>& marker, const FailureMark& awaited,
               const Ticket& ticket) override {
    return inner_->Await(marker, awaited, ticket);
  }
  void Throttle() override { inner_->Throttle(); }
  bool Idle() const override { return inner_->Idle(); }
  bool Drain(const Deadline& deadline) override { return inner_->Drain(deadline); }
  void CollectFailures() override { inner_->CollectFailures(); }

 private:
  // Registered memory is the program's own and has no alias. Work on it runs to its end here, so
  // that its guards are lifted only while the caller cannot touch it.
  template <class Work>
  Status AddAtAliases(Work work, const Ticket& ticket) {
    std::vector<AddressRange> registered;
    ForEachRange(work, [&](const AddressRange& range, bool /*writes*/) {
      if (PageGuards::Get().OverlapsRegion(range)) registered.push_back(range);
    });
    if (registered.empty()) return inner_->Add(std::move(work), ticket);
    inner_->Drain({});
    const PageGuards::Hold lift = PageGuards::Get().Lift(std::move(registered));
    FOOTHILL_TRY(inner_->Add(std::move(work), ticket));
    inner_->Drain({});
    return {};
  }

  const std::unique_ptr<Queue> inner_;
};

class StrictBackend final : public Backend {
 public:
  StrictBackend(std::unique_ptr<Backend> inner, Protection protection)
      : inner_(std::move(inner)), protection_(protection) {}

  Status Allocate(int device, size_t bytes, Memory* memory, size_t* slack) override {
    FOOTHILL_TRY(inner_->Allocate(device, bytes, memory, slack));
    return protection_.hides_device_memory ? HideBlock(bytes, *slack, memory) : Status();
  }

  Status AllocatePinned(size_t bytes, Memory* memory) override {
    if (!protection_.guards_pinned_memory || !CanGuard(bytes)) {
      return inner_->AllocatePinned(bytes, memory);
    }
    const auto mapping = std::make_shared<SharedMapping>();
    FOOTHILL_TRY(mapping->share.Take(bytes, cpu::Purpose::kOther));
    const MemoryFile file;
    if (file.descriptor >= 0 && ftruncate(file.descriptor, static_cast<off_t>(bytes)) == 0) {
      mapping->address =
          mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.descriptor, 0);
    }
    if (mapping->address == MAP_FAILED) return cpu::RefusedBySystem(bytes);
    FOOTHILL_TRY(inner_->RegisterHost(mapping->address, bytes, &mapping->registration));
    *memory = Memory(mapping, static_cast<std::byte*>(mapping->address));
    FOOTHILL_TRY(MapAgain(file.descriptor, bytes, memory));
    MakeRegion(bytes, true, memory);
    return {};
  }

  Status RegisterHost(void* address, size_t bytes, Memory* memory) override {
    FOOTHILL_TRY(inner_->RegisterHost(address, bytes, memory));
    if (protection_.guards_pinned_memory && IsWritable(address)) MakeRegion(bytes, false, memory);
    return {};
  }

  Memory Pin(std::byte* start) override {
    return protection_.hides_device_memory ? PinView(start) : inner_->Pin(start);
  }

  bool Owns(const AddressRange& range) const override {
    return IsInViews(range) || inner_->Owns(range);
  }

  Memory AliasOf(const void* address, size_t bytes) override {
    std::byte* const alias = strict::AliasOf(address);
    const AddressRange range = AddressRange::Of(alias, bytes);
    PageGuards& guards = PageGuards::Get();
    return {bytes > 0 && guards.OverlapsRegion(range) ? guards.Lift({range}) : nullptr, alias};
  }

  Status ReserveAddresses(size_t bytes, Memory* addresses) override {
    FOOTHILL_TRY(inner_->ReserveAddresses(bytes, addresses));
    return protection_.hides_device_memory ? HideReservation(bytes, addresses) : Status();
  }

  Status AllocatePages(int device, size_t bytes, std::unique_ptr<Pages>* pages) override {
    FOOTHILL_TRY(inner_->AllocatePages(device, bytes, pages));
    *pages = std::make_unique<StrictPages>(std::move(*pages));
    return {};
  }

  Status CreateQueue(int device, FailureLog& failures, std::unique_ptr<Queue>* queue) override {
    FOOTHILL_TRY(inner_->CreateQueue(device, failures, queue));
    *queue = std::make_unique<StrictQueue>(std::move(*queue));
    return {};
  }

  // The rest only pass the call on.
  const char* Name() const override { return inner_->Name(); }
  const char* InstructionSet() const override { return inner_->InstructionSet(); }
  int DeviceCount() const override { return inner_->DeviceCount(); }
  void SetVisibleDevices(std::span<const int> devices) override {
    inner_->SetVisibleDevices(devices);
  }
  bool SharesMemoryWithHost() const override { return inner_->SharesMemoryWithHost(); }
  Status CanAccessPeer(int device, int peer, bool* can) const override {
    return inner_->CanAccessPeer(device, peer, can);
  }
  Status EnablePeerAccess(int device, int peer) override {
    return inner_->EnablePeerAccess(device, peer);
  }
  Status AllocateHost(size_t bytes, Memory* memory) override {
    return inner_->AllocateHost(bytes, memory);
  }
  Status AllocateSnapshot(size_t bytes, Memory* memory) override {
    return inner_->AllocateSnapshot(bytes, memory);
  }
  Status GetMemoryInfo(int device, size_t* free, size_t* total) const override {
    return inner_->GetMemoryInfo(device, free, total);
  }
  void FreeSpareMemory() override { inner_->FreeSpareMemory(); }
  bool CanBorrow(const void* address) const override { return inner_->CanBorrow(address); }
  bool Supports(const Step& step) const override { return inner_->Supports(step); }
  Status GetStepMemory(const Step& step, StepMemory* memory) const override {
    return inner_->GetStepMemory(step, memory);
  }
  void Drain(int device) override { inner_->Drain(device); }

 private:
  const std::unique_ptr<Backend> inner_;
  const Protection protection_;
};

}  // namespace

std::unique_ptr<Backend> Protect(std::unique_ptr<Backend> inner, Protection protection) {
  return std::make_unique<StrictBackend>(std::move(inner), protection);
}

}  // namespace foothill::strict
