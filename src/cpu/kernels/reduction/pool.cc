// For each row of the output, the rows under its windows are folded into one line. Shifted copies
// of that line are then folded into a window at every column, of which the stride picks some.

#include <array>

#include "cpu/kernels/reduction/lookup.h"
#include "cpu/kernels/reduction/wide.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T, class Way>
void PoolRows(const Pool& pool, const PoolBlock& block) {
  using V = Pack<double, 2>;
  static_assert(V::kSize <= PoolBlock::kSlack);
  constexpr double kNeutral = Way::template kNeutral<double>;
  const Pool::Side down = pool.sides[0];
  const Pool::Side across = pool.sides[1];
  // The line begins at the column `left` of the plane, and covers its columns [begin, end).
  const int64_t left = block.first_column * across.stride - across.padding;
  const int64_t begin = std::max<int64_t>(left, 0);
  const int64_t end =
      std::min(left + (block.columns - 1) * across.stride + across.Span(), block.width);
  const int64_t per_pack = (V::kSize - 1) / across.stride + 1;

  for (int64_t row = 0; row < block.rows; ++row) {
    int64_t top = (block.first_row + row) * down.stride - down.padding;
    const int64_t bottom = std::min(top + down.Span(), block.height);
    if (top < 0) top += (down.dilation - 1 - top) / down.dilation * down.dilation;
    ForEachStep<V::kSize>(end - begin, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      V fold = kNeutral;
      for (int64_t y = top; y < bottom; y += down.dilation) {
        const T* from = RowOf<T>(block.plane, y) + begin + i;
        Prefetch<V::kSize * sizeof(T)>(from);
        fold = Way::Join(fold, LoadWide<2>(from, n, Way::template kNeutral<T>));
      }
      fold.Store(block.line + (begin - left) + i);
    });

    const double share = PoolShare(pool, 0, block.first_row + row, block.height);
    T* to = RowOf<T>(block.output, row);
    for (int64_t column = 0; column < block.columns; column += per_pack) {
      const double* from = block.line + column * across.stride;
      V fold = V::Load(from);
      for (int64_t tap = 1; tap < across.taps; ++tap) {
        fold = Way::Join(fold, V::Load(from + tap * across.dilation));
      }
      const int64_t count = std::min(per_pack, block.columns - column);
      fold = fold * share;
      if (across.stride == 1) {
        StoreNarrow(fold * LoadWide<2>(block.shares + column, count, 0.0), to + column, count);
        continue;
      }
      std::array<double, V::kSize> windows;
      fold.Store(windows.data());
      for (int64_t i = 0; i < count; ++i) {
        to[column + i] = static_cast<T>(windows[i * across.stride] * block.shares[column + i]);
      }
    }
  }
}

}  // namespace

void RunPool(const Pool& pool, DType dtype, const PoolBlock& block) {
  if (dtype == DType::kDouble) {
    (pool.averages ? PoolRows<double, Adding> : PoolRows<double, Maximizing>)(pool, block);
  } else {
    (pool.averages ? PoolRows<float, Adding> : PoolRows<float, Maximizing>)(pool, block);
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA
