#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/dtype.h"

namespace foothill::cpu {

// Some rows of one bag, each of `width` adjacent elements in the kernel's dtype.
struct BagRows {
  static constexpr int kCapacity = 16;

  int count = 0;
  int64_t width = 0;
  std::array<const std::byte*, kCapacity> rows;
  std::array<int64_t, kCapacity> to_later;  // bytes from each to a row that is worth prefetching
  std::array<double, kCapacity> factors;
};

struct BagKernels {
  // Adds each row times its factor to the sums, in order, and then divides them.
  using Add = void (*)(const BagRows& rows, double divisor, std::byte* sums);

  Add (*add)(DType compute_type);
  // Where the row exceeds the maxima, it replaces them, and its index replaces the winners.
  void (*keep_greater)(const double* row, int64_t index, int64_t width, double* maxima,
                       int64_t* winners);
};

}  // namespace foothill::cpu
