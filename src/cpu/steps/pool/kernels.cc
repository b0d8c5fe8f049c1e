// For each row of the output, the rows under its windows are folded into one line. Shifted copies
// of that line are then folded into a window at every column, of which the stride picks some. A
// DOUBLE average that is not finite is computed again from scaled elements.

#include <array>
#include <cmath>

#include "cpu/simd/wide.h"
#include "cpu/steps/pool/kernels.h"
#include "cpu/steps/pool/maxima.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// With kScaled, it replaces only the results that are not finite.
template <class T, class Way, bool kScaled = false>
void PoolRows(const Pool& pool, const PoolBlock& block) {
  constexpr bool kMayOverflow = kCompensated<T> && std::is_same_v<Way, Adding> && !kScaled;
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
  V residue = 0;  // NaN once a sum is not finite

  for (int64_t row = 0; row < block.rows; ++row) {
    int64_t top = (block.first_row + row) * down.stride - down.padding;
    const int64_t bottom = std::min(top + down.Span(), block.height);
    if (top < 0) top += (down.dilation - 1 - top) / down.dilation * down.dilation;
    ForEachStep<V::kSize>(end - begin, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      V fold = kNeutral;
      for (int64_t y = top; y < bottom; y += down.dilation) {
        const T* from = RowOf<T>(block.plane, y) + begin + i;
        Prefetch<V::kSize * sizeof(T)>(from);
        const V x = LoadWide<2>(from, n, Way::template kNeutral<T>);
        fold = Way::Join(fold, kScaled ? x * kOverflowScale : x);
      }
      fold.Store(block.line + (begin - left) + i);
    });

    const double share = ReciprocalCount(pool, 0, block.first_row + row, block.height);
    T* to = RowOf<T>(block.output, row);
    for (int64_t column = 0; column < block.columns; column += per_pack) {
      const double* from = block.line + column * across.stride;
      V fold = V::Load(from);
      for (int64_t tap = 1; tap < across.taps; ++tap) {
        fold = Way::Join(fold, V::Load(from + tap * across.dilation));
      }
      const int64_t count = std::min(per_pack, block.columns - column);
      fold = fold * share;
      if constexpr (kMayOverflow) residue = MulAdd(fold, V(0), residue);
      if (across.stride == 1 && !kScaled) {
        StoreNarrow(fold * LoadWide<2>(block.shares + column, count, 0.0), to + column, count);
        continue;
      }
      std::array<double, V::kSize> windows;
      fold.Store(windows.data());
      for (int64_t i = 0; i < count; ++i) {
        const double result = windows[i * across.stride] * block.shares[column + i];
        if constexpr (kScaled) {
          if (!std::isfinite(to[column + i])) to[column + i] = result / kOverflowScale;
        } else {
          to[column + i] = static_cast<T>(result);
        }
      }
    }
  }
  if constexpr (kMayOverflow) {
    if (!All(residue == V(0))) PoolRows<T, Way, true>(pool, block);
  }
}

void RunPool(const Pool& pool, DType dtype, const PoolBlock& block) {
  if (dtype == DType::kDouble) {
    (pool.averages ? PoolRows<double, Adding> : PoolRows<double, Maximizing>)(pool, block);
  } else {
    (pool.averages ? PoolRows<float, Adding> : PoolRows<float, Maximizing>)(pool, block);
  }
}

void LocateMaxima(const Pool& pool, DType dtype, const PoolBlock& block) {
  if (dtype == DType::kFloat) return MaximaLocator<float>::Run(pool, block);
  (dtype == DType::kDouble ? MaximaLocator<double>::Run : MaximaLocator<int64_t>::Run)(pool, block);
}

int64_t FindStrayPosition(const int32_t* positions, int64_t count, int32_t limit) {
  using V = Pack<int32_t, 4>;
  int64_t i = 0;
  for (; i + V::kSize <= count; i += V::kSize) {
    const V next = V::Load(positions + i);
    if (!All((next > V(-2)) & (next < V(limit)))) break;
  }
  while (i < count && positions[i] >= -1 && positions[i] < limit) ++i;
  return i;
}

}  // namespace

extern constinit const PoolKernels kPool = {RunPool, LocateMaxima, FindStrayPosition};

}  // namespace foothill::cpu::FOOTHILL_ISA
