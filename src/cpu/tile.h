#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The pieces of memory that drivers hand to kernels.
namespace foothill::cpu {

inline constexpr int kMaxInputs = 2;

// A rectangle of elements. Strides are in bytes.
struct Tile {
  std::byte* data = nullptr;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t row_stride = 0;
  int64_t column_stride = 0;

  int64_t Count() const { return rows * columns; }
};

// Rows of adjacent elements, `pitch` bytes apart.
struct Rows {
  std::byte* data = nullptr;
  int64_t pitch = 0;
};

// Operands of one size and dtype. The output may be the same rows as an input.
struct Block {
  int64_t rows = 1;
  int64_t columns = 1;
  std::array<Rows, kMaxInputs> inputs;
  Rows output;
  bool bypass_cache = false;  // permits non-temporal stores, which need Kernels::fence
  // For each input, how many bytes on the next block of this shape begins, so that a kernel can
  // prefetch it.
  std::array<int64_t, kMaxInputs> to_next{};
};

// Copies between tiles of the same extent, which do not overlap.
using CopyKernel = void (*)(const Tile& from, const Tile& to);

using ConvertKernel = void (*)(const std::byte* from, std::byte* to, int64_t count);

}  // namespace foothill::cpu
