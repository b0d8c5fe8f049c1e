#pragma once

#include <hwy/highway.h>

#include <cstdint>

#include "math/vocabulary.h"

// The vocabulary of math/vocabulary.h on a few of Highway's widest vectors. Each operation is
// issued for all of them in turn, which interleaves their chains of dependent instructions.
namespace foothill::cpu::FOOTHILL_ISA {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;

template <class T>
inline constexpr int64_t kLanes = hn::MaxLanes(Tag<T>());

// Whether there are 32 vector registers, and not 16.
inline constexpr bool kManyRegisters = HWY_ARCH_ARM_A64 || (HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3);

#define FOOTHILL_UNROLL _Pragma("GCC unroll 16")

// Repeats a statement for each constant i below `count`, which is at most 4. A loop would be
// unrolled only after inlining, and thousands of them in one kernel make GCC take minutes.
#define FOOTHILL_FOR(count, ...)     \
  static_assert((count) <= 4);       \
  FOOTHILL_AT(0, count, __VA_ARGS__) \
  FOOTHILL_AT(1, count, __VA_ARGS__) \
  FOOTHILL_AT(2, count, __VA_ARGS__) \
  FOOTHILL_AT(3, count, __VA_ARGS__)
#define FOOTHILL_AT(index, count, ...)                    \
  if constexpr (constexpr int i = (index); i < (count)) { \
    __VA_ARGS__;                                          \
  }

// The body of a function that returns a Result whose vector i is `expression`.
#define FOOTHILL_EACH(Result, expression)             \
  Result result;                                      \
  FOOTHILL_FOR(kCount, result.raw[i] = (expression)); \
  return result

// No x86 processor shifts each byte by its own count, and for AVX2 Highway widens them to 32 bits.
// Multiplying by a power of two from a table takes a third of the time.
template <class V>
inline constexpr bool kShiftsByTable = HWY_TARGET == HWY_AVX2 && sizeof(hn::TFromV<V>) == 1;

template <class V>
HWY_INLINE V PowersOfTwo(V exponents) {
  const auto table = hn::Set(Tag<uint64_t>(), 0x8040201008040201);
  return hn::TableLookupBytes(hn::BitCast(hn::DFromV<V>(), table), exponents);
}

template <class V>
HWY_INLINE V ShiftLanesLeft(V a, V n) {
  if constexpr (kShiftsByTable<V>) {
    return hn::Mul(a, PowersOfTwo(n));
  } else {
    return hn::Shl(a, n);
  }
}

template <class V>
HWY_INLINE V ShiftLanesRight(V a, V n) {
  if constexpr (kShiftsByTable<V>) {
    const hn::DFromV<V> d;
    const Tag<uint16_t> pairs;
    const V sign = hn::VecFromMask(d, hn::Lt(a, hn::Zero(d)));
    const auto size = hn::BitCast(pairs, hn::Xor(a, sign));
    const auto power = hn::BitCast(pairs, PowersOfTwo(hn::Xor(n, hn::Set(d, 7))));
    const auto low = hn::Set(pairs, 0xFF);
    const auto even = hn::ShiftRight<7>(hn::Mul(hn::And(size, low), hn::And(power, low)));
    const auto odd = hn::Mul(hn::ShiftRight<8>(size), hn::ShiftRight<8>(power));
    return hn::Xor(hn::BitCast(d, hn::Or(even, hn::AndNot(low, hn::Add(odd, odd)))), sign);
  } else {
    return hn::Shr(a, n);
  }
}

template <class T, int kCount>
struct PackMask {
  using Mask = PackMask;

  hn::Mask<Tag<T>> raw[kCount];

