// Each vector of values is compressed and stored whole, over the unused end of the one before.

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
      const auto narrow = hn::LoadU(hn::Rebind<uint8_t, decltype(d)>(), bytes + i);
      hn::Vec<decltype(d)> keep;
      if constexpr (kSize == 1) {
        keep = narrow;
      } else {
        keep = hn::PromoteTo(d, narrow);
      }
      total += static_cast<int64_t>(
          hn::CompressStore(hn::LoadU(d, reinterpret_cast<const T*>(values) + i),
                            hn::Ne(keep, hn::Zero(d)), d, reinterpret_cast<T*>(packed) + total));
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

}  // namespace

extern constinit const CompactKernels kCompact = {CountMask, FindPackMasked};

}  // namespace foothill::cpu::FOOTHILL_ISA
