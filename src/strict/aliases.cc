#include "strict/aliases.h"

#include <sys/mman.h>

#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "base/page.h"
#include "cpu/device_heap.h"
#include "cpu/memory.h"

namespace foothill::strict {
namespace {

// `free` and `delete` read just before the pointer. Those addresses must be ours too.
constexpr size_t kLeadBytes = kMemoryAlignment;

struct Views {
  struct Entry {
    uintptr_t end;
    std::byte* alias;
  };

  static Views& Get() {
    static auto* const views = new Views;
    return *views;
  }

  cpu::DeviceHeap heap{false};
  std::mutex mutex;
  std::map<uintptr_t, Entry> by_start;
};

struct BlockView {
  ~BlockView() {
    if (slot == nullptr) return;
    Views& views = Views::Get();
    std::unique_lock lock(views.mutex);
    views.by_start.erase(reinterpret_cast<uintptr_t>(slot + lead));
    lock.unlock();
    views.heap.Free(slot);
  }

  Memory block;
  size_t lead = 0;
  std::byte* slot = nullptr;
};

// `take` gives a slot of the heap, or null.
template <class Take>
Status AddView(size_t lead, size_t bytes, Memory* memory, const Take& take) {
  Views& views = Views::Get();
  const auto view = std::make_shared<BlockView>();
  view->block = std::move(*memory);
  view->lead = lead;
  view->slot = take(views.heap);
  if (view->slot == nullptr) return cpu::RefusedBySystem(bytes);
  const AddressRange range = AddressRange::Of(view->slot + lead, bytes);
  const std::lock_guard lock(views.mutex);
  views.by_start[range.begin] = {range.end, view->block.get()};
  *memory = Memory(view, view->slot + lead);
  return {};
}

}  // namespace

Status HideBlock(size_t bytes, size_t slack, Memory* memory) {
  return AddView(kLeadBytes, bytes + slack, memory,
                 [&](cpu::DeviceHeap& heap) { return heap.Allocate(kLeadBytes + bytes, slack); });
}

Status HideReservation(size_t bytes, Memory* memory) {
  return AddView(0, bytes, memory, [&](cpu::DeviceHeap& heap) { return heap.Reserve(bytes); });
}

Status MapAgain(int file, size_t bytes, Memory* memory) {
  FOOTHILL_TRY(HideReservation(AlignUp(bytes, PageSize()), memory));
  const void* mapped =
      mmap(memory->get(), bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
  return mapped != MAP_FAILED ? Status() : cpu::RefusedBySystem(bytes);
}

Memory PinView(std::byte* start) {
  Memory pin(start, [](std::byte* pinned) { Views::Get().heap.Unpin(pinned - kLeadBytes); });
  Views::Get().heap.Pin(start - kLeadBytes);
  return pin;
}

bool IsInViews(const AddressRange& range) { return Views::Get().heap.Owns(range); }

std::byte* AliasOf(const void* address) {
  const auto sought = reinterpret_cast<uintptr_t>(address);
  Views& views = Views::Get();
  const std::lock_guard lock(views.mutex);
  const auto after = views.by_start.upper_bound(sought);
  if (after == views.by_start.begin()) return PointerTo(sought);
  const auto& [start, entry] = *std::prev(after);
  return sought <= entry.end ? entry.alias + (sought - start) : PointerTo(sought);
}

}  // namespace foothill::strict