  friend HWY_INLINE Mask operator!(Mask a) { FOOTHILL_EACH(Mask, hn::Not(a.raw[i])); }
  friend HWY_INLINE Mask operator&(Mask a, Mask b) {
    FOOTHILL_EACH(Mask, hn::And(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Mask operator|(Mask a, Mask b) {
    FOOTHILL_EACH(Mask, hn::Or(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Mask operator^(Mask a, Mask b) {
    FOOTHILL_EACH(Mask, hn::Xor(a.raw[i], b.raw[i]));
  }

  friend HWY_INLINE bool All(Mask a) {
    FOOTHILL_FOR(kCount - 1, a.raw[0] = hn::And(a.raw[0], a.raw[i + 1]));
    return hn::AllTrue(Tag<T>(), a.raw[0]);
  }
};

template <class T, int kCount>
struct Pack {
  using Element = T;
  using Mask = PackMask<T, kCount>;
  using Unsigned = Pack<hwy::MakeUnsigned<T>, kCount>;
  static constexpr bool kFused = HWY_NATIVE_FMA;
  static constexpr int64_t kSize = kCount * kLanes<T>;

  hn::Vec<Tag<T>> raw[kCount];

  Pack() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): formulas mix vectors and constants
  HWY_INLINE Pack(T value) : Pack(Repeat(hn::Set(Tag<T>(), value))) {}

  static HWY_INLINE Pack Repeat(hn::Vec<Tag<T>> vector) { FOOTHILL_EACH(Pack, vector); }
  static HWY_INLINE Pack Load(const T* from) {
    FOOTHILL_EACH(Pack, hn::LoadU(Tag<T>(), from + i * kLanes<T>));
  }
  HWY_INLINE void Store(T* to) const {
    FOOTHILL_FOR(kCount, hn::StoreU(raw[i], Tag<T>(), to + i * kLanes<T>));
  }

  friend HWY_INLINE Pack operator-(Pack a) { FOOTHILL_EACH(Pack, hn::Neg(a.raw[i])); }
  friend HWY_INLINE Pack operator+(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::Add(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack operator-(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::Sub(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack operator*(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::Mul(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack operator/(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::Div(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack operator&(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::And(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack operator|(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::Or(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack operator^(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::Xor(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack ShiftLeft(Pack a, Pack n) {
    FOOTHILL_EACH(Pack, ShiftLanesLeft(a.raw[i], n.raw[i]));
  }
  friend HWY_INLINE Pack ShiftRight(Pack a, Pack n) {
    FOOTHILL_EACH(Pack, ShiftLanesRight(a.raw[i], n.raw[i]));
  }
  friend HWY_INLINE Pack operator<<(Pack a, int bits) {
    FOOTHILL_EACH(Pack, hn::ShiftLeftSame(a.raw[i], bits));
  }

  friend HWY_INLINE Mask operator==(Pack a, Pack b) {
    FOOTHILL_EACH(Mask, hn::Eq(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Mask operator<(Pack a, Pack b) {
    FOOTHILL_EACH(Mask, hn::Lt(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Mask operator<=(Pack a, Pack b) {
    FOOTHILL_EACH(Mask, hn::Le(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Mask operator>(Pack a, Pack b) { return b < a; }

  friend HWY_INLINE Pack Where(Mask mask, Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::IfThenElse(mask.raw[i], a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Pack MulAdd(Pack a, Pack b, Pack c) {
    FOOTHILL_EACH(Pack, hn::MulAdd(a.raw[i], b.raw[i], c.raw[i]));
  }
  friend HWY_INLINE Pack Min(Pack a, Pack b) { FOOTHILL_EACH(Pack, hn::Min(a.raw[i], b.raw[i])); }
  friend HWY_INLINE Pack Max(Pack a, Pack b) { FOOTHILL_EACH(Pack, hn::Max(a.raw[i], b.raw[i])); }
  friend HWY_INLINE Pack Round(Pack a) { FOOTHILL_EACH(Pack, hn::Round(a.raw[i])); }
  friend HWY_INLINE Pack Floor(Pack a) { FOOTHILL_EACH(Pack, hn::Floor(a.raw[i])); }
  friend HWY_INLINE Pack Ceil(Pack a) { FOOTHILL_EACH(Pack, hn::Ceil(a.raw[i])); }
  friend HWY_INLINE Pack Abs(Pack a) { FOOTHILL_EACH(Pack, hn::Abs(a.raw[i])); }
  friend HWY_INLINE Pack Sqrt(Pack a) { FOOTHILL_EACH(Pack, hn::Sqrt(a.raw[i])); }
  friend HWY_INLINE Pack CopySign(Pack a, Pack b) {
    FOOTHILL_EACH(Pack, hn::CopySign(a.raw[i], b.raw[i]));
  }
  friend HWY_INLINE Unsigned Bits(Pack a) {
    FOOTHILL_EACH(Unsigned, hn::BitCast(Tag<hwy::MakeUnsigned<T>>(), a.raw[i]));
  }
};

template <class Function, class T, int kCount, class... More>
HWY_INLINE Pack<T, kCount> EachLane(const Function& function, Pack<T, kCount> first, More... more) {
  static_assert(sizeof...(more) <= 1);
  T lanes[2][Pack<T, kCount>::kSize];
  first.Store(lanes[0]);
  (more.Store(lanes[1]), ...);
  for (int64_t i = 0; i < Pack<T, kCount>::kSize; ++i) {
    lanes[0][i] = function(lanes[0][i], static_cast<typename More::Element>(lanes[1][i])...);
  }
  return Pack<T, kCount>::Load(lanes[0]);
}

template <class U, int kCount, class T = hwy::MakeFloat<U>, class V = Pack<T, kCount>>
HWY_INLINE V FromBits(Pack<U, kCount> bits) {
  FOOTHILL_EACH(V, hn::BitCast(Tag<T>(), bits.raw[i]));
}

template <class U, int kCount, class T = hwy::MakeFloat<U>, class V = Pack<T, kCount>>
HWY_INLINE V FromSigned(Pack<U, kCount> bits) {
  FOOTHILL_EACH(V, hn::ConvertTo(Tag<T>(), hn::BitCast(Tag<hwy::MakeSigned<U>>(), bits.raw[i])));
}

template <class U, int kCount, class T = hwy::MakeFloat<U>, class V = Pack<T, kCount>>
HWY_INLINE V FromUnsigned(Pack<U, kCount> bits) {
  FOOTHILL_EACH(V, hn::ConvertTo(Tag<T>(), bits.raw[i]));
}

}  // namespace foothill::cpu::FOOTHILL_ISA

// A lambda in a kernel must be inlined for its vectors to stay in registers.
#define FOOTHILL_INLINE __attribute__((always_inline))
