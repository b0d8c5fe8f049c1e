#include "cpu/team.h"

#include <omp.h>

#include <algorithm>
#include <new>

#include "base/float_mode.h"

namespace foothill::cpu {

int Team::DefaultSize() { return omp_get_max_threads(); }

Team::Team(int size)
    : size_(size),
      scratch_(static_cast<std::byte*>(::operator new(size* kScratchBytes, kScratchAlignment))) {}

void Team::Release::operator()(std::byte* memory) const {
  ::operator delete(memory, kScratchAlignment);
}

void Team::SplitAmongThreads(int64_t count, int64_t grain,
                             const std::function<void(int64_t, int64_t, std::byte*)>& body) const {
  const int64_t ranges = std::min<int64_t>(size_, count / grain);
  const auto start = [&](int64_t range) {
    return range * (count / ranges) + std::min(range, count % ranges);
  };
  // Always the whole team: libgomp ends the threads that a smaller region leaves out.
#pragma omp parallel for schedule(static, 1) num_threads(size_)
  for (int64_t range = 0; range < ranges; ++range) {
    const DefaultFloatMode mode;
    body(start(range), start(range + 1), scratch() + range * kScratchBytes);
  }
}

}  // namespace foothill::cpu
