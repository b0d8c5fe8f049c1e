#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/dtype.h"
#include "cpu/kernels/pack.h"

// Moves floating-point elements between memory and registers, two packs at a time.
namespace foothill::cpu::FOOTHILL_ISA {

using Float16 = hwy::float16_t;
using BFloat16 = hwy::bfloat16_t;

inline constexpr int64_t kCacheLine = 64;
inline constexpr int64_t kVectorBytes = kLanes<uint8_t>;

// How far ahead of a sequential read its memory is requested.
inline constexpr int64_t kPrefetchDistance = 2048;

// Requests `kBytes` from `distance` bytes on, which need not be memory of ours.
template <int64_t kBytes>
HWY_INLINE void Prefetch(const void* address, int64_t distance = kPrefetchDistance) {
  for (int64_t i = 0; i < kBytes; i += kCacheLine) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the object
    __builtin_prefetch(
        reinterpret_cast<const void*>(reinterpret_cast<uintptr_t>(address) + distance + i));
  }
}

inline int64_t BytesToAlignment(const void* address, int64_t alignment) {
  return static_cast<int64_t>((0 - reinterpret_cast<uintptr_t>(address)) % alignment);
}

// `bypass_cache` needs an aligned address.
template <class T>
HWY_INLINE void StoreVector(hn::Vec<Tag<T>> vector, T* to, bool bypass_cache) {
  if (bypass_cache) {
    hn::Stream(vector, Tag<T>(), to);
  } else {
    hn::StoreU(vector, Tag<T>(), to);
  }
}

// The upper halves of the floats, rounded to nearest even by their lower halves.
HWY_INLINE hn::Vec<Tag<uint16_t>> RoundToBFloat16(hn::Vec<Tag<uint16_t>> upper,
                                                  hn::Vec<Tag<uint16_t>> lower) {
  const Tag<uint16_t> d;
  const auto one = hn::Set(d, 1);
  const auto up = hn::Gt(hn::OrAnd(lower, upper, one), hn::Set(d, 0x8000));
  return hn::MaskedAddOr(upper, up, upper, one);
}

// T is double, float, Float16 or BFloat16. A count below kStep touches only that many elements.
//
// BFloat16 comes apart into even and odd elements, which takes no shuffle. So which lane holds
// which element is the same for every pair of one type, but not between types. Its stores expect a
// NaN to be quiet with the low 16 bits clear, as is every NaN that arithmetic makes of BFloat16
// inputs.
template <class T>
class Storage {
 public:
  static constexpr bool kHalf = sizeof(T) == 2;
  using Element = std::conditional_t<kHalf, float, T>;
  using V = Pack<Element>;
  using Pair = std::array<V, 2>;

  static constexpr int64_t kStep = 2 * kLanes<Element>;
  static constexpr int64_t kStepBytes = kStep * sizeof(T);
  static constexpr auto kPrecision = kHalf ? math::Precision::kHalf : math::Precision::kFull;

  // Lanes beyond `count` get `fill`, which T holds exactly.
  static HWY_INLINE Pair Load(const std::byte* from, int64_t count, Element fill) {
    const auto* words = reinterpret_cast<const Word*>(from);
    if constexpr (kHalf) {
      if (count >= kStep) return Widen(hn::LoadU(kD, words));
      return Widen(hn::LoadNOr(Narrow({V(fill), V(fill)}), kD, words, count));
    } else {
      constexpr int64_t kFirst = kStep / 2;
      if (count >= kStep) return {V::Load(words), V::Load(words + kFirst)};
      const auto blank = hn::Set(kD, fill);
      if (count <= kFirst) return {V(hn::LoadNOr(blank, kD, words, count)), V(blank)};
      return {V::Load(words), V(hn::LoadNOr(blank, kD, words + kFirst, count - kFirst))};
    }
  }

