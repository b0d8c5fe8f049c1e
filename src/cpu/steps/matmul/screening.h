#pragma once

#include "cpu/steps/matmul/formats.h"

// Finds the rare values for which a fast method would give a wrong result.
namespace foothill::cpu::FOOTHILL_ISA::factors {

// The lanes' maxima of key(bits) over a tile with dense rows. The key of 0 must be 0.
template <class Word, class Key>
HWY_INLINE hn::Vec<Tag<Word>> GreatestKeys(const Tile& tile, int64_t words_in_row, const Key& key) {
  using V = Pack<Word, 4>;
  V greatest = Word{0};
  for (int64_t row = 0; row < tile.rows; ++row) {
    const auto* words = reinterpret_cast<const Word*>(tile.data + row * tile.row_stride);
    ForEachStep<V::kSize>(words_in_row, [&](int64_t first, int64_t count) FOOTHILL_INLINE {
      greatest = Max(greatest, key(LoadPack<4>(words + first, count, hn::Zero(Tag<Word>()))));
    });
  }
  return hn::Max(hn::Max(greatest.raw[0], greatest.raw[1]),
                 hn::Max(greatest.raw[2], greatest.raw[3]));
}

inline bool HasSubnormal(const Tile& pairs) {
  const Tag<uint16_t> d;
  // Times -2, the sign drops out, a zero stays 0, and the subnormals become the greatest numbers.
  const auto greatest = GreatestKeys<uint16_t>(
      pairs, 2 * pairs.columns, [](auto bits) FOOTHILL_INLINE { return bits * uint16_t{0xFFFE}; });
  return !hn::AllFalse(d, hn::Gt(greatest, hn::Set(d, 0xFF00)));
}

template <class T>
bool AllFinite(const Tile& tile) {
  using Word = hwy::MakeUnsigned<T>;
  const Tag<Word> d;
  constexpr Word kExponent = hwy::ExponentMask<T>();
  const auto greatest = GreatestKeys<Word>(
      tile, tile.columns, [](auto bits) FOOTHILL_INLINE { return bits & Word{kExponent}; });
  return hn::AllFalse(d, hn::Eq(greatest, hn::Set(d, kExponent)));
}

}  // namespace foothill::cpu::FOOTHILL_ISA::factors
