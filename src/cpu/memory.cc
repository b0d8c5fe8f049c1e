#include "cpu/memory.h"

#include <fcntl.h>
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <new>
#include <utility>

namespace foothill::cpu {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;
static_assert(kHugePage == kGranuleBytes);
constexpr int kAnonymous = MAP_PRIVATE | MAP_ANONYMOUS;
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

Status Withdraw(size_t bytes) {
  size_t before = allocated.load();
  do {
    if (bytes > TotalMemory() - before) {
      return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: ", bytes,
                   " bytes are needed; expected at most the ", TotalMemory() - before,
                   " that are free, of ", TotalMemory());
    }
  } while (!allocated.compare_exchange_weak(before, before + bytes));
  return {};
}

Status RefusedBySystem(size_t bytes) {
  return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: the system refused ", bytes,
               " bytes (", std::strerror(errno), ")");
}

// Maps a huge page too much, then trims both ends so that the block starts on one.
std::byte* MapLarge(size_t bytes, int protection) {
  const size_t length = RoundUp(bytes, PageSize());
  void* mapping = mmap(nullptr, length + kHugePage, protection, kAnonymous, -1, 0);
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
      munmap(block, bytes + kGuardBytes);
    } else {
      ::operator delete(block, kAlignment);
    }
    allocated -= bytes;
  }
};

// A range of one sparse file in memory, since a file for each would soon use up the process's
// descriptors. No range is used twice.
class FilePages final : public Pages {
 public:
  FilePages() = default;
  FilePages(const FilePages&) = delete;
  FilePages& operator=(const FilePages&) = delete;

  ~FilePages() override {
    if (file_ >= 0) {
      fallocate(file_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset_,
                static_cast<off_t>(bytes_));
    }
    allocated -= bytes_;
  }

  Status Allocate(size_t bytes) {
    FOOTHILL_TRY(Withdraw(bytes));
    bytes_ = bytes;
    static std::mutex mutex;
    static int file = -1;
    static off_t length = 0;
    const std::lock_guard lock(mutex);
    if (file < 0) file = memfd_create("foothill", MFD_CLOEXEC);
    const off_t longer = length + static_cast<off_t>(bytes);
    if (file < 0 || ftruncate(file, longer) != 0) return RefusedBySystem(bytes);
    file_ = file;
    offset_ = std::exchange(length, longer);
    return {};
  }

  Status MapAt(std::byte* address, Memory* mapping) override {
    if (mmap(address, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file_, offset_) ==
        MAP_FAILED) {
      return RefusedBySystem(bytes_);
    }
    // The addresses stay reserved.
    *mapping = Memory(address, [bytes = bytes_](std::byte* start) {
      static_cast<void>(mmap(start, bytes, PROT_NONE, kAnonymous | MAP_FIXED, -1, 0));
    });
    return {};
  }

 private:
  int file_ = -1;
  off_t offset_ = 0;
  size_t bytes_ = 0;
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
  FOOTHILL_TRY(Withdraw(bytes));
  const size_t guarded = bytes + kGuardBytes;
  std::byte* block =
      bytes >= kHugePage
          ? MapLarge(guarded, PROT_READ | PROT_WRITE)
          : static_cast<std::byte*>(::operator new(guarded, kAlignment, std::nothrow));
  if (block != nullptr)
    ASAN_POISON_MEMORY_REGION(block + bytes, bytes < kHugePage ? kGuardBytes : 0);
  if (block == nullptr) {
    allocated -= bytes;
    return RefusedBySystem(bytes);
  }
  *memory = Memory(block, Release{bytes});
  return {};
}

Status ReserveAddresses(size_t bytes, Memory* addresses) {
  std::byte* range = MapLarge(bytes, PROT_NONE);
  if (range == nullptr) return RefusedBySystem(bytes);
  *addresses = Memory(range, [bytes](std::byte* start) { munmap(start, bytes); });
  return {};
}

Status AllocatePages(size_t bytes, std::unique_ptr<Pages>* pages) {
  auto made = std::make_unique<FilePages>();
  FOOTHILL_TRY(made->Allocate(bytes));
  *pages = std::move(made);
  return {};
}

}  // namespace foothill::cpu
