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
  static constexpr matmul::FactorKernels kPairs = {PackPairs, PackColumns<float>,
                                                   Sweep<BFloat16Pair>, nullptr};
  // Zen multiplies pairs as fast as single floats. Other processors have not been measured.
  if (__builtin_cpu_is("amd") && __builtin_cpu_supports("avx512bf16")) return &kPairs;
#endif
  return nullptr;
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
    .pairs = factors::FindPairs,
    .has_subnormal = factors::HasSubnormal,
    .all_finite = factors::AllFiniteIn,
};

}  // namespace foothill::cpu::FOOTHILL_ISA
