#include "cpu/device_heap.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <iterator>
#include <utility>

#include "base/poison.h"
#include "plan/backend.h"

namespace foothill::cpu {
namespace {

constexpr size_t kChunkBytes = 4 * kHugePage;
// So many freed slots of each size wait before they are used again, so that a stale pointer seldom
// leads to the very next block.
constexpr size_t kRestingSlots = 4;
// Free small slots keep this much memory, which spares their next blocks the page faults.
constexpr size_t kMostCachedBytes = size_t{16} << 20;
// Free large slots may take this part of a limited address space.
constexpr size_t kLimitPerFreeByte = 8;

constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;
constexpr int kReadWrite = PROT_READ | PROT_WRITE;

size_t PageSize() { return sysconf(_SC_PAGESIZE); }

size_t AlignUp(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

bool IsLarge(size_t size) { return size >= kHugePage; }

// Eight sizes for each power of two, unless addresses are too scarce to round a large one.
size_t SlotSize(size_t bytes) {
  const size_t size = bytes + kGuardBytes;
  if (IsLarge(size) && AddressSpaceLimit() != SIZE_MAX) return AlignUp(size, PageSize());
  return AlignUp(size, std::max(kMemoryAlignment, std::bit_floor(size) / 8));
}

// Maps a huge page too much, then trims both ends so that the range starts on one.
std::byte* MapAligned(size_t size) {
  void* mapping = mmap(nullptr, size + kHugePage, PROT_NONE, kAnonymous, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t head = AlignUp(address, kHugePage) - address;
  std::byte* range = static_cast<std::byte*>(mapping) + head;
  if (head > 0) munmap(mapping, head);
  munmap(range + size, kHugePage - head);
  return range;
}

// Frees the memory of the whole pages within the slot.
void DropPages(const DeviceHeap::Slot& slot) {
  const auto address = reinterpret_cast<uintptr_t>(slot.address);
  const size_t head = AlignUp(address, PageSize()) - address;
  if (slot.size < head + PageSize()) return;
  madvise(slot.address + head, (slot.size - head) / PageSize() * PageSize(), MADV_DONTNEED);
}

}  // namespace

size_t AddressSpaceLimit() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX : limit.rlim_cur;
}

DeviceHeap& DeviceHeap::Get() {
  static auto* const heap = new DeviceHeap;
  return *heap;
}

bool DeviceHeap::Allocate(size_t bytes, size_t spare, Handle* slot) {
  if (!Take(SlotSize(bytes + spare), slot)) return false;
  const auto [address, size, cached] = **slot;
  if (IsLarge(size)) {
    const size_t length = AlignUp(bytes + spare, PageSize());
    if (mprotect(address, length, kReadWrite) != 0) {
      const int cause = errno;
      Free(*slot, 0);
      errno = cause;
      return false;
    }
    // A huge page that the block only begins would take its whole size in memory.
    const size_t huge = bytes / kHugePage * kHugePage;
    madvise(address, huge, MADV_HUGEPAGE);
    madvise(address + huge, length - huge, MADV_NOHUGEPAGE);
    SetPoisoned(address + bytes, kGuardBytes, true);
  } else {
    SetPoisoned(address, bytes, false);
  }
  return true;
}

bool DeviceHeap::Reserve(size_t bytes, Handle* slot) { return Take(SlotSize(bytes), slot); }

void DeviceHeap::Free(Handle slot, size_t bytes) noexcept {
  const bool large = IsLarge(slot->size);
  if (large) {
    SetPoisoned(slot->address + bytes, kGuardBytes, false);
    static_cast<void>(mmap(slot->address, slot->size, PROT_NONE, kAnonymous | MAP_FIXED, -1, 0));
  } else {
    SetPoisoned(slot->address, slot->size, true);
  }
  const std::lock_guard lock(mutex_);
  std::list<Slot>& list = free_.find(slot->size)->second;
  list.splice(list.end(), used_, slot);
  if (large) {
    free_large_bytes_ += slot->size;
    if (free_large_bytes_ > AddressSpaceLimit() / kLimitPerFreeByte) Trim();
  } else if (cached_bytes_ + bytes <= kMostCachedBytes) {
    cached_bytes_ += slot->cached = bytes;
  } else {
    DropPages(*slot);
  }
}

bool DeviceHeap::Owns(const AddressRange& range) const {
  const std::lock_guard lock(mutex_);
  const auto after = ranges_.lower_bound(range.end);
  return after != ranges_.begin() && std::prev(after)->second > range.begin;
}

bool DeviceHeap::Take(size_t size, Handle* slot) {
  const std::lock_guard lock(mutex_);
  std::list<Slot>& list = free_[size];
  if (list.size() <= kRestingSlots) {
    std::list<Slot> made = {{nullptr, size}};
    made.front().address = IsLarge(size) ? Map(size) : Carve(size);
    if (made.front().address != nullptr) {
      *slot = made.begin();
      used_.splice(used_.end(), made);
      return true;
    }
    if (list.empty()) return false;
  }
  *slot = list.begin();
  used_.splice(used_.end(), list, *slot);
  cached_bytes_ -= std::exchange((*slot)->cached, 0);
  if (IsLarge(size)) free_large_bytes_ -= size;
  return true;
}

std::byte* DeviceHeap::Map(size_t size) {
  // The entry is made first, so that nothing can fail while the range is on no list.
  std::map<uintptr_t, uintptr_t> entry = {{0, 0}};
  std::byte* range = MapAligned(size);
  if (range == nullptr && Trim()) range = MapAligned(size);
  if (range == nullptr) return nullptr;
  auto node = entry.extract(entry.begin());
  node.key() = reinterpret_cast<uintptr_t>(range);
  node.mapped() = node.key() + size;
  ranges_.insert(std::move(node));
  return range;
}

std::byte* DeviceHeap::Carve(size_t size) {
  if (chunk_rest_bytes_ < size) {
    std::byte* chunk = Map(kChunkBytes);
    if (chunk == nullptr) return nullptr;
    if (mprotect(chunk, kChunkBytes, kReadWrite) != 0) {
      ranges_.erase(reinterpret_cast<uintptr_t>(chunk));
      munmap(chunk, kChunkBytes);
      return nullptr;
    }
    madvise(chunk, kChunkBytes, MADV_NOHUGEPAGE);  // or untouched slack would take memory
    SetPoisoned(chunk, kChunkBytes, true);
    chunk_rest_ = chunk;
    chunk_rest_bytes_ = kChunkBytes;
  }
  chunk_rest_bytes_ -= size;
  return std::exchange(chunk_rest_, chunk_rest_ + size);
}

bool DeviceHeap::Trim() {
  for (auto& [size, list] : free_) {
    if (!IsLarge(size)) continue;
    for (const Slot& slot : list) {
      ranges_.erase(reinterpret_cast<uintptr_t>(slot.address));
      munmap(slot.address, size);
    }
    list.clear();
  }
  return std::exchange(free_large_bytes_, 0) > 0;
}

}  // namespace foothill::cpu
