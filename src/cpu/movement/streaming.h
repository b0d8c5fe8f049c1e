#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu/drivers.h"
#include "cpu/movement/kernels.h"

namespace foothill::cpu {

// Writes a dense output past the caches. produce(first, count, buffer) returns where those elements
// lie, which may be in the buffer.
template <class Produce>
void StreamOutput(const Job& job, const Produce& produce) {
  constexpr int64_t kRunBytes = 2048;
  const int64_t size = SizeOf(job.step.outputs[0].dtype);
  std::byte* const to = job.Address(0);
  const auto run = [&](int64_t first, int64_t end, std::byte* scratch) {
    while (first < end) {
      // Runs end with a cache line, so that none is written in two parts.
      const int64_t room = kRunBytes - reinterpret_cast<uintptr_t>(to + first * size) % kRunBytes;
      const int64_t count = std::min(DivideUp(room, size), end - first);
      job.kernels.movement.stream(produce(first, count, scratch), to + first * size, count * size);
      first += count;
    }
    job.kernels.fence();
  };
  job.team.Split(job.step.outputs[0].shape.Count(), kGrain, run);
}

}  // namespace foothill::cpu
