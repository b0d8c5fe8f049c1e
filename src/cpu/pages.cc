// All pages are granules of one sparse file in memory, since a file for each allocation would soon
// use up the process's descriptors. The file grows only when none of its granules is free.
#include "cpu/pages.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <utility>
#include <vector>

#include "base/resource_limits.h"
#include "cpu/memory.h"

namespace foothill::cpu {
namespace {

// Granules that lie side by side in the file.
struct GranuleRun {
  off_t offset() const { return static_cast<off_t>(first * kGranuleBytes); }
  size_t bytes() const { return count * kGranuleBytes; }

  size_t first;
  size_t count;
};

class PageFile {
 public:
  static PageFile& Get() {
    static auto* const file = new PageFile;
    return *file;
  }

  int descriptor() const { return descriptor_; }

  Status Take(size_t count, std::vector<GranuleRun>* taken) {
    const std::lock_guard lock(mutex_);
    std::vector<GranuleRun> runs;
    size_t end = 0;
    for (size_t left = count; left > 0; ++end) {
      if (end < used_.size() && used_[end]) continue;
      if (runs.empty() || runs.back().first + runs.back().count < end) runs.push_back({end, 0});
      ++runs.back().count;
      --left;
    }
    if (end > used_.size()) FOOTHILL_TRY(Grow(end, count * kGranuleBytes));
    for (const GranuleRun& run : runs) Mark(run, true);
    *taken = std::move(runs);
    return {};
  }

  void Free(const GranuleRun& run) {
    const std::lock_guard lock(mutex_);
    fallocate(descriptor_, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, run.offset(),
              static_cast<off_t>(run.bytes()));
    Mark(run, false);
  }

  size_t UntouchedBytes() {
    const std::lock_guard lock(mutex_);
    struct stat file = {};
    if (descriptor_ < 0 || fstat(descriptor_, &file) != 0) return 0;
    const size_t taken = std::count(used_.begin(), used_.end(), true) * kGranuleBytes;
    return taken - std::min<size_t>(taken, file.st_blocks * S_BLKSIZE);
  }

 private:
  Status Grow(size_t granules, size_t requested) {
    const size_t length = granules * kGranuleBytes;
    if (const size_t limit = FileSizeLimit(); length > limit) {
      return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: physical memory would take ",
                   length, " bytes in all; expected at most the ", limit,
                   " that the limit on file sizes (ulimit -f) allows");
    }
    if (descriptor_ < 0) descriptor_ = memfd_create("foothill", MFD_CLOEXEC);
    if (descriptor_ < 0 || ftruncate(descriptor_, static_cast<off_t>(length)) != 0) {
      return RefusedBySystem(requested);
    }
    used_.resize(granules);
    return {};
  }

  void Mark(const GranuleRun& run, bool used) {
    std::fill_n(used_.begin() + static_cast<ptrdiff_t>(run.first), run.count, used);
  }

  std::mutex mutex_;
  int descriptor_ = -1;
  std::vector<bool> used_;  // for each granule of the file
};

class FilePages final : public Pages {
 public:
  ~FilePages() override {
    for (const GranuleRun& run : runs_) PageFile::Get().Free(run);
  }

  Status Allocate(size_t bytes) {
    FOOTHILL_TRY(share_.Take(bytes, Purpose::kDeviceMemory));
    return PageFile::Get().Take(bytes / kGranuleBytes, &runs_);
  }

  Status MapAt(std::byte* address, Memory* mapping) override {
    // The addresses stay reserved.
    Memory mapped(address, [bytes = share_.bytes()](std::byte* start) {
      static_cast<void>(
          mmap(start, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0));
    });
    for (const GranuleRun& run : runs_) {
      if (mmap(address, run.bytes(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
               PageFile::Get().descriptor(), run.offset()) == MAP_FAILED) {
        return RefusedBySystem(share_.bytes());
      }
      address += run.bytes();
    }
    *mapping = std::move(mapped);
    return {};
  }

 private:
  MemoryShare share_;
  std::vector<GranuleRun> runs_;
};

}  // namespace

size_t UntouchedPageBytes() { return PageFile::Get().UntouchedBytes(); }

Status AllocatePages(size_t bytes, std::unique_ptr<Pages>* pages) {
  auto made = std::make_unique<FilePages>();
  FOOTHILL_TRY(made->Allocate(bytes));
  *pages = std::move(made);
  return {};
}

}  // namespace foothill::cpu
