#pragma once

#include <cstddef>
#include <cstdint>

namespace foothill::cpu {

// Packs the values whose byte of the mask is not 0, and returns their number. `packed` has room for
// `count` values and a vector.
using CompactKernel = int64_t (*)(const std::byte* values, const std::byte* mask, int64_t count,
                                  std::byte* packed);

struct CompactKernels {
  static constexpr int64_t kSpareBytes = 64;  // a vector

  // The number of bytes that are not 0.
  int64_t (*count)(const std::byte* mask, int64_t count);
  CompactKernel (*pack)(int element_bytes);
};

}  // namespace foothill::cpu
