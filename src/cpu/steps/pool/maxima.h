#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "cpu/simd/wide.h"
#include "cpu/steps/pool/kernels.h"
#include "cpu/steps/pool/uneven.h"

// Finds maxima with their positions. For each row of the output, the rows under its windows are
// folded into a line of values and one of positions. Shifted copies of those are then folded into
// the windows, where the positions decide between equal values.
namespace foothill::cpu::FOOTHILL_ISA {

template <class T>
class MaximaLocator {
 public:
  static void Run(const Pool& pool, const PoolBlock& block) {
    const MaximaLocator locator(pool, block);
    for (int64_t row = 0; row < block.rows; ++row) {
      locator.FoldDown(block.first_row + row);
      locator.FoldAcross(RowOf<T>(block.output, row), RowOf<Position>(block.positions, row));
    }
  }

 private:
  using Position = hwy::MakeSigned<T>;
  static constexpr Tag<T> kValues{};
  static constexpr Tag<Position> kPositions{};
  static constexpr int64_t kStep = kLanes<T>;
  static_assert(2 * kStep <= PoolBlock::kSlack);

  struct Best {
    hn::Vec<Tag<T>> value;
    hn::Vec<Tag<Position>> position;

    HWY_INLINE void TakeIf(hn::Mask<Tag<T>> wins, const Best& other) {
      value = hn::IfThenElse(wins, other.value, value);
      position = hn::IfThenElse(hn::RebindMask(kPositions, wins), other.position, position);
    }

    // Takes what is better, wherever in the plane it lies.
    HWY_INLINE void Join(const Best& next) {
      const hn::RebindToUnsigned<Tag<T>> du;
      // Without its sign, the position of padding comes last.
      const auto earlier = hn::RebindMask(
          kValues, hn::Lt(hn::BitCast(du, next.position), hn::BitCast(du, position)));
      const auto greater =
          hn::Or(hn::Gt(next.value, value), hn::And(hn::Eq(next.value, value), earlier));
      const auto last_nan = hn::AndNot(hn::And(IsNan(value), earlier), IsNan(next.value));
      TakeIf(hn::Or(greater, last_nan), next);
    }
  };

  MaximaLocator(const Pool& pool, const PoolBlock& block)
      : down_(pool.sides[Pool::kDown]),
        across_(pool.sides[Pool::kAcross]),
        block_(block),
        least_(std::is_integral_v<T> ? static_cast<T>(block.least_integer) : kLeast<T>),
        layer_step_(block.layers > 1 ? pool.sides[Pool::kDeep].dilation * block.height * block.width
                                     : 0),
        span_(across_.Span()),
        values_(reinterpret_cast<T*>(block.line)),
        positions_(reinterpret_cast<Position*>(block.line_positions)) {
    for (int64_t i = 0; i + kStep <= block.span + PoolBlock::kSlack; i += kStep) {
      hn::StoreU(hn::Set(kValues, least_), kValues, values_ + i);
      hn::StoreU(hn::Set(kPositions, -1), kPositions, positions_ + i);
    }
  }

  static HWY_INLINE hn::Mask<Tag<T>> IsNan(hn::Vec<Tag<T>> values) {
    if constexpr (std::is_integral_v<T>) {
      return hn::MaskFalse(kValues);
    } else {
      return hn::IsNaN(values);
    }
  }

  HWY_INLINE void FoldDown(int64_t row) const {
    const InnerTaps rows(down_, row, block_.height);
    const bool has_data = rows.first < rows.end && block_.layers > 0;
    const int64_t begin = std::max<int64_t>(block_.left, 0);
    const int64_t end = std::min(block_.left + block_.span, block_.width);
    ForEachStep<kStep>(end - begin, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      const auto positions_in = [&](int64_t z, int64_t y) FOOTHILL_INLINE {
        const int64_t first =
            block_.first_position + z * layer_step_ + y * block_.width + begin + i;
        return hn::Add(hn::Iota(kPositions, 0), hn::Set(kPositions, static_cast<Position>(first)));
      };
      const auto blank = hn::Set(kValues, least_);
      Best best = {blank, positions_in(0, rows.first)};
      for (int64_t z = 0; z < block_.layers; ++z) {
        const Rows layer = {block_.layer.data + z * block_.layer_pitch, block_.layer.pitch};
        for (int64_t y = rows.first; y < rows.end; y += down_.dilation) {
          const T* from = RowOf<T>(layer, y) + begin + i;
          Prefetch<kVectorBytes>(from);
          const auto x = LoadPack<1>(from, n, blank).raw[0];
          best.TakeIf(hn::Or(hn::Gt(x, best.value), IsNan(x)), {x, positions_in(z, y)});
        }
      }
      if (n < kStep || !has_data) {
        best.position = hn::IfThenElse(hn::FirstN(kPositions, has_data ? n : 0), best.position,
                                       hn::Set(kPositions, -1));
      }
      hn::StoreU(best.value, kValues, values_ + (begin - block_.left) + i);
      hn::StoreU(best.position, kPositions, positions_ + (begin - block_.left) + i);
    });
  }

