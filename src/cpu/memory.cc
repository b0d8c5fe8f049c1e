#include "cpu/memory.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>

#include "base/page.h"
#include "base/resource_limits.h"
#include "cpu/cgroup.h"
#include "cpu/device_heap.h"
#include "cpu/pages.h"
#include "cpu/system_memory.h"

namespace foothill::cpu {
namespace {

static_assert(kHugePage == kGranuleBytes);
constexpr std::align_val_t kAlignment{kMemoryAlignment};

constexpr size_t kMostSlack = size_t{16} << 20;
constexpr size_t kMostSlackUnderLimit = size_t{4} << 10;

std::atomic<size_t> allocated{0};

// Asking the system takes tens of microseconds, so its answer serves for this much growth.
constexpr size_t kGrowthPerQuery = size_t{16} << 20;
// For each Purpose, what `allocated` may reach before the system is asked again.
std::array<std::atomic<size_t>, 2> approvals{};

const SystemMemory& TheSystem() {
  static const auto* const system = new SystemMemory(SystemRoot());
  return *system;
}

// The system counts a block only as it is touched, so the untouched bytes are taken off. Finding
// them takes long, so all our bytes count as untouched if that still leaves `enough`. A reserve is
// left for the rest of the program, and device memory leaves as much again for the other purposes.
size_t RoomInSystem(size_t enough, Purpose purpose) {
  const size_t reserve =
      std::min(TotalMemory() / 32, size_t{512} << 20) * (purpose == Purpose::kDeviceMemory ? 2 : 1);
  const auto room_beside = [reserve](size_t untouched) {
    const size_t available = TheSystem().Available();
    return available - std::min(available, reserve + untouched);
  };
  const size_t least = room_beside(allocated);
  if (least >= enough) return least;
  return room_beside(DeviceHeap::Get().UntouchedBytes() + UntouchedPageBytes());
}

// What is free for a request of `bytes`, with `before` allocated.
size_t RoomFor(size_t bytes, Purpose purpose, size_t before) {
  std::atomic<size_t>& approved = approvals[static_cast<size_t>(purpose)];
  const size_t in_pool = TotalMemory() - before;
  if (bytes <= in_pool && before + bytes <= approved) return in_pool;
  const size_t room = std::min(in_pool, RoomInSystem(bytes, purpose));
  if (bytes <= room) approved = before + std::min(room, bytes + kGrowthPerQuery);
  return room;
}

struct HeapSlot {
  ~HeapSlot() {
    if (start != nullptr) DeviceHeap::Get().Free(start);
  }

  MemoryShare share;
  std::byte* start = nullptr;
};

struct HostBlock {
  ~HostBlock() { ::operator delete(address, kAlignment); }

  MemoryShare share;
  void* address = nullptr;
};

// The large temporary that was freed last. New pages take about as long to clear as a step takes to
// fill them, so the next launch that needs about as much gets this one.
class SpareBlock {
 public:
  static constexpr size_t kMostBytes = size_t{256} << 20;

  // Frees the block before it, if there is one.
  void Keep(std::unique_ptr<HeapSlot> block) { delete block_.exchange(block.release()); }
  std::unique_ptr<HeapSlot> Take() { return std::unique_ptr<HeapSlot>(block_.exchange(nullptr)); }

 private:
  std::atomic<HeapSlot*> block_{nullptr};
};

constinit SpareBlock spare;

Status AllocateSlot(size_t bytes, size_t slack, Purpose purpose, HeapSlot& slot) {
  FOOTHILL_TRY(slot.share.Take(bytes, purpose));
  do {
    slot.start = DeviceHeap::Get().Allocate(bytes, slack);
  } while (slot.start == nullptr && FreeSpareTemporary());
  return slot.start != nullptr ? Status() : RefusedBySystem(bytes);
}

}  // namespace

bool FreeSpareTemporary() { return spare.Take() != nullptr; }

size_t TotalMemory() {
  static const size_t total =
      std::min<size_t>(sysconf(_SC_PHYS_PAGES) * PageSize(), TheSystem().Limit());
  return total;
}

size_t FreeMemory() {
  FreeSpareTemporary();
  return std::min(TotalMemory() - allocated, RoomInSystem(SIZE_MAX, Purpose::kDeviceMemory));
}

MemoryShare::~MemoryShare() {
  const size_t most = (allocated -= bytes_) + kGrowthPerQuery;
  for (std::atomic<size_t>& approved : approvals) {
    if (approved > most) approved = most;
  }
}

Status MemoryShare::Take(size_t bytes, Purpose purpose) {
  size_t before = allocated.load();
  do {
    size_t room = 0;
    while (bytes > (room = RoomFor(bytes, purpose, before)) && FreeSpareTemporary())
      before = allocated;
    if (bytes > room) {
      return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: ", bytes,
                   " bytes are needed; expected at most the ", room, " that are free, of ",
                   TotalMemory());
    }
  } while (!allocated.compare_exchange_weak(before, before + bytes));
  bytes_ = bytes;
  return {};
}

Status RefusedBySystem(size_t bytes) {
  return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: the system refused ", bytes,
               " bytes (", std::strerror(errno), ")");
}

// ggml's worst overrun is that of GroupNorm's statistics, which take 2.5 times their block.
size_t SlackFor(size_t bytes) {
  const size_t most = AddressSpaceLimit() == SIZE_MAX ? kMostSlack : kMostSlackUnderLimit;
  return std::min(std::min(bytes, most) * 3 / 2, most);
}

Status AllocateBlock(size_t bytes, size_t slack, Purpose purpose, Memory* memory) {
  const auto block = std::make_shared<HeapSlot>();
  FOOTHILL_TRY(AllocateSlot(bytes, slack, purpose, *block));
  *memory = Memory(block, block->start);
  return {};
}

Memory PinBlock(std::byte* start) {
  Memory pin(start, [](std::byte* pinned) { DeviceHeap::Get().Unpin(pinned); });
  DeviceHeap::Get().Pin(start);
  return pin;
}

// The host's heap gives back the small block that was freed last, which is still in the cache.
Status AllocateTemporary(size_t bytes, Memory* memory) {
  if (bytes > SpareBlock::kMostBytes) return AllocateBlock(bytes, 0, Purpose::kOther, memory);
  if (bytes >= kHugePage) {
    std::unique_ptr<HeapSlot> slot = spare.Take();
    if (!slot || slot->share.bytes() < bytes || slot->share.bytes() > 2 * bytes) {
      slot = std::make_unique<HeapSlot>();
      FOOTHILL_TRY(AllocateSlot(bytes, 0, Purpose::kOther, *slot));
    }
    std::byte* const start = slot->start;
    *memory = Memory(start,
                     [slot = std::move(slot)](std::byte*) mutable { spare.Keep(std::move(slot)); });
    return {};
  }
  const auto block = std::make_shared<HostBlock>();
  FOOTHILL_TRY(block->share.Take(bytes, Purpose::kOther));
  block->address = ::operator new(bytes, kAlignment);
  *memory = Memory(block, static_cast<std::byte*>(block->address));
  return {};
}

Status ReserveAddresses(size_t bytes, Memory* addresses) {
  const auto range = std::make_shared<HeapSlot>();
  do {
    range->start = DeviceHeap::Get().Reserve(bytes);
  } while (range->start == nullptr && FreeSpareTemporary());
  if (range->start == nullptr) return RefusedBySystem(bytes);
  *addresses = Memory(range, range->start);
  return {};
}

}  // namespace foothill::cpu
