#include "cpu/row_major_buffer.h"

#include <algorithm>
#include <utility>

namespace foothill::cpu {

RowMajorBuffer::RowMajorBuffer(const Job& job, const View& view, DType compute_type, Use use,
                               Arena& arena, int64_t capacity) {
  if (view.Empty()) return;
  space_ = IterationSpace::Of(view);
  base_ = job.launch.Address(view);
  stored_bytes_ = SizeOf(view.dtype);
  computed_bytes_ = SizeOf(compute_type);
  copy_ = job.kernels.copy(static_cast<int>(stored_bytes_));
  convert_ = use == Use::kRead ? job.kernels.convert(view.dtype, compute_type)
                               : job.kernels.convert(compute_type, view.dtype);
  stored_ = arena.Take(capacity * stored_bytes_);
  computed_ = convert_ != nullptr ? arena.Take(capacity * computed_bytes_) : stored_;
}

int64_t RowMajorBuffer::Clip(int64_t first, int64_t count) const {
  const int64_t row = space_[0].size;
  return space_.rank() > 1 && row >= kBlock / 8 ? std::min(count, row - first % row) : count;
}

std::optional<Rows> RowMajorBuffer::Find(const Patch& patch) const {
  if (space_.rank() > 0 && space_[0].strides[0] != stored_bytes_) return {};
  if (space_.rank() <= 1) {
    return Rows{base_ + patch.first * stored_bytes_, patch.width * stored_bytes_};
  }
  if (patch.rows > 1 && patch.width != patch.columns) return {};
  const Tile tile = TileAt(space_, 0, base_, patch.first, patch.first + patch.Count(), kCapacity);
  if (tile.Count() != patch.Count()) return {};
  if (tile.rows == 1) return Rows{tile.data, patch.columns * stored_bytes_};
  if (tile.columns == patch.columns) return Rows{tile.data, tile.row_stride};
  return {};
}

void RowMajorBuffer::Move(Patch patch, std::byte* packed, Use use) const {
  constexpr int64_t kSmallPlane = 64;
  const auto move = [&](const Tile& its, std::byte* at, int64_t its_pitch) {
    const Tile dense = {at, its.rows, its.columns, its_pitch, stored_bytes_};
    use == Use::kRead ? copy_(its, dense) : copy_(dense, its);
  };
  if (patch.width == patch.columns) patch = {patch.first, 1, patch.Count()};
  // A rectangle within one plane is a single tile, which may be transposed as a whole.
  if (patch.rows > 1 && patch.width == space_[0].size &&
      patch.first % patch.width + patch.columns <= patch.width &&
      patch.first / patch.width % space_[1].size + patch.rows <= space_[1].size) {
    return move({base_ + space_.Locate(patch.first)[0], patch.rows, patch.columns,
                 space_[1].strides[0], space_[0].strides[0]},
                packed, patch.columns * stored_bytes_);
  }
  for (int64_t row = 0; row < patch.rows; ++row) {
    int64_t first = patch.first + row * patch.width;
    for (const int64_t end = first + patch.columns; first < end;) {
      const Tile tile = TileAt(space_, 0, base_, first, end, kCapacity);
      const int64_t pitch = tile.columns * stored_bytes_;
      // Small planes move many at once, a row of each.
      const int64_t count = tile.Count();
      int64_t planes = 1;
      if (count < kSmallPlane && space_.rank() > 2 && count == space_[0].size * space_[1].size) {
        planes = std::min((end - first) / count, space_[2].size - first / count % space_[2].size);
      }
      if (planes <= tile.rows) {
        planes = 1;
        move(tile, packed, pitch);
      } else {
        for (int64_t i = 0; i < tile.rows; ++i) {
          move({tile.data + i * tile.row_stride, planes, tile.columns, space_[2].strides[0],
                tile.column_stride},
               packed + i * pitch, tile.rows * pitch);
        }
      }
      first += planes * count;
      packed += planes * count * stored_bytes_;
    }
  }
}

Rows RowMajorBuffer::Read(const Patch& patch) {
  if (base_ == nullptr) return {};
  const std::optional<Rows> found = Find(patch);
  if (found && convert_ == nullptr) return *found;
  const std::byte* const held = std::exchange(held_, nullptr);
  const int64_t pitch = patch.columns * computed_bytes_;
  if (!found) {
    Move(patch, stored_, Use::kRead);
    if (convert_ != nullptr) convert_(stored_, computed_, patch.Count());
  } else if (patch.rows == 1 || found->pitch == 0) {
    if (held != found->data || held_columns_ != patch.columns) {
      convert_(found->data, computed_, patch.columns);
    }
    held_ = found->data;
    held_columns_ = patch.columns;
    return {computed_, 0};
  } else if (found->pitch == patch.columns * stored_bytes_) {
    convert_(found->data, computed_, patch.Count());
  } else {
    for (int64_t row = 0; row < patch.rows; ++row) {
      convert_(found->data + row * found->pitch, computed_ + row * pitch, patch.columns);
    }
  }
  return {computed_, pitch};
}

Rows RowMajorBuffer::Target(const Patch& patch) const {
  const Rows buffer = {computed_, patch.columns * computed_bytes_};
  return convert_ != nullptr ? buffer : Find(patch).value_or(buffer);
}

void RowMajorBuffer::Commit(const Patch& patch) const {
  if (IsBuffer(Target(patch))) Write(patch, computed_);
}

void RowMajorBuffer::Write(const Patch& patch, void* from) const {
  if (base_ == nullptr) return;
  auto* const source = static_cast<std::byte*>(from);
  if (convert_ == nullptr) return Move(patch, source, Use::kWrite);
  const std::optional<Rows> found = Find(patch);
  const bool packed = found && (patch.rows == 1 || found->pitch == patch.columns * stored_bytes_);
  convert_(source, packed ? found->data : stored_, patch.Count());
  if (!packed) Move(patch, stored_, Use::kWrite);
}

}  // namespace foothill::cpu
