// For each row of the output, the rows under its windows are folded into one line. Shifted copies
// of that line are then folded into a window at every column, of which the stride picks some.
// Uneven windows gather their cells instead. A DOUBLE average that is not finite is computed again
// from scaled elements.

#include <array>
#include <cmath>

#include "cpu/simd/line.h"
#include "cpu/simd/wide.h"
#include "cpu/steps/pool/kernels.h"
#include "cpu/steps/pool/maxima.h"
#include "cpu/steps/pool/uneven.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

using PoolPack = Pack<double, 2>;
static_assert(PoolPack::kSize <= PoolBlock::kSlack);

template <class T, class Way, bool kScaled>
HWY_INLINE void FoldIntoLine(const PoolBlock& block, const InnerTaps& rows, int64_t dilation) {
  using V = PoolPack;
  const int64_t begin = std::max<int64_t>(block.left, 0);
  const int64_t end = std::min(block.left + block.span, block.width);
  ForEachStep<V::kSize>(end - begin, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    V fold = Way::template kNeutral<double>;
    for (int64_t z = 0; z < block.layers; ++z) {
      const Rows layer = {block.layer.data + z * block.layer_pitch, block.layer.pitch};
      for (int64_t y = rows.first; y < rows.end; y += dilation) {
        const T* from = RowOf<T>(layer, y) + begin + i;
        Prefetch<V::kSize * sizeof(T)>(from);
        const V x = LoadWide<2>(from, n, Way::template kNeutral<T>);
        fold = Way::Join(fold, kScaled ? x * kOverflowScale : x);
      }
    }
    fold.Store(block.line + (begin - block.left) + i);
  });
}

// The windows from `column` on, which are `across.stride` lanes apart unless they are uneven.
template <class Way>
HWY_INLINE PoolPack FoldLine(const PoolBlock& block, const Pool::Side& across, int64_t taps,
                             int64_t column) {
  using V = PoolPack;
  if (across.parts == 1) {
    const double* from = block.line + column * across.stride;
    V fold = V::Load(from);
    for (int64_t tap = 1; tap < taps; ++tap) {
      fold = Way::Join(fold, V::Load(from + tap * across.dilation));
    }
    return fold;
  }
  V fold = Way::template kNeutral<double>;
  const int64_t last = column + V::kSize - 1;
  if (last < block.columns && block.begins[column] == block.begins[last] &&
      block.ends[column] == block.ends[last]) {
    for (int64_t cell = block.begins[column]; cell < block.ends[column]; ++cell) {
      fold = Way::Join(fold, V(block.line[cell]));
    }
    return fold;
  }
  for (int64_t tap = 0; tap < taps; ++tap) {
    V cells;
    FOOTHILL_FOR(2, cells.raw[i] = hn::GatherIndex(
                        Tag<double>(), block.line,
                        CellsUnderTap<double>(block, column + i * kLanes<double>, tap)));
    fold = Way::Join(fold, cells);
  }
  return fold;
}

// With kScaled, it replaces only the results that are not finite.
template <class T, class Way, bool kScaled = false>
void PoolRows(const Pool& pool, const PoolBlock& given) {
  constexpr bool kMayOverflow = kCompensated<T> && std::is_same_v<Way, Adding> && !kScaled;
  using V = PoolPack;
  const PoolBlock block = given;
  const Pool::Side down = pool.sides[Pool::kDown];
  const Pool::Side across = pool.sides[Pool::kAcross];
  const int64_t taps = across.parts == 1 ? across.taps : across.Span();
  const int64_t spacing = across.parts == 1 ? across.stride : 1;
  const int64_t per_pack = (V::kSize - 1) / spacing + 1;
  V residue = 0;  // NaN once a sum is not finite

  InnerTaps above(down, block.first_row, block.height);
  for (int64_t row = 0; row < block.rows; ++row) {
    const InnerTaps rows(down, block.first_row + row, block.height);
    T* to = RowOf<T>(block.output, row);
    // Neighbouring uneven windows often have the same rows.
    if (down.parts > 1 && row > 0 && rows == above) {
      auto* bytes = reinterpret_cast<std::byte*>(to);
      CopyRun(bytes - block.output.pitch, bytes, block.columns * int64_t{sizeof(T)}, {});
      continue;
    }
    above = rows;
    FoldIntoLine<T, Way, kScaled>(block, rows, down.dilation);
    const double share =
        block.layer_share * ReciprocalCount(pool, Pool::kDown, block.first_row + row, block.height);
    for (int64_t column = 0; column < block.columns; column += per_pack) {
      const V fold = FoldLine<Way>(block, across, taps, column) * share;
      const int64_t count = std::min(per_pack, block.columns - column);
      if constexpr (kMayOverflow) residue = MulAdd(fold, V(0), residue);
      if (spacing == 1 && !kScaled) {
        StoreNarrow(fold * LoadWide<2>(block.shares + column, count, 0.0), to + column, count);
        continue;
      }
      std::array<double, V::kSize> windows;
      fold.Store(windows.data());
      for (int64_t i = 0; i < count; ++i) {
        const double result = windows[i * spacing] * block.shares[column + i];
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

void AverageLanes(const LaneWindow& window) {
  for (int64_t lane = 0; lane < LaneWindow::kLanes; lane += PoolPack::kSize) {
    PoolPack sum = 0;
    for (const int32_t tap : window.taps) {
      sum =
          sum + LoadWide<2>(window.planes + tap * LaneWindow::kLanes + lane, PoolPack::kSize, 0.0F);
    }
    StoreNarrow(sum * window.share, window.output + lane, PoolPack::kSize);
  }
}

void LocateInLanes(const LaneWindow& window) {
  const Tag<float> d;
  const Tag<int32_t> di;
  for (int64_t lane = 0; lane < LaneWindow::kLanes; lane += kLanes<float>) {
    auto best = hn::Set(d, kLeast<float>);
    auto position = hn::Set(di, window.taps.empty() ? -1 : window.taps[0]);
    for (const int32_t tap : window.taps) {
      const auto x = hn::LoadU(d, window.planes + tap * LaneWindow::kLanes + lane);
      const auto wins = hn::Or(hn::Gt(x, best), hn::IsNaN(x));
      best = hn::IfThenElse(wins, x, best);
      position = hn::IfThenElse(hn::RebindMask(di, wins), hn::Set(di, tap), position);
    }
    hn::StoreU(best, d, window.output + lane);
    hn::StoreU(position, di, window.positions + lane);
  }
}

template <class T>
int64_t FindStray(const std::byte* bytes, int64_t count, T limit) {
  using V = Pack<T, 4>;
  const auto* positions = reinterpret_cast<const T*>(bytes);
  int64_t i = 0;
  for (; i + V::kSize <= count; i += V::kSize) {
    const V next = V::Load(positions + i);
    if (!All((next > V(-2)) & (next < V(limit)))) break;
  }
  while (i < count && positions[i] >= -1 && positions[i] < limit) ++i;
  return i;
}

int64_t FindStrayPosition(const std::byte* positions, DType dtype, int64_t count, int64_t limit) {
  return dtype == DType::kInt64 ? FindStray(positions, count, limit)
                                : FindStray(positions, count, static_cast<int32_t>(limit));
}

}  // namespace

extern constinit const PoolKernels kPool = {AverageLanes, LocateInLanes, RunPool, LocateMaxima,
                                            FindStrayPosition};

}  // namespace foothill::cpu::FOOTHILL_ISA