  static HWY_INLINE void Store(const Pair& pair, std::byte* to, int64_t count, bool bypass_cache) {
    auto* words = reinterpret_cast<Word*>(to);
    if constexpr (kHalf) {
      StoreFirst(Narrow(pair), words, count, bypass_cache);
    } else {
      constexpr int64_t kFirst = kStep / 2;
      StoreFirst(pair[0].raw, words, count, bypass_cache);
      if (count > kFirst) StoreFirst(pair[1].raw, words + kFirst, count - kFirst, bypass_cache);
    }
  }

  // The pair that Store writes as the lanes of `first` and then those of `second`.
  static HWY_INLINE Pair InOrder(V first, V second) {
    if constexpr (std::is_same_v<T, BFloat16>) {
      const Tag<float> d;
      return {V(hn::ConcatEven(d, second.raw, first.raw)),
              V(hn::ConcatOdd(d, second.raw, first.raw))};
    } else {
      return {first, second};
    }
  }

 private:
  using Word = std::conditional_t<kHalf, uint16_t, T>;
  using Words = hn::Vec<Tag<Word>>;
  static constexpr Tag<Word> kD{};

  static HWY_INLINE void StoreFirst(Words vector, Word* to, int64_t count, bool bypass_cache) {
    if (count >= kLanes<Word>) {
      StoreVector(vector, to, bypass_cache);
    } else {
      hn::StoreN(vector, kD, to, count);
    }
  }

  static HWY_INLINE Pair Widen(Words words) {
    const Tag<float> d;
    if constexpr (std::is_same_v<T, BFloat16>) {
      const auto both = hn::BitCast(Tag<uint32_t>(), words);
      return {FromBits<uint32_t>(hn::ShiftLeft<16>(both)),
              FromBits(Pack<uint32_t>(both) & 0xFFFF0000U)};
    } else {
      const hn::Half<Tag<uint16_t>> half;
      const hn::Rebind<Float16, Tag<float>> d16;
      return {V(hn::PromoteTo(d, hn::BitCast(d16, hn::LowerHalf(half, words)))),
              V(hn::PromoteTo(d, hn::BitCast(d16, hn::UpperHalf(half, words))))};
    }
  }

  static HWY_INLINE Words Narrow(const Pair& pair) {
    if constexpr (std::is_same_v<T, BFloat16>) {
      const auto even = Bits(pair[0]).raw;
      const auto odd = Bits(pair[1]).raw;
      return RoundToBFloat16(
          hn::OddEven(hn::BitCast(kD, odd), hn::BitCast(kD, hn::ShiftRight<16>(even))),
          hn::OddEven(hn::BitCast(kD, hn::ShiftLeft<16>(odd)), hn::BitCast(kD, even)));
    } else {
      const hn::Half<Tag<uint16_t>> half;
      const hn::Rebind<Float16, Tag<float>> d16;
      return hn::Combine(kD, hn::BitCast(half, hn::DemoteTo(d16, pair[1].raw)),
                         hn::BitCast(half, hn::DemoteTo(d16, pair[0].raw)));
    }
  }
};

// Calls function(std::type_identity<T>) for the type of FLOAT16, BFLOAT16 or else FLOAT.
template <class Function>
decltype(auto) WithFloatType(DType dtype, const Function& function) {
  if (dtype == DType::kFloat16) return function(std::type_identity<Float16>());
  if (dtype == DType::kBFloat16) return function(std::type_identity<BFloat16>());
  return function(std::type_identity<float>());
}

// Calls body(first, n) on successive runs of [0, count). n is the constant kStep for all but the
// last, so the checks for a short run fold away in the loop.
template <int64_t kStep, class Body>
HWY_INLINE void ForEachStep(int64_t count, const Body& body) {
  int64_t first = 0;
  for (; first + kStep <= count; first += kStep) body(first, kStep);
  if (first < count) body(first, (count - first) % kStep);
}

}  // namespace foothill::cpu::FOOTHILL_ISA

// A lambda in a kernel must be inlined for its vectors to stay in registers.
#define FOOTHILL_INLINE __attribute__((always_inline))
