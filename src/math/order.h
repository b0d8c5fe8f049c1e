#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

// Keys that are not NaN, numbered consecutively in ascending order. Both zeros are number 0.
namespace foothill::math {

template <class Key>
inline constexpr Key kGreatestKey = std::numeric_limits<Key>::has_infinity
                                        ? std::numeric_limits<Key>::infinity()
                                        : std::numeric_limits<Key>::max();

template <class Key>
inline constexpr Key kLeastKey = std::numeric_limits<Key>::has_infinity
                                     ? -kGreatestKey<Key>
                                     : std::numeric_limits<Key>::min();

template <class Key>
using KeyBits = std::conditional_t<sizeof(Key) == 4, int32_t, int64_t>;

template <class Key>
constexpr int64_t OrdinalOf(Key key) {
  if constexpr (std::is_floating_point_v<Key>) {
    const auto bits = std::bit_cast<KeyBits<Key>>(key);
    return bits < 0 ? -(bits & kGreatestKey<KeyBits<Key>>) : bits;
  } else {
    return key;
  }
}

template <class Key>
constexpr Key KeyAt(int64_t ordinal) {
  if constexpr (std::is_floating_point_v<Key>) {
    const auto magnitude =
        std::bit_cast<Key>(static_cast<KeyBits<Key>>(ordinal < 0 ? -ordinal : ordinal));
    return ordinal < 0 ? -magnitude : magnitude;
  } else {
    return static_cast<Key>(ordinal);
  }
}

// The key that is `part` in `whole` of the way from low to high, counted in keys and rounded down.
template <class Key>
constexpr Key Between(Key low, Key high, uint64_t part, uint64_t whole) {
  const auto start = static_cast<uint64_t>(OrdinalOf(low));
  const uint64_t distance = static_cast<uint64_t>(OrdinalOf(high)) - start;
  return KeyAt<Key>(static_cast<int64_t>(start + distance / whole * part));
}

}  // namespace foothill::math
