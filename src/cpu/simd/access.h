#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "cpu/simd/pack.h"
#include "cpu/tuning.h"

// Reading and writing runs of memory a vector at a time.
namespace foothill::cpu::FOOTHILL_ISA {

inline constexpr int64_t kCacheLine = 64;
inline constexpr int64_t kVectorBytes = kLanes<uint8_t>;

enum class Cache { kFirstLevel = 3, kSecondLevel = 2 };  // as __builtin_prefetch counts

// Requests `kBytes` from `distance` bytes on, which need not be memory of ours.
template <int64_t kBytes, Cache kInto = Cache::kFirstLevel>
HWY_INLINE void Prefetch(const void* address, int64_t distance = kTuning.prefetch_distance) {
  FOOTHILL_UNROLL for (int64_t i = 0; i < kBytes; i += kCacheLine) {
    const uintptr_t line = reinterpret_cast<uintptr_t>(address) + distance + i;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave the object
    __builtin_prefetch(reinterpret_cast<const void*>(line), 0, static_cast<int>(kInto));
  }
}

inline int64_t BytesToAlignment(const void* address, int64_t alignment) {
  return static_cast<int64_t>((0 - reinterpret_cast<uintptr_t>(address)) % alignment);
}

// Without AVX-512's masks, part of a vector takes too much code to repeat in every kernel.
#if HWY_TARGET <= HWY_AVX3
#define FOOTHILL_PARTIAL HWY_INLINE
#else
#define FOOTHILL_PARTIAL HWY_NOINLINE
#endif

// Vector number `index` of a run of `count` elements, which may end within it or before it.
template <class T>
FOOTHILL_PARTIAL hn::Vec<Tag<T>> LoadPart(const T* run, int index, int64_t count,
                                          hn::Vec<Tag<T>> fill) {
  const int64_t first = std::min(index * kLanes<T>, count);
  return hn::LoadNOr(fill, Tag<T>(), run + first, count - first);
}

template <class T>
FOOTHILL_PARTIAL void StorePart(hn::Vec<Tag<T>> vector, T* run, int index, int64_t count) {
  const int64_t first = std::min(index * kLanes<T>, count);
  hn::StoreN(vector, Tag<T>(), run + first, count - first);
}

// Loads the first `count` elements of a pack, and `fill` for the rest.
template <int kCount, class T, class V = Pack<T, kCount>>
HWY_INLINE V LoadPack(const T* from, int64_t count, hn::Vec<Tag<T>> fill) {
  if (count == V::kSize) return V::Load(from);
  FOOTHILL_EACH(V, LoadPart(from, i, count, fill));
}

// Stores the first `count` elements. `bypass_cache` needs an aligned address.
template <class T, int kCount>
HWY_INLINE void StorePack(Pack<T, kCount> pack, T* to, int64_t count, bool bypass_cache) {
  if (count != pack.kSize) {
    FOOTHILL_FOR(kCount, StorePart(pack.raw[i], to, i, count));
  } else if (bypass_cache) {
    FOOTHILL_FOR(kCount, hn::Stream(pack.raw[i], Tag<T>(), to + i * kLanes<T>));
  } else {
    pack.Store(to);
  }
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
