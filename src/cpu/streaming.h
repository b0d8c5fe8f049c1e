#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/drivers.h"

namespace foothill::cpu {

inline constexpr int64_t kStreamedRunBytes = 2048;

// Writes the elements [first, end) of a dense output past the caches, in runs that end with a cache
// line. source(first, count) gives the address of a run's elements.
template <class Source>
void StreamRange(const Job& job, int64_t first, int64_t end, const Source& source) {
  const int64_t size = SizeOf(job.step.outputs[0].dtype);
  std::byte* const target = job.Address(0);
  while (first < end) {
    std::byte* const to = target + first * size;
    const int64_t room = kStreamedRunBytes - reinterpret_cast<uintptr_t>(to) % kStreamedRunBytes;
    const int64_t count = std::min(DivideUp(room, size), end - first);
    job.kernels.stream(source(first, count), to, count * size);
    first += count;
  }
  job.kernels.fence();
}

}  // namespace foothill::cpu
