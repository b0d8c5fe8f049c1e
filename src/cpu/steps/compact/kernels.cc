// Each vector of values is compressed and stored whole, over the unused end of the one before.
// Coordinates come from divisions in double, which every instruction set has as vectors.

#include <array>
#include <cstring>

#include "cpu/simd/line.h"
#include "cpu/steps/compact/kernels.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

int64_t CountMask(const std::byte* mask, int64_t count) {
  const hn::ScalableTag<uint8_t> d;
  constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(d));
  const auto* bytes = reinterpret_cast<const uint8_t*>(mask);
  int64_t total = 0;
  int64_t i = 0;
  for (; i + kLanes <= count; i += kLanes)
    total += static_cast<int64_t>(hn::CountTrue(d, hn::Ne(hn::LoadU(d, bytes + i), hn::Zero(d))));
  for (; i < count; ++i) total += static_cast<int64_t>(bytes[i] != 0);
  return total;
}

template <class D>
HWY_INLINE hn::Mask<D> LoadByteMask(D d, const uint8_t* bytes) {
  const auto narrow = hn::LoadU(hn::Rebind<uint8_t, D>(), bytes);
  if constexpr (sizeof(hn::TFromD<D>) == 1) {
    return hn::Ne(narrow, hn::Zero(d));
  } else {
    return hn::Ne(hn::PromoteTo(d, narrow), hn::Zero(d));
  }
}

template <int kSize>
int64_t PackMasked(const std::byte* values, const std::byte* mask, int64_t count,
                   std::byte* packed) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(mask);
  int64_t total = 0;
  int64_t i = 0;
  if constexpr (kSize <= 8) {
    using T = hwy::UnsignedFromSize<kSize>;
    const hn::ScalableTag<T> d;
    constexpr auto kLanes = static_cast<int64_t>(hn::MaxLanes(d));
    for (; i + kLanes <= count; i += kLanes) {
      total += static_cast<int64_t>(
          hn::CompressStore(hn::LoadU(d, reinterpret_cast<const T*>(values) + i),
                            LoadByteMask(d, bytes + i), d, reinterpret_cast<T*>(packed) + total));
    }
  }
  for (; i < count; ++i) {
    std::memcpy(packed + total * kSize, values + i * kSize, kSize);
    total += static_cast<int64_t>(bytes[i] != 0);
  }
  return total;
}

CompactKernel FindPackMasked(int element_bytes) {
  return WithSize(element_bytes, [](auto size) -> CompactKernel { return PackMasked<size()>; });
}

template <int kSize>
void UnpackMasked(const std::byte* packed, const std::byte* mask, int64_t count,
                  const std::byte* old, std::byte* results) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(mask);
  int64_t i = 0;
  if constexpr (kSize <= 8) {
    using T = hwy::UnsignedFromSize<kSize>;
    const Tag<T> d;
    for (; i + kLanes<T> <= count; i += kLanes<T>) {
      const auto takes = LoadByteMask(d, bytes + i);
      const auto values = hn::Expand(hn::LoadU(d, reinterpret_cast<const T*>(packed)), takes);
      hn::StoreU(hn::IfThenElse(takes, values, hn::LoadU(d, reinterpret_cast<const T*>(old) + i)),
                 d, reinterpret_cast<T*>(results) + i);
      packed += hn::CountTrue(d, takes) * kSize;
    }
  }
  for (; i < count; ++i) {
    const int takes = bytes[i] != 0 ? 1 : 0;
    const std::array<const std::byte*, 2> sources = {old + i * kSize, packed};
    std::memmove(results + i * kSize, sources[takes], kSize);
    packed += takes * kSize;
  }
}

UncompactKernel FindUnpackMasked(int element_bytes) {
  return WithSize(element_bytes, [](auto size) -> UncompactKernel { return UnpackMasked<size()>; });
}

void UnravelOffsets(const int32_t* offsets, int64_t count, int64_t first, const Shape& its_shape,
                    int64_t* const* rows) {
  const Shape shape = its_shape;
  const Tag<double> d;
  const Tag<int64_t> whole;
  std::array<double, kMaxRank> inverses{};
  for (int axis = 1; axis < shape.rank; ++axis)
    inverses[axis] = 1 / static_cast<double>(shape[axis]);
  // Adding this leaves a small integer in the low bits.
  const auto shift = hn::Set(d, 0x1p52);
  const auto store = [&](hn::Vec<Tag<double>> x, int64_t* to) FOOTHILL_INLINE {
    hn::StoreU(hn::BitCast(whole, hn::Xor(hn::Add(x, shift), shift)), whole, to);
  };
  for (int64_t i = 0; i < count; i += kLanes<double>) {
    const auto offset = hn::LoadU(hn::Rebind<int32_t, Tag<double>>(), offsets + i);
    auto number = hn::Add(hn::PromoteTo(d, offset), hn::Set(d, static_cast<double>(first)));
    for (int axis = shape.rank - 1; axis > 0; --axis) {
      // The half keeps the quotient further from an integer than its rounding error.
      const auto outer =
          hn::Floor(hn::Mul(hn::Add(number, hn::Set(d, 0.5)), hn::Set(d, inverses[axis])));
      store(hn::Sub(number, hn::Mul(outer, hn::Set(d, static_cast<double>(shape[axis])))),
            rows[axis] + i);
      number = outer;
    }
    store(number, rows[0] + i);
  }
}

}  // namespace

extern constinit const CompactKernels kCompact = {CountMask, FindPackMasked, FindUnpackMasked,
                                                  UnravelOffsets};

}  // namespace foothill::cpu::FOOTHILL_ISA
