#include "cpu/steps/matmul/kernels.h"
#include "cpu/steps/matmul/dots.h"
#include "cpu/steps/matmul/packing.h"
#include "cpu/steps/matmul/screening.h"
#include "cpu/steps/matmul/sweep.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace factors {
namespace {

template <class Stored>
constexpr matmul::FactorKernels kPlain = {PackRows<Stored>, PackColumns<Stored>, Sweep<Stored>,
                                          Dots<Stored>};
template <class Stored>
constexpr matmul::FactorKernels kQuantized = {nullptr, PackColumns<Stored>, nullptr, Dots<Stored>};

const matmul::FactorKernels& FindFactor(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return kPlain<Float16>;
    case DType::kBFloat16:
      return kPlain<BFloat16>;
    case DType::kDouble:
      return kPlain<double>;
    case DType::kInt64:
      return kPlain<uint64_t>;
    case DType::kInt8:
      return kQuantized<int8_t>;
    case DType::kInt4:
      return kQuantized<Int4>;
    default:
      return kPlain<float>;
  }
}

const matmul::FactorKernels* FindPairs() {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  static constexpr matmul::FactorKernels kPairs = {nullptr, PackColumns<float>, Sweep<BFloat16Pair>,
                                                   nullptr};
  // Zen multiplies pairs as fast as single floats. Other processors have not been measured.
  if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512bf16")) return &kPairs;
#endif
  return nullptr;
}

template <class T>
void MultiplyLanes(const matmul::LaneProduct& given) {
  using V = Pack<T, 4>;
  const matmul::LaneProduct work = given;
  constexpr int64_t kPitch = matmul::LaneProduct::kLanes;
  for (int64_t lane = 0; lane < kPitch; lane += V::kSize) {
    const T* const a = reinterpret_cast<const T*>(work.a) + lane;
    const T* const b = reinterpret_cast<const T*>(work.b) + lane;
    T* c = reinterpret_cast<T*>(work.c) + lane;
    for (int64_t row = 0; row < work.rows; ++row) {
      for (int64_t column = 0; column < work.columns; ++column, c += kPitch) {
        V sum = T{0};
        for (int64_t k = 0; k < work.depth; ++k) {
          sum = MulAdd(V::Load(a + (row * work.depth + k) * kPitch),
                       V::Load(b + (k * work.columns + column) * kPitch), sum);
        }
        if (work.adds) sum = sum + V::Load(c);
        sum.Store(c);
      }
    }
  }
}

void MultiplyLanesIn(const matmul::LaneProduct& work, DType dtype) {
  if (dtype == DType::kFloat) return MultiplyLanes<float>(work);
  dtype == DType::kDouble ? MultiplyLanes<double>(work) : MultiplyLanes<uint64_t>(work);
}

bool AllFiniteIn(const Tile& tile, DType dtype) {
  return dtype == DType::kDouble ? AllFinite<double>(tile) : AllFinite<float>(tile);
}

}  // namespace
}  // namespace factors

extern constinit const MatmulKernels kMatmul = {
    .panel_bytes = factors::kPanelVectors * kVectorBytes,
    .few_rows = 4 * factors::kDotRows,
    .factor = factors::FindFactor,
    .multiply_lanes = factors::MultiplyLanesIn,
    .pairs = factors::FindPairs,
    .pack_pairs = factors::PackPairs,
    .has_subnormal = factors::HasSubnormal,
    .all_finite = factors::AllFiniteIn,
};

}  // namespace foothill::cpu::FOOTHILL_ISA
