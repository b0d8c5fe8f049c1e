#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "cpu/simd/wide.h"
#include "cpu/steps/pool/kernels.h"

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
  };

  MaximaLocator(const Pool& pool, const PoolBlock& block)
      : down_(pool.sides[0]),
        across_(pool.sides[1]),
        block_(block),
        least_(std::is_integral_v<T> ? static_cast<T>(block.least_integer) : kLeast<T>),
        left_(block.first_column * across_.stride - across_.padding),
        span_((block.columns - 1) * across_.stride + across_.Span()),
        values_(reinterpret_cast<T*>(block.line)),
        positions_(reinterpret_cast<Position*>(block.line_positions)) {
    for (int64_t i = 0; i + kStep <= span_ + PoolBlock::kSlack; i += kStep) {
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
    int64_t top = row * down_.stride - down_.padding;
    const int64_t bottom = std::min(top + down_.Span(), block_.height);
    if (top < 0) top += (down_.dilation - 1 - top) / down_.dilation * down_.dilation;
    const int64_t begin = std::max<int64_t>(left_, 0);
    const int64_t end = std::min(left_ + span_, block_.width);
    ForEachStep<kStep>(end - begin, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      const auto positions_in = [&](int64_t y) FOOTHILL_INLINE {
        const auto first = static_cast<Position>(y * block_.width + begin + i);
        return hn::Add(hn::Iota(kPositions, 0), hn::Set(kPositions, first));
      };
      const auto blank = hn::Set(kValues, least_);
      Best best = {blank, positions_in(top)};
      for (int64_t y = top; y < bottom; y += down_.dilation) {
        const T* from = RowOf<T>(block_.plane, y) + begin + i;
        Prefetch<kVectorBytes>(from);
        const auto x = LoadPack<1>(from, n, blank).raw[0];
        best.TakeIf(hn::Or(hn::Gt(x, best.value), IsNan(x)), {x, positions_in(y)});
      }
      if (n < kStep || top >= bottom) {
        best.position = hn::IfThenElse(hn::FirstN(kPositions, top < bottom ? n : 0), best.position,
                                       hn::Set(kPositions, -1));
      }
      hn::StoreU(best.value, kValues, values_ + (begin - left_) + i);
      hn::StoreU(best.position, kPositions, positions_ + (begin - left_) + i);
    });
  }

  // A vector of cells, which are neighbours or else every other one.
  template <bool kSkips, class D>
  static HWY_INLINE hn::Vec<D> LoadCells(D d, const hn::TFromD<D>* from) {
    const auto low = hn::LoadU(d, from);
    return kSkips ? hn::ConcatEven(d, hn::LoadU(d, from + kStep), low) : low;
  }

  template <bool kSkips>
  HWY_INLINE Best WindowsFrom(int64_t cell) const {
    const auto at = [&](int64_t i) FOOTHILL_INLINE {
      return Best{LoadCells<kSkips>(kValues, values_ + i),
                  LoadCells<kSkips>(kPositions, positions_ + i)};
    };
    const hn::RebindToUnsigned<Tag<T>> du;
    Best best = at(cell);
    for (int64_t tap = 1; tap < across_.taps; ++tap) {
      const Best next = at(cell + tap * across_.dilation);
      // Without its sign, the position of padding comes last.
      const auto earlier = hn::RebindMask(
          kValues, hn::Lt(hn::BitCast(du, next.position), hn::BitCast(du, best.position)));
      const auto greater =
          hn::Or(hn::Gt(next.value, best.value), hn::And(hn::Eq(next.value, best.value), earlier));
      const auto last_nan = hn::AndNot(hn::And(IsNan(best.value), earlier), IsNan(next.value));
      best.TakeIf(hn::Or(greater, last_nan), next);
    }
    return best;
  }

  HWY_INLINE void FoldAcross(T* values, Position* positions) const {
    const int64_t stride = across_.stride;
    if (stride <= 2) {
      return ForEachStep<kStep>(block_.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
        const Best best = stride == 1 ? WindowsFrom<false>(i) : WindowsFrom<true>(2 * i);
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
  int64_t left_;  // the column of the plane at which the lines begin
  int64_t span_;
  T* values_;
  Position* positions_;
};

}  // namespace foothill::cpu::FOOTHILL_ISA
