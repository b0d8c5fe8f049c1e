#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/dtype.h"
#include "plan/steps/random.h"

namespace foothill::cpu {

// Turns `count` Philox blocks, of successive threads, into numbers. outputs[i], unless null, gets
// word i of each block, and has room for `count` rounded up to kRandomStep.
struct RandomBlock {
  uint64_t counter = 0;
  uint32_t first_thread = 0;
  int64_t count = 0;
  std::array<std::byte*, 4> outputs{};
  bool bypass_cache = false;
};
inline constexpr int64_t kRandomStep = 64;
using RandomKernel = void (*)(const Random& random, const RandomBlock& block);

struct RandomKernels {
  RandomKernel (*find)(DType dtype);
};

}  // namespace foothill::cpu
