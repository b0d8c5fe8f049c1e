#include "cpu/device_heap.h"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <iterator>
#include <new>

#include "base/page.h"
#include "base/poison.h"
#include "base/resource_limits.h"
#include "plan/backend.h"

namespace foothill::cpu {
namespace {

constexpr size_t kChunkBytes = 8 * kHugePage;

// Freed slots rest before they are used again, so that a stale pointer seldom leads to a newer
// block. So many large ones of each size rest, and so many small ones with so many bytes.
constexpr size_t kRestingLarge = 4;
constexpr size_t kRestingSmall = 16;
constexpr size_t kRestingBytes = size_t{2} << 20;

// Gaps keep this much memory, which spares their next blocks the page faults.
constexpr size_t kMostDirtyBytes = size_t{16} << 20;
// Free ranges may take this part of a limited address space.
constexpr size_t kLimitPerFreeByte = 8;
constexpr size_t kMostTombstones = 1024;

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;

// Eight sizes for each power of two, so that slots are used again, unless addresses are scarce.
size_t LargeSlotSize(size_t bytes) {
  const size_t size = bytes + kGuardBytes;
  const size_t unit = AddressSpaceLimit() != SIZE_MAX ? 0 : std::bit_floor(size) / 8;
  return AlignUp(size, std::max(unit, PageSize()));
}

// Maps a huge page too much, then trims both ends so that the range starts on one.
uintptr_t MapAligned(size_t size) {
  const size_t length = size + kHugePage;
  void* mapping = mmap(nullptr, length, PROT_NONE, kAnonymous, -1, 0);
  if (mapping == MAP_FAILED) return 0;
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const uintptr_t start = AlignUp(address, kHugePage);
  if (start > address) munmap(mapping, start - address);
  munmap(PointerTo(start + size), address + length - start - size);
  return start;
}

}  // namespace

DeviceHeap& DeviceHeap::Get() {
  static auto* const heap = new DeviceHeap(true);
  return *heap;
}

std::byte* DeviceHeap::Allocate(size_t bytes, size_t slack) {
  std::unique_lock lock(mutex_);
  if (bytes < kHugePage) {
    std::byte* start =
        AddSlot(bytes, AlignUp(bytes + slack + kGuardBytes, kMemoryAlignment), false);
    if (start != nullptr) SetPoisoned(start, bytes, false);
    return start;
  }
  std::byte* start = AddSlot(bytes, LargeSlotSize(bytes + slack), true);
  lock.unlock();
  if (start == nullptr || !accessible_) return start;
  const size_t length = AlignUp(bytes + slack, PageSize());
  if (mprotect(start, length, kReadWrite) != 0) {
    const int cause = errno;
    Free(start);
    errno = cause;
    return nullptr;
  }
  // A huge page that the block only begins would take its whole size in memory.
  const size_t huge = bytes / kHugePage * kHugePage;
  madvise(start, huge, MADV_HUGEPAGE);
  madvise(start + huge, length - huge, MADV_NOHUGEPAGE);
  SetPoisoned(start + bytes, kGuardBytes, true);
  return start;
}

std::byte* DeviceHeap::Reserve(size_t bytes) {
  const std::lock_guard lock(mutex_);
  return AddSlot(0, LargeSlotSize(bytes), true);
}

void DeviceHeap::Free(const std::byte* start) noexcept {
  std::unique_lock lock(mutex_);
  const auto entry = slots_.find(reinterpret_cast<uintptr_t>(start));
  Slot& slot = entry->second;
  if (slot.large) {
    lock.unlock();  // freeing the pages can take long
    SetPoisoned(start + slot.bytes, kGuardBytes, false);
    static_cast<void>(mmap(PointerTo(slot.range.begin), slot.range.size(), PROT_NONE,
                           kAnonymous | MAP_FIXED, -1, 0));
    lock.lock();
  } else {
    SetPoisoned(start, slot.range.size(), true);
  }
  slot.live = false;
  if (!slot.pinned) return Recycle(slots_.extract(entry).mapped());

  // A pinned slot needs only its start, and may stay for good.
  if (slot.large && AddressSpaceLimit() == SIZE_MAX) return;
  const uintptr_t cut = slot.range.begin + (slot.large ? PageSize() : kMemoryAlignment);
  const Slot rest{{cut, std::exchange(slot.range.end, cut)}, std::exchange(slot.bytes, 0), false};
  if (slot.large) {
    Unmap(rest.range);
  } else if (rest.range.size() > 0) {
    Recycle(rest);
  }
}

void DeviceHeap::Pin(const std::byte* start) {
  const std::lock_guard lock(mutex_);
  slots_.at(reinterpret_cast<uintptr_t>(start)).pinned = true;
}

void DeviceHeap::Unpin(const std::byte* start) noexcept {
  const std::lock_guard lock(mutex_);
  const auto entry = slots_.find(reinterpret_cast<uintptr_t>(start));
  if (entry == slots_.end()) return;
  entry->second.pinned = false;
  if (!entry->second.live) Recycle(slots_.extract(entry).mapped());
}

bool DeviceHeap::Owns(const AddressRange& range) const {
  const std::lock_guard lock(mutex_);
  const auto after = mappings_.lower_bound(range.end);
  return after != mappings_.begin() && std::prev(after)->second > range.begin;
}

size_t DeviceHeap::UntouchedBytes() {
  const std::lock_guard lock(mutex_);
  size_t untouched = 0;
  std::array<unsigned char, 4096> resident{};
  for (auto& [start, slot] : slots_) {
    if (!slot.large || !slot.live) continue;
    for (size_t at = slot.touched; at < slot.bytes; at += resident.size() * PageSize()) {
      const size_t pages = std::min(resident.size(), (slot.bytes - at) / PageSize());
      if (mincore(PointerTo(start + at), pages * PageSize(), resident.data()) != 0) break;
      const size_t absent = std::count_if(resident.begin(), resident.begin() + pages,
                                          [](unsigned char page) { return (page & 1) == 0; });
      untouched += absent * PageSize();
      if (absent == 0 && at == slot.touched) slot.touched += resident.size() * PageSize();
    }
  }
  return untouched;
}

// If the heap's own records cannot grow, some addresses are lost, but no memory.
std::byte* DeviceHeap::AddSlot(size_t bytes, size_t size, bool large) {
  const auto take = [&] { return large ? TakeLarge(size) : TakeSmall(size); };
  uintptr_t start = take();
  if (start == 0 && Trim()) start = take();
  if (start != 0) slots_.emplace(start, Slot{{start, start + size}, bytes, large});
  return PointerTo(start);
}

uintptr_t DeviceHeap::TakeLarge(size_t size) {
  const auto list = free_large_.find(size);
  if (list == free_large_.end() || list->second.size() <= kRestingLarge) return Map(size);
  const uintptr_t start = list->second.front();
  list->second.pop_front();
  free_bytes_ -= std::min(size, free_bytes_);
  return start;
}

uintptr_t DeviceHeap::TakeSmall(size_t size) {
  auto fit = gaps_by_size_.lower_bound({size, 0});
  if (fit == gaps_by_size_.end()) {
    const uintptr_t chunk = Map(kChunkBytes);
    if (chunk == 0) return 0;
    if (accessible_ && mprotect(PointerTo(chunk), kChunkBytes, kReadWrite) != 0) {
      Unmap({chunk, chunk + kChunkBytes});
      return 0;
    }
    madvise(PointerTo(chunk), kChunkBytes, MADV_NOHUGEPAGE);  // or slack would take memory
    SetPoisoned(PointerTo(chunk), kChunkBytes, true);
    AddGap({chunk, chunk + kChunkBytes});
    fit = gaps_by_size_.lower_bound({size, 0});
  }
  const auto [room, start] = *fit;
  RemoveGap({start, start + room});
  if (room > size) AddGap({start + size, start + room});
  dirty_bytes_ -= std::min(size, dirty_bytes_);
  free_bytes_ -= std::min(size, free_bytes_);
  return start;
}

uintptr_t DeviceHeap::Map(size_t size) {
  const uintptr_t start = MapAligned(size);
  if (start != 0) mappings_.emplace(start, start + size);
  return start;
}

// The range is a whole mapping or its end.
void DeviceHeap::Unmap(const AddressRange& range) {
  munmap(PointerTo(range.begin), range.size());
  const auto mapping = std::prev(mappings_.upper_bound(range.begin));
  if (mapping->first < range.begin) {
    mapping->second = range.begin;
  } else {
    mappings_.erase(mapping);
  }
}

void DeviceHeap::Recycle(const Slot& slot) noexcept try {
  if (slot.large) {
    free_large_[slot.range.size()].push_back(slot.range.begin);
  } else {
    resting_.push_back(slot);
    resting_bytes_ += slot.bytes;
    while (resting_.size() > kRestingSmall || resting_bytes_ > kRestingBytes) EndRest();
    if (dirty_bytes_ > kMostDirtyBytes) Purge();
  }
  free_bytes_ += slot.range.size();
  if (free_bytes_ > kChunkBytes && free_bytes_ > AddressSpaceLimit() / kLimitPerFreeByte) Trim();
} catch (const std::bad_alloc&) {
  // Some addresses are lost.
}

void DeviceHeap::EndRest() {
  const Slot slot = resting_.front();
  resting_.pop_front();
  resting_bytes_ -= slot.bytes;
  dirty_bytes_ += slot.range.size();
  AddGap(slot.range);
}

void DeviceHeap::AddGap(AddressRange gap) {
  // Gaps of two chunks that lie side by side are not joined.
  const auto after = gaps_.lower_bound(gap.begin);
  if (after != gaps_.begin() && std::prev(after)->second == gap.begin &&
      !mappings_.contains(gap.begin)) {
    const AddressRange before{std::prev(after)->first, gap.begin};
    RemoveGap(before);
    gap.begin = before.begin;
  }
  if (after != gaps_.end() && after->first == gap.end && !mappings_.contains(gap.end)) {
    const AddressRange behind{gap.end, after->second};
    RemoveGap(behind);
    gap.end = behind.end;
  }
  gaps_.emplace(gap.begin, gap.end);
  gaps_by_size_.emplace(gap.size(), gap.begin);
}

void DeviceHeap::RemoveGap(const AddressRange& gap) {
  gaps_.erase(gap.begin);
  gaps_by_size_.erase({gap.size(), gap.begin});
}

// Frees the memory of the whole pages within gaps.
void DeviceHeap::Purge() {
  const size_t page = PageSize();
  for (auto gap = gaps_by_size_.lower_bound({page, 0}); gap != gaps_by_size_.end(); ++gap) {
    const auto [size, start] = *gap;
    const uintptr_t begin = AlignUp(start, page);
    madvise(PointerTo(begin), (start + size) / page * page - begin, MADV_DONTNEED);
  }
  dirty_bytes_ = 0;
}

// Unmaps empty chunks, and free large slots but for the page that their pointers name. False if
// nothing was free.
bool DeviceHeap::Trim() {
  bool any = !resting_.empty();
  while (!resting_.empty()) EndRest();
  while (!gaps_by_size_.empty() && gaps_by_size_.rbegin()->first == kChunkBytes) {
    const uintptr_t chunk = gaps_by_size_.rbegin()->second;
    RemoveGap({chunk, chunk + kChunkBytes});
    SetPoisoned(PointerTo(chunk), kChunkBytes, false);
    Unmap({chunk, chunk + kChunkBytes});
    any = true;
  }
  for (auto list = free_large_.begin(); list != free_large_.end(); list = free_large_.erase(list)) {
    for (auto& [size, starts] = *list; !starts.empty(); starts.pop_front()) {
      const AddressRange tombstone{starts.front(), starts.front() + PageSize()};
      tombstones_.push_back(tombstone);
      if (size > tombstone.size()) Unmap({tombstone.end, tombstone.begin + size});
      any = true;
    }
  }
  for (; tombstones_.size() > kMostTombstones; tombstones_.pop_front()) Unmap(tombstones_.front());
  free_bytes_ = 0;
  return any;
}

}  // namespace foothill::cpu
