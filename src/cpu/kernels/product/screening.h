#pragma once

#include "cpu/kernels/product/formats.h"

// Finds the rare values for which a fast method would give a wrong result.
namespace foothill::cpu::FOOTHILL_ISA::factors {

// Folds the bits of a tile with dense rows into one vector. Zeros stand after the end of a row.
template <class Word, class Fold>
HWY_INLINE hn::Vec<Tag<Word>> FoldBits(const Tile& tile, int64_t words_in_row, Word start,
                                       const Fold& fold) {
  const Tag<Word> d;
  auto folded = hn::Set(d, start);
  for (int64_t row = 0; row < tile.rows; ++row) {
    const auto* words = reinterpret_cast<const Word*>(tile.data + row * tile.row_stride);
    ForEachStep<2 * kLanes<Word>>(words_in_row, [&](int64_t i, int64_t count) FOOTHILL_INLINE {
      const auto both = LoadPack<2>(words + i, count, hn::Zero(d));
      folded = fold(fold(folded, both.raw[0]), both.raw[1]);
    });
  }
  return folded;
}

inline bool HasSubnormal(const Tile& pairs) {
  const Tag<uint16_t> d;
  // Doubling drops the sign, and subtracting 1 makes a zero the greatest.
  const auto least = FoldBits<uint16_t>(
      pairs, 2 * pairs.columns, 0xFFFF, [d](auto so_far, auto bits) FOOTHILL_INLINE {
        return hn::Min(so_far, hn::Sub(hn::Add(bits, bits), hn::Set(d, 1)));
      });
  return !hn::AllFalse(d, hn::Lt(least, hn::Set(d, 0xFF)));
}

template <class T>
bool AllFinite(const Tile& tile) {
  using Word = hwy::MakeUnsigned<T>;
  const Tag<Word> d;
  // x - x is +0 for a finite x, and otherwise NaN.
  const auto any =
      FoldBits<Word>(tile, tile.columns, 0, [d](auto so_far, auto bits) FOOTHILL_INLINE {
        const auto x = hn::BitCast(Tag<T>(), bits);
        return hn::Or(so_far, hn::BitCast(d, hn::Sub(x, x)));
      });
  return hn::AllTrue(d, hn::Eq(any, hn::Zero(d)));
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
