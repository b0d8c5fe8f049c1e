#include "cpu/tile_buffer.h"

#include <algorithm>
#include <cassert>

namespace foothill::cpu {

std::byte* Arena::Take(int64_t bytes) {
  // The odd number of cache lines keeps equal pieces from sharing cache sets.
  constexpr int64_t kGap = 5 * int64_t{64};
  std::byte* const piece = next_;
  next_ += (bytes + 63) / 64 * 64 + kGap;
  assert(next_ <= end_);
  return piece;
}

TileBuffer::TileBuffer(const Kernels& kernels, DType stored, DType compute_type, bool is_output,
                       Pitch pitch)
    : convert_(is_output ? kernels.convert(compute_type, stored)
                         : kernels.convert(stored, compute_type)),
      stored_bytes_(SizeOf(stored)),
      computed_bytes_(convert_ != nullptr ? SizeOf(compute_type) : stored_bytes_),
      pitch_(pitch) {
  copy_ = kernels.copy(static_cast<int>(stored_bytes_));
}

void TileBuffer::Attach(Arena& arena, int64_t capacity) {
  stored_ = arena.Take(capacity * stored_bytes_);
  computed_ = convert_ != nullptr ? arena.Take(capacity * computed_bytes_) : stored_;
}

Rows TileBuffer::Read(const Tile& tile) const {
  if (InPlace(tile)) return {tile.data, tile.row_stride};
  const bool packed = IsPacked(tile);
  if (!packed) copy_(tile, Packed(tile));
  if (convert_ != nullptr) convert_(packed ? tile.data : stored_, computed_, tile.Count());
  return {computed_, tile.columns * computed_bytes_};
}

Rows TileBuffer::Target(const Tile& tile) const {
  if (InPlace(tile)) return {tile.data, tile.row_stride};
  return {computed_, tile.columns * computed_bytes_};
}

void TileBuffer::Commit(const Tile& tile) const {
  if (InPlace(tile)) return;
  const bool packed = IsPacked(tile);
  if (convert_ != nullptr) convert_(computed_, packed ? tile.data : stored_, tile.Count());
  if (!packed) copy_(Packed(tile), tile);
}

Tile TileAt(const IterationSpace& space, int operand, std::byte* base, int64_t first, int64_t end,
            int64_t limit) {
  const Axis& inner = space[0];
  const Axis& outer = space[1];
  const int64_t count = std::min(end - first, limit);
  Tile tile{base + space.Locate(first)[operand], 1, count, outer.strides[operand],
            inner.strides[operand]};
  if (space.rank() > 1) {
    const int64_t column = first % inner.size;
    tile.columns = std::min(count, inner.size - column);
    if (tile.columns == inner.size) {
      tile.rows = std::min(count / inner.size, outer.size - first / inner.size % outer.size);
    }
  }
  return tile;
}

}  // namespace foothill::cpu
