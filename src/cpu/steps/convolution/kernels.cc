// The inner loops of convolutions and their gradients, with a lane for each output channel.

#include <utility>

#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/matmul/formats.h"
#include "cpu/steps/matmul/sweep.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace factors {
namespace {

template <class Stored, int kVectors>
HWY_NOINLINE void IndirectTile(const matmul::IndirectProduct& work, int64_t first_row,
                               const std::byte* b, std::byte* c) {
  using T = typename Format<Stored>::T;
  using V = Pack<T, kVectors>;
  constexpr int kRows = matmul::IndirectProduct::kRows;
  const int64_t pitch = work.c.pitch;
  const std::byte* a[kRows];
  V sums[kRows];
  FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
    a[row] = work.a + work.rows.data()[first_row + row];
    Prefetch<kVectors * kVectorBytes>(c, row * pitch);
    sums[row] = T{0};
  }
  const int32_t* term = work.terms.data();
  ForEachTerm<kVectors == kPanelVectors>(std::ssize(work.terms), [&]() FOOTHILL_INLINE {
    const V line = V::Load(reinterpret_cast<const T*>(b));
    FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
      const auto factor = hn::Set(Tag<T>(), *reinterpret_cast<const T*>(a[row] + *term));
      FOOTHILL_FOR(kVectors,
                   sums[row].raw[i] = AddProducts<Stored>(factor, line.raw[i], sums[row].raw[i]));
    }
    b += kPanelVectors * kVectorBytes;
    ++term;
  });
  const bool adds = work.adds;
  FOOTHILL_UNROLL for (int row = 0; row < kRows; ++row) {
    T* const to = reinterpret_cast<T*>(c + row * pitch);
    if (adds) sums[row] = sums[row] + V::Load(to);
    FOOTHILL_FOR(kVectors, sums[row].raw[i] = CanonicalizeNaN(Tag<T>(), sums[row].raw[i]));
    sums[row].Store(to);
  }
}

template <class Stored>
void MultiplyIndirectly(const matmul::IndirectProduct& work) {
  constexpr int64_t kPanelBytes = kPanelVectors * kVectorBytes;
  for (int64_t row = 0; row < std::ssize(work.rows); row += work.kRows) {
    for (int64_t first = 0; first < work.row_bytes; first += kPanelBytes) {
      const std::byte* const b = work.b + first * std::ssize(work.terms);
      std::byte* const c = work.c.data + row * work.c.pitch + first;
      const int64_t left = work.row_bytes - first;
      if (left <= kVectorBytes) {
        IndirectTile<Stored, 1>(work, row, b, c);
      } else if (left <= 2 * kVectorBytes) {
        IndirectTile<Stored, 2>(work, row, b, c);
      } else if (left <= 3 * kVectorBytes) {
        IndirectTile<Stored, std::min(3, kPanelVectors)>(work, row, b, c);
      } else {
        IndirectTile<Stored, kPanelVectors>(work, row, b, c);
      }
    }
  }
}

void MultiplyIndirectlyIn(const matmul::IndirectProduct& work, DType dtype) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  if (work.has_pairs) return MultiplyIndirectly<BFloat16Pair>(work);
#endif
  dtype == DType::kDouble ? MultiplyIndirectly<double>(work) : MultiplyIndirectly<float>(work);
}

constexpr int64_t kFilterLanes = matmul::Filtering::kChannels;
using FilterPack = Pack<float, std::min<int64_t>(4, kFilterLanes / kLanes<float>)>;

void Filter(const matmul::Filtering& given) {
  using V = FilterPack;
  const matmul::Filtering work = given;
  const int64_t from_pitch = work.from == work.to ? kFilterLanes : 0;
  for (int64_t channel = 0; channel < kFilterLanes; channel += V::kSize) {
    // Two positions at a time share the weights. The last may be taken twice.
    for (int64_t first = 0; first < work.count; first += 2) {
      const int64_t second = std::min(first + 1, work.count - 1);
      V one = V::Load(work.from + first * from_pitch + channel);
      V other = V::Load(work.from + second * from_pitch + channel);
      for (int64_t tap = 0; tap < work.taps; ++tap) {
        const V weight = V::Load(work.weights + tap * kFilterLanes + channel);
        const float* x = work.x + tap * work.reach * kFilterLanes + channel;
        one = MulAdd(weight, V::Load(x + first * work.step * kFilterLanes), one);
        other = MulAdd(weight, V::Load(x + second * work.step * kFilterLanes), other);
      }
      one.Store(work.to + first * kFilterLanes + channel);
      other.Store(work.to + second * kFilterLanes + channel);
    }
  }
}

// The same sums, in which the taps and the positions have changed roles.
void AddToTaps(const matmul::Filtering& given) {
  matmul::Filtering work = given;
  std::swap(work.count, work.taps);
  std::swap(work.step, work.reach);
  work.from = work.to;
  Filter(work);
}

}  // namespace
}  // namespace factors

extern constinit const ConvolutionKernels kConvolution = {factors::MultiplyIndirectlyIn,
                                                          factors::Filter, factors::AddToTaps};

}  // namespace foothill::cpu::FOOTHILL_ISA
