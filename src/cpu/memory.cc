#include "cpu/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <new>

namespace foothill::cpu {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
constexpr std::align_val_t kAlignment{kMemoryAlignment};

std::atomic<size_t> allocated{0};

size_t PageSize() { return sysconf(_SC_PAGESIZE); }

size_t RoundUp(size_t value, size_t unit) { return (value + unit - 1) / unit * unit; }

size_t ReadLimit(const char* path) {
  size_t limit = SIZE_MAX;  // stays if the file is missing or says "max"
  if (std::FILE* file = std::fopen(path, "re")) {
    std::array<char, 32> text{};
    std::from_chars(text.data(), text.data() + std::fread(text.data(), 1, text.size(), file),
                    limit);
    std::fclose(file);
  }
  return limit;
}

bool Reserve(size_t bytes) {
  size_t before = allocated.load();
  do {
    if (bytes > TotalMemory() - before) return false;
  } while (!allocated.compare_exchange_weak(before, before + bytes));
  return true;
}

// Maps a huge page too much, then trims both ends so that the block starts on one.
std::byte* MapLarge(size_t bytes) {
  const size_t length = RoundUp(bytes, PageSize());
  void* mapping =
      mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) return nullptr;
  const auto address = reinterpret_cast<uintptr_t>(mapping);
  const size_t head = RoundUp(address, kHugePage) - address;
  std::byte* block = static_cast<std::byte*>(mapping) + head;
  if (head > 0) munmap(mapping, head);
  munmap(block + length, kHugePage - head);
  madvise(block, length, MADV_HUGEPAGE);
  return block;
}

struct Release {
  size_t bytes;

  void operator()(std::byte* block) const {
    if (bytes >= kHugePage) {
      munmap(block, bytes);
    } else {
      ::operator delete(block, kAlignment);
    }
    allocated -= bytes;
  }
};

}  // namespace

size_t TotalMemory() {
  static const size_t total =
      std::min({sysconf(_SC_PHYS_PAGES) * PageSize(), ReadLimit("/sys/fs/cgroup/memory.max"),
                ReadLimit("/sys/fs/cgroup/memory/memory.limit_in_bytes")});
  return total;
}

size_t FreeMemory() { return TotalMemory() - allocated; }

Status AllocateMemory(size_t bytes, Memory* memory) {
  if (!Reserve(bytes)) {
    return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: ", bytes,
                 " bytes are needed; expected at most the ", FreeMemory(), " that are free, of ",
                 TotalMemory());
  }
  std::byte* block = bytes >= kHugePage
                         ? MapLarge(bytes)
                         : static_cast<std::byte*>(::operator new(bytes, kAlignment, std::nothrow));
  if (block == nullptr) {
    allocated -= bytes;
    return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: the system refused ", bytes,
                 " bytes");
  }
  *memory = Memory(block, Release{bytes});
  return {};
}

}  // namespace foothill::cpu
