// Gathers and scatters. Where the elements of a column are neighbours in the table or the tile,
// whole columns move at once; otherwise single elements do, a row at a time.

#include <cstdlib>
#include <cstring>

#include "cpu/simd/line.h"
#include "cpu/steps/gather/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <int kSize, bool kScatters>
void MoveIndexed(const Tile& its_table, const int64_t* indices, const Tile& its_tile) {
  const Tile table = its_table;
  const Tile tile = its_tile;
  // The indices were checked, but a program that races with the stream may have changed them since.
  const auto index = [&](int64_t column) FOOTHILL_INLINE {
    return static_cast<int64_t>(std::min<uint64_t>(indices[column], table.columns - 1));
  };
  const auto offset = [&](int64_t column)
                          FOOTHILL_INLINE { return index(column) * table.column_stride; };
  constexpr int64_t kShortColumn = 4;
  if (tile.rows > kShortColumn && (std::abs(tile.row_stride) < std::abs(tile.column_stride) ||
                                   table.row_stride == kSize || tile.columns == 1)) {
    constexpr int64_t kAhead = 8;
    const int64_t last = tile.columns - 1;
    for (int64_t column = 0; column <= last; ++column) {
      Prefetch<1>(table.data, offset(std::min(column + kAhead, last)));
      const int64_t here = offset(column);
      const int64_t to_next = offset(std::min(column + 1, last)) - here;
      std::byte* const in_table = table.data + here;
      std::byte* const in_tile = tile.data + column * tile.column_stride;
      if constexpr (kScatters) {
        CopyLine<kSize>(in_tile, tile.row_stride, in_table, table.row_stride, tile.rows,
                        {tile.column_stride, to_next});
      } else {
        CopyLine<kSize>(in_table, table.row_stride, in_tile, tile.row_stride, tile.rows,
                        {to_next, tile.column_stride});
      }
    }
    return;
  }
  const auto move_elements = [&](int64_t table_stride, int64_t tile_stride) FOOTHILL_INLINE {
    for (int64_t row = 0; row < tile.rows; ++row) {
      std::byte* const table_row = table.data + row * table.row_stride;
      std::byte* const tile_row = tile.data + row * tile.row_stride;
#pragma GCC unroll 4
      for (int64_t column = 0; column < tile.columns; ++column) {
        std::byte* const in_table = table_row + index(column) * table_stride;
        std::byte* const in_tile = tile_row + column * tile_stride;
        std::memcpy(kScatters ? in_table : in_tile, kScatters ? in_tile : in_table, kSize);
      }
    }
  };
  // Constant strides save a multiplication, so more elements are in flight.
  if (table.column_stride == kSize && tile.column_stride == kSize)
    return move_elements(kSize, kSize);
  move_elements(table.column_stride, tile.column_stride);
}

IndexedKernel FindGather(int element_bytes) {
  return WithSize(element_bytes,
                  [](auto size) -> IndexedKernel { return MoveIndexed<size(), false>; });
}

IndexedKernel FindScatter(int element_bytes) {
  return WithSize(element_bytes,
                  [](auto size) -> IndexedKernel { return MoveIndexed<size(), true>; });
}

int64_t FindOutside(const int64_t* indices, int64_t count, int64_t length) {
  const Tag<int64_t> d;
  const auto last = hn::Set(d, length - 1);
  int64_t i = 0;
  for (; i + kLanes<int64_t> <= count; i += kLanes<int64_t>) {
    Prefetch<1>(indices + i);
    const auto index = hn::LoadU(d, indices + i);
    if (!hn::AllFalse(d, hn::Or(hn::Lt(index, hn::Zero(d)), hn::Gt(index, last)))) break;
  }
  while (i < count && indices[i] >= 0 && indices[i] < length) ++i;
  return i;
}

}  // namespace

extern constinit const GatherKernels kGather = {FindGather, FindScatter, FindOutside};

}  // namespace foothill::cpu::FOOTHILL_ISA
