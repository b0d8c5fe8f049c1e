#pragma once

#include <cstdint>

#include "base/host_device.h"
#include "plan/result_block.h"

// How kernels fail without a trap, which would end CUDA for the process.
namespace foothill::cuda {

// What the kernels of one stream have found out. It lies in device memory, and starts as zeros.
struct Findings {
  // The launches that can fail are numbered from 1. This is the latest that has.
  uint64_t last_failed;
  ResultBlock result;  // of that launch
  int64_t count;       // of the latest Compact or Nonzero step
  // These two serve a check while it runs, and are 0 otherwise.
  unsigned long long first_bad;  // with its bits flipped
  unsigned finished_blocks;
};

// Every kernel gets one, and does nothing if a launch after number `sound` has failed.
struct Guard {
  FOOTHILL_MATH bool Stops() const { return findings != nullptr && findings->last_failed > sound; }

  const Findings* findings = nullptr;  // null if nothing can stop the kernel
  uint64_t sound = 0;
};

}  // namespace foothill::cuda
