#pragma once

#include <cstddef>
#include <cstdint>

#include "base/view.h"

namespace foothill::cpu {

// Packs the values whose byte of the mask is not 0, and returns their number. `packed` has room for
// `count` values and a vector.
using CompactKernel = int64_t (*)(const std::byte* values, const std::byte* mask, int64_t count,
                                  std::byte* packed);

// Sets `count` results: to the next packed value where the byte of the mask is not 0, and to the
// old value elsewhere. `packed` has room as above, and the old values may be the results.
using UncompactKernel = void (*)(const std::byte* packed, const std::byte* mask, int64_t count,
                                 const std::byte* old, std::byte* results);

struct CompactKernels {
  static constexpr int64_t kSpareBytes = 64;  // a vector

  // The number of bytes that are not 0.
  int64_t (*count)(const std::byte* mask, int64_t count);
  CompactKernel (*pack)(int element_bytes);
  UncompactKernel (*unpack)(int element_bytes);
  // Sets rows[axis][i] to a coordinate of element number first + offsets[i] of the shape, which is
  // below 2^50. The offsets and each row have room for a further vector.
  void (*unravel)(const int32_t* offsets, int64_t count, int64_t first, const Shape& shape,
                  int64_t* const* rows);
};

}  // namespace foothill::cpu