  // A vector of cells, which are neighbours or else every other one.
  template <bool kSkips, class D>
  static HWY_INLINE hn::Vec<D> LoadCells(D d, const hn::TFromD<D>* from) {
    const auto low = hn::LoadU(d, from);
    return kSkips ? hn::ConcatEven(d, hn::LoadU(d, from + kStep), low) : low;
  }

  template <bool kSkips = false>
  HWY_INLINE Best CellsFrom(int64_t cell) const {
    return {LoadCells<kSkips>(kValues, values_ + cell),
            LoadCells<kSkips>(kPositions, positions_ + cell)};
  }

  template <bool kSkips>
  HWY_INLINE Best WindowsFrom(int64_t cell) const {
    Best best = CellsFrom<kSkips>(cell);
    for (int64_t tap = 1; tap < across_.taps; ++tap) {
      best.Join(CellsFrom<kSkips>(cell + tap * across_.dilation));
    }
    return best;
  }

  HWY_INLINE Best UnevenWindowsFrom(int64_t column) const {
    const auto under = [&](int64_t tap) FOOTHILL_INLINE {
      const auto cells = CellsUnderTap<T>(block_, column, tap);
      return Best{hn::GatherIndex(kValues, values_, cells),
                  hn::GatherIndex(kPositions, positions_, cells)};
    };
    Best best = under(0);
    for (int64_t tap = 1; tap < span_; ++tap) best.Join(under(tap));
    return best;
  }

  // One window of at least a vector of neighbouring cells. Its result is in the first lane.
  HWY_INLINE Best WideWindow(int64_t column) const {
    const bool is_even = across_.parts == 1;
    const int64_t begin = is_even ? column * across_.stride : block_.begins[column];
    const int64_t last = (is_even ? begin + span_ : block_.ends[column]) - kStep;
    Best best = CellsFrom(last);
    for (int64_t cell = begin; cell < last; cell += kStep) best.Join(CellsFrom(cell));
    for (int lanes = kStep / 2; lanes > 0; lanes /= 2) {
      const auto partners = hn::Xor(hn::Iota(kPositions, 0), hn::Set(kPositions, lanes));
      best.Join({hn::TableLookupLanes(best.value, hn::IndicesFromVec(kValues, partners)),
                 hn::TableLookupLanes(best.position, hn::IndicesFromVec(kPositions, partners))});
    }
    return best;
  }

  HWY_INLINE void FoldAcross(T* values, Position* positions) const {
    const int64_t stride = across_.stride;
    if (span_ > kStep && across_.dilation == 1 && stride >= kStep * across_.parts) {
      for (int64_t column = 0; column < block_.columns; ++column) {
        const Best best = WideWindow(column);
        values[column] = hn::GetLane(best.value);
        positions[column] = hn::GetLane(best.position);
      }
      return;
    }
    if (stride <= 2 || across_.parts > 1) {
      return ForEachStep<kStep>(block_.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        const Best best = across_.parts > 1 ? UnevenWindowsFrom(i)
                          : stride == 1     ? WindowsFrom<false>(i)
                                            : WindowsFrom<true>(2 * i);
        StorePack(Pack<T, 1>::Repeat(best.value), values + i, n, false);
        StorePack(Pack<Position, 1>::Repeat(best.position), positions + i, n, false);
      });
    }
    for (int64_t column = 0; column < block_.columns;) {
      const Best best = WindowsFrom<false>(column * stride);
      std::array<T, kStep> all_values;
      std::array<Position, kStep> all_positions;
      hn::StoreU(best.value, kValues, all_values.data());
      hn::StoreU(best.position, kPositions, all_positions.data());
      for (int64_t i = 0; i < kStep && column < block_.columns; i += stride, ++column) {
        values[column] = all_values[i];
        positions[column] = all_positions[i];
      }
    }
  }

  Pool::Side down_;
  Pool::Side across_;
  PoolBlock block_;
  T least_;
  int64_t layer_step_;  // in positions
  int64_t span_;        // of a window
  T* values_;
  Position* positions_;
};

}  // namespace foothill::cpu::FOOTHILL_ISA
