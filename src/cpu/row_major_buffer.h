#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "cpu/drivers.h"
#include "cpu/tile_buffer.h"

namespace foothill::cpu {

// Elements, numbered in row-major order: `rows` runs of `columns`, which begin `width` apart.
struct Patch {
  int64_t first = 0;
  int64_t rows = 1;
  int64_t columns = 1;
  int64_t width = columns;

  int64_t Count() const { return rows * columns; }
};

// Presents one thread with an operand as if it were dense and of the kernel's dtype. Unlike a
// TileBuffer, it takes patches that cross any number of axes, so operands need not share an
// IterationSpace.
class RowMajorBuffer {
 public:
  static constexpr int64_t kBlock = 4096;  // elements of a patch that stays in the first cache
  static constexpr int64_t kCapacity = 4 * kBlock;

  enum class Use { kRead, kWrite };

  // An empty view reads as null rows, and is not written. No patch has more than `capacity`
  // elements.
  RowMajorBuffer(const Job& job, const View& view, DType compute_type, Use use, Arena& arena,
                 int64_t capacity = kCapacity);

  // Shortens a run that would leave a long row, which could otherwise be used where it lies.
  int64_t Clip(int64_t first, int64_t count) const;

  Rows Read(const Patch& patch);

  // The kernel writes to Target(patch), and then Commit(patch) completes the store.
  Rows Target(const Patch& patch) const;
  void Commit(const Patch& patch) const;
  bool IsBuffer(const Rows& rows) const { return rows.data == computed_; }

  // Stores a patch whose rows follow each other at `from`.
  void Write(const Patch& patch, void* from) const;

 private:
  // The patch in the operand's memory, if its rows are dense and evenly spaced there.
  std::optional<Rows> Find(const Patch& patch) const;
  // Copies between the patch and packed elements of the operand's dtype.
  void Move(Patch patch, std::byte* packed, Use use) const;

  IterationSpace space_;
  std::byte* base_ = nullptr;
  CopyKernel copy_ = nullptr;
  ConvertKernel convert_ = nullptr;
  int64_t stored_bytes_ = 0;
  int64_t computed_bytes_ = 0;
  std::byte* stored_ = nullptr;
  std::byte* computed_ = nullptr;  // the same buffer if nothing is converted
  // The one row that computed_ holds, so that weights are converted once.
  const std::byte* held_ = nullptr;
  int64_t held_columns_ = 0;
};

}  // namespace foothill::cpu
