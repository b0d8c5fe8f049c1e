#pragma once

#include <algorithm>
#include <cstdint>

#include "cpu/drivers.h"

// Tiles as matrices, and their parts.
namespace foothill::cpu::matmul {

struct Range {
  int64_t first = 0;
  int64_t count = 0;
};

// Block number `index` of those of `size` that cover `total`. It is empty if there are fewer.
constexpr Range BlockOf(int64_t total, int64_t size, int64_t index) {
  return {index * size, std::clamp<int64_t>(total - index * size, 0, size)};
}

template <class Body>
void ForEachBlock(int64_t total, int64_t size, const Body& body) {
  for (int64_t first = 0; first < total; first += size) {
    body(Range{first, std::min(size, total - first)});
  }
}

// The size of the fewest equal blocks that cover `total`: a multiple of `step`, as is `most`.
constexpr int64_t EvenSize(int64_t total, int64_t most, int64_t step) {
  return total <= most ? most : RoundUp(DivideUp(total, DivideUp(total, most)), step);
}

inline Tile Part(const Tile& tile, Range rows, Range columns) {
  return {tile.data + rows.first * tile.row_stride + columns.first * tile.column_stride, rows.count,
          columns.count, tile.row_stride, tile.column_stride};
}
inline Tile RowsOf(const Tile& tile, Range rows) { return Part(tile, rows, {0, tile.columns}); }
inline Tile ColumnsOf(const Tile& tile, Range columns) {
  return Part(tile, {0, tile.rows}, columns);
}

inline Tile Turned(const Tile& tile) {
  return {tile.data, tile.columns, tile.rows, tile.column_stride, tile.row_stride};
}

inline Rows From(Rows rows, int64_t row, int64_t column_bytes) {
  return {rows.data + row * rows.pitch + column_bytes, rows.pitch};
}

// A view's last two axes, at a place among the others that counts in row-major order.
inline Tile MatrixOf(const Job& job, const View& view, int64_t place = 0) {
  const int64_t size = SizeOf(view.dtype);
  const int row = view.shape.rank - 2;
  std::byte* data = job.launch.Address(view);
  for (int axis = row - 1; axis >= 0 && place > 0; --axis) {
    data += place % view.shape[axis] * view.strides[axis] * size;
    place /= view.shape[axis];
  }
  return {data, view.shape[row], view.shape[row + 1], view.strides[row] * size,
          view.strides[row + 1] * size};
}

}  // namespace foothill::cpu::matmul
