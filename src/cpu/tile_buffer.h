#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cpu/kernels.h"
#include "cpu/thread_pool.h"
#include "plan/iteration_space.h"

namespace foothill::cpu {

// Hands out pieces of one thread's scratch. Drivers size their blocks so that it never runs out.
class Arena {
 public:
  // What a piece takes beyond its size, at most.
  static constexpr int64_t kOverhead = 512;

  explicit Arena(std::byte* scratch) : next_(scratch), end_(scratch + ThreadPool::kScratchBytes) {}

  std::byte* Take(int64_t bytes);

 private:
  std::byte* next_;
  std::byte* end_;
};

// Presents tiles of one operand to a kernel, as dense rows in the kernel's dtype. A tile that is
// already so is used where it lies; any other passes through a buffer.
class TileBuffer {
 public:
  // Whether the kernel takes rows at any pitch, or only one after the other.
  enum class Pitch { kAny, kPacked };

  TileBuffer() = default;
  TileBuffer(const Kernels& kernels, DType stored, DType compute_type, bool is_output, Pitch pitch);

  // Whether every tile with these strides is used where it lies, if rows may have any pitch.
  bool IsDirect(int64_t column_stride) const {
    return convert_ == nullptr && column_stride == stored_bytes_;
  }

  // The most buffer space that an element of a tile needs.
  int64_t BufferBytes() const {
    return stored_bytes_ + (convert_ != nullptr ? computed_bytes_ : 0);
  }

  // Takes buffers for tiles of up to `capacity` elements.
  void Attach(Arena& arena, int64_t capacity);

  Rows Read(const Tile& tile) const;

  // The kernel writes to Target(tile), and then Commit(tile) completes the store.
  Rows Target(const Tile& tile) const;
  void Commit(const Tile& tile) const;

 private:
  bool HasDenseRows(const Tile& tile) const {
    return tile.column_stride == stored_bytes_ || tile.columns == 1;
  }
  bool IsPacked(const Tile& tile) const {
    return HasDenseRows(tile) &&
           (tile.rows == 1 || tile.row_stride == tile.columns * stored_bytes_);
  }
  bool InPlace(const Tile& tile) const {
    return convert_ == nullptr && (pitch_ == Pitch::kAny ? HasDenseRows(tile) : IsPacked(tile));
  }
  Tile Packed(const Tile& tile) const {
    return {stored_, tile.rows, tile.columns, tile.columns * stored_bytes_, stored_bytes_};
  }

  CopyKernel copy_ = nullptr;
  ConvertKernel convert_ = nullptr;
  int64_t stored_bytes_ = 0;
  int64_t computed_bytes_ = 0;
  Pitch pitch_ = Pitch::kAny;
  std::byte* stored_ = nullptr;    // a packed tile in the operand's dtype
  std::byte* computed_ = nullptr;  // the same in the kernel's; one buffer if nothing is converted
};

// Copies one element of 1, 2, 4 or 8 bytes without the call that a memcpy of unknown size is.
inline void CopyElement(const std::byte* from, std::byte* to, int bytes) {
  switch (bytes) {
    case 1:
      std::memmove(to, from, 1);
      break;
    case 2:
      std::memmove(to, from, 2);
      break;
    case 4:
      std::memmove(to, from, 4);
      break;
    default:
      std::memmove(to, from, 8);
  }
}

// The first tile of the elements numbered [first, end) in one operand of a space, of at most
// `limit` elements. Its rows follow each other in the space's order.
Tile TileAt(const IterationSpace& space, int operand, std::byte* base, int64_t first, int64_t end,
            int64_t limit);

}  // namespace foothill::cpu
