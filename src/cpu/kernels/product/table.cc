#include "cpu/kernels/lookup.h"
#include "cpu/kernels/product/dots.h"
#include "cpu/kernels/product/filter.h"
#include "cpu/kernels/product/packing.h"
#include "cpu/kernels/product/scores.h"
#include "cpu/kernels/product/screening.h"
#include "cpu/kernels/product/substitution.h"
#include "cpu/kernels/product/sweep.h"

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

void SubstituteIn(const matmul::Substitution& work, DType dtype) {
  dtype == DType::kDouble ? Substitute<double>(work) : Substitute<float>(work);
}

}  // namespace
}  // namespace factors

constinit const MatmulKernels kMatmul = {
    .panel_bytes = factors::kPanelVectors * kVectorBytes,
    .few_rows = 4 * factors::kDotRows,
    .factor = factors::FindFactor,
    .pairs = factors::FindPairs,
    .has_subnormal = factors::HasSubnormal,
    .all_finite = factors::AllFiniteIn,
    .filter = factors::Filter,
    .substitute = factors::SubstituteIn,
    .weigh_rows = factors::WeighRows,
    .weigh_columns = factors::WeighColumns,
};

}  // namespace foothill::cpu::FOOTHILL_ISA
