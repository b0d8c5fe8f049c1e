#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/dtype.h"
#include "cpu/simd/access.h"
#include "cpu/simd/pack.h"

// Moves floating-point elements between their type in memory and the packs they are computed in.
namespace foothill::cpu::FOOTHILL_ISA {

using Float16 = hwy::float16_t;
using BFloat16 = hwy::bfloat16_t;

template <class D>
HWY_INLINE hn::Vec<D> WidenFloat16(D d, hn::Vec<hn::Rebind<uint16_t, D>> bits) {
  const auto wide = hn::PromoteTo(d, hn::BitCast(hn::Rebind<Float16, D>(), bits));
  if constexpr (HWY_ARCH_X86 && HWY_TARGET > HWY_AVX2) {
    // Highway's emulation reads the exponent of infinity and NaN as an ordinary one.
    return hn::IfThenElse(hn::Ge(hn::Abs(wide), hn::Set(d, 65536)), hn::Or(wide, hn::Inf(d)), wide);
  } else {
    return wide;
  }
}

// T is double, float, Float16 or BFloat16, and kCount is even.
//
// BFloat16 comes apart into even and odd elements, which takes no shuffle. So which lane holds
// which element is the same for every pack of one type, but not between types. Its stores expect a
// NaN to be quiet with the low 16 bits clear, as is every NaN that arithmetic makes of BFloat16
// inputs.
template <class T, int kCount>
class Storage {
 public:
  static constexpr bool kHalf = sizeof(T) == 2;
  using Element = std::conditional_t<kHalf, float, T>;
  using V = Pack<Element, kCount>;

  static constexpr int64_t kStep = V::kSize;
  static constexpr int64_t kStepBytes = kStep * sizeof(T);
  static constexpr auto kPrecision = kHalf ? math::Precision::kHalf : math::Precision::kFull;

  // Reads `count` elements. The other lanes get `fill`, which T holds exactly.
  static HWY_INLINE V Load(const std::byte* from, int64_t count, Element fill) {
    const auto blank = hn::Set(Tag<Element>(), fill);
    if constexpr (kHalf) {
      const auto words = LoadPack<kCount / 2>(reinterpret_cast<const uint16_t*>(from), count,
                                              Narrow(blank, blank));
      FOOTHILL_EACH(V, Widen(words.raw[i / 2], i % 2 != 0));
    } else {
      return LoadPack<kCount>(reinterpret_cast<const T*>(from), count, blank);
    }
  }

  static HWY_INLINE void Store(V values, std::byte* to, int64_t count, bool bypass_cache) {
    if constexpr (kHalf) {
      Pack<uint16_t, kCount / 2> words;
      FOOTHILL_FOR(kCount / 2, words.raw[i] = Narrow(values.raw[2 * i], values.raw[2 * i + 1]));
      StorePack(words, reinterpret_cast<uint16_t*>(to), count, bypass_cache);
    } else {
      StorePack(values, reinterpret_cast<T*>(to), count, bypass_cache);
    }
  }

  // For a 16-bit T and a pack of 1s and 0s, a word for each element in order, which is 0 for a 0.
  static HWY_INLINE hn::Vec<Tag<int16_t>> Flags(Pack<float, 2> values) {
    const Tag<int16_t> d;
    const auto first = hn::BitCast(Tag<int32_t>(), values.raw[0]);
    const auto second = hn::BitCast(Tag<int32_t>(), values.raw[1]);
    if constexpr (std::is_same_v<T, BFloat16>) {
      return hn::BitCast(d, hn::Or(second, hn::ShiftRight<16>(first)));
    } else {
      return hn::OrderedDemote2To(d, first, second);
    }
  }

  // For each lane, the number of the element that it holds.
  static HWY_INLINE Pack<uint32_t, kCount> Positions() {
    using Numbers = Pack<uint32_t, kCount>;
    const Tag<uint32_t> d;
    if constexpr (std::is_same_v<T, BFloat16>) {
      FOOTHILL_EACH(Numbers, hn::Add(hn::ShiftLeft<1>(hn::Iota(d, i / 2 * kLanes<float>)),
                                     hn::Set(d, i % 2)));
    } else {
      FOOTHILL_EACH(Numbers, hn::Iota(d, i * kLanes<float>));
    }
  }

 private:
  using Floats = hn::Vec<Tag<float>>;
  using Words = hn::Vec<Tag<uint16_t>>;
  static constexpr Tag<uint16_t> kWords{};
  static constexpr hn::Half<Tag<uint16_t>> kHalfWords{};

  static HWY_INLINE Floats Widen(Words words, bool second) {
    const Tag<float> d;
    if constexpr (std::is_same_v<T, BFloat16>) {
      const Tag<uint32_t> du;
      const auto both = hn::BitCast(du, words);
      return hn::BitCast(d,
                         second ? hn::And(both, hn::Set(du, 0xFFFF0000)) : hn::ShiftLeft<16>(both));
    } else {
      return WidenFloat16(
          d, second ? hn::UpperHalf(kHalfWords, words) : hn::LowerHalf(kHalfWords, words));
    }
  }

  static HWY_INLINE Words Narrow(Floats first, Floats second) {
    if constexpr (std::is_same_v<T, BFloat16>) {
      const auto even = hn::BitCast(Tag<uint32_t>(), first);
      const auto odd = hn::BitCast(Tag<uint32_t>(), second);
      const Words upper =
          hn::OddEven(hn::BitCast(kWords, odd), hn::BitCast(kWords, hn::ShiftRight<16>(even)));
      const Words lower =
          hn::OddEven(hn::BitCast(kWords, hn::ShiftLeft<16>(odd)), hn::BitCast(kWords, even));
      const Words one = hn::Set(kWords, 1);
      const auto rounds_up = hn::Gt(hn::OrAnd(lower, upper, one), hn::Set(kWords, 0x8000));
      return hn::MaskedAddOr(upper, rounds_up, upper, one);
    } else {
      const hn::Rebind<Float16, Tag<float>> d;
      return hn::Combine(kWords, hn::BitCast(kHalfWords, hn::DemoteTo(d, second)),
                         hn::BitCast(kHalfWords, hn::DemoteTo(d, first)));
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

// The same for these, DOUBLE and the integers.
template <class Function>
auto WithNumberType(DType dtype, const Function& function) {
  switch (dtype) {
    case DType::kInt8:
      return function(std::type_identity<int8_t>());
    case DType::kUint8:
      return function(std::type_identity<uint8_t>());
    case DType::kInt16:
      return function(std::type_identity<int16_t>());
    case DType::kInt32:
      return function(std::type_identity<int32_t>());
    case DType::kInt64:
      return function(std::type_identity<int64_t>());
    case DType::kDouble:
      return function(std::type_identity<double>());
    default:
      return WithFloatType(dtype, function);
  }
}

}  // namespace foothill::cpu::FOOTHILL_ISA
