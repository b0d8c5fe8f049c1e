#pragma once

#include <hwy/highway.h>

#include <cstdint>
#include <type_traits>

#include "math/vocabulary.h"

// The vocabulary of math/vocabulary.h on Highway's widest vectors.
namespace foothill::cpu::FOOTHILL_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
inline constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());

template <class T>
struct PackMask {
  hn::Mask<Tag<T>> raw;

  friend HWY_INLINE PackMask operator!(PackMask a) { return {hn::Not(a.raw)}; }
  friend HWY_INLINE PackMask operator&(PackMask a, PackMask b) { return {hn::And(a.raw, b.raw)}; }
  friend HWY_INLINE PackMask operator|(PackMask a, PackMask b) { return {hn::Or(a.raw, b.raw)}; }
  friend HWY_INLINE PackMask operator^(PackMask a, PackMask b) { return {hn::Xor(a.raw, b.raw)}; }
  friend HWY_INLINE bool Any(PackMask a) { return !hn::AllFalse(Tag<T>(), a.raw); }
};

template <class T>
struct Pack {
  using Element = T;
  using Raw = hn::Vec<Tag<T>>;
  using Mask = PackMask<T>;
  static constexpr bool kFused = HWY_NATIVE_FMA;

  Raw raw;

  Pack() = default;
  // NOLINTBEGIN(google-explicit-constructor): formulas mix vectors and constants
  HWY_INLINE Pack(Raw vector) : raw(vector) {}
  HWY_INLINE Pack(T value) : raw(hn::Set(Tag<T>(), value)) {}
  // NOLINTEND(google-explicit-constructor)

  static HWY_INLINE Pack Load(const T* from) { return hn::LoadU(Tag<T>(), from); }
  HWY_INLINE void Store(T* to) const { hn::StoreU(raw, Tag<T>(), to); }

  friend HWY_INLINE Pack operator-(Pack a) { return hn::Neg(a.raw); }
  friend HWY_INLINE Pack operator+(Pack a, Pack b) { return hn::Add(a.raw, b.raw); }
  friend HWY_INLINE Pack operator-(Pack a, Pack b) { return hn::Sub(a.raw, b.raw); }
  friend HWY_INLINE Pack operator*(Pack a, Pack b) { return hn::Mul(a.raw, b.raw); }
  friend HWY_INLINE Pack operator/(Pack a, Pack b) { return hn::Div(a.raw, b.raw); }
  friend HWY_INLINE Pack operator&(Pack a, Pack b) { return hn::And(a.raw, b.raw); }
  friend HWY_INLINE Pack operator<<(Pack a, int bits) { return hn::ShiftLeftSame(a.raw, bits); }

  friend HWY_INLINE Mask operator==(Pack a, Pack b) { return {hn::Eq(a.raw, b.raw)}; }
  friend HWY_INLINE Mask operator<(Pack a, Pack b) { return {hn::Lt(a.raw, b.raw)}; }
  friend HWY_INLINE Mask operator<=(Pack a, Pack b) { return {hn::Le(a.raw, b.raw)}; }
  friend HWY_INLINE Mask operator>(Pack a, Pack b) { return b < a; }

  friend HWY_INLINE Pack Where(Mask mask, Pack a, Pack b) {
    return hn::IfThenElse(mask.raw, a.raw, b.raw);
  }
  friend HWY_INLINE Pack MulAdd(Pack a, Pack b, Pack c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
  friend HWY_INLINE Pack Min(Pack a, Pack b) { return hn::Min(a.raw, b.raw); }
  friend HWY_INLINE Pack Max(Pack a, Pack b) { return hn::Max(a.raw, b.raw); }
  friend HWY_INLINE Pack Round(Pack a) { return hn::Round(a.raw); }
};

template <class T>
HWY_INLINE Pack<hwy::MakeUnsigned<T>> Bits(Pack<T> a) {
  return hn::BitCast(Tag<hwy::MakeUnsigned<T>>(), a.raw);
}

template <class U>
HWY_INLINE Pack<hwy::MakeFloat<U>> FromBits(Pack<U> bits) {
  return hn::BitCast(Tag<hwy::MakeFloat<U>>(), bits.raw);
}

template <class U>
HWY_INLINE Pack<hwy::MakeFloat<U>> FromSigned(Pack<U> bits) {
  return hn::ConvertTo(Tag<hwy::MakeFloat<U>>(), hn::BitCast(Tag<hwy::MakeSigned<U>>(), bits.raw));
}

template <class U>
HWY_INLINE Pack<hwy::MakeFloat<U>> FromUnsigned(Pack<U> bits) {
  return hn::ConvertTo(Tag<hwy::MakeFloat<U>>(), bits.raw);
}

}  // namespace foothill::cpu::FOOTHILL_ISA
