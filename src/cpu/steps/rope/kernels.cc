// Rotates rows a vector at a time. Everything that two partners need is read before either is
// written, so the output may be any of the inputs.

#include "cpu/steps/rope/kernels.h"
#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T, bool kPairs, bool kTransposed>
void RopeRows(const RopeBlock block) {  // NOLINT(performance-unnecessary-value-param): no aliases
  using V = Pack<T, 1>;
  const Tag<T> d;
  const V signs = V::Repeat(hn::OddEven(hn::Set(d, 1), hn::Set(d, -1)));
  for (int64_t row = 0; row < block.rows; ++row) {
    ForEachStep<V::kSize>(block.columns, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
      const auto at = [&](int part, int operand) FOOTHILL_INLINE {
        const Rows& rows = block.parts[part][operand];
        return reinterpret_cast<T*>(rows.data + row * rows.pitch) + i;
      };
      const auto load = [&](int part, int operand) FOOTHILL_INLINE {
        return LoadPack<1>(at(part, operand), n, hn::Zero(d));
      };
      const V x = load(0, RopeBlock::kX);
      if constexpr (kPairs) {
        const auto swapped = [&](V v)
                                 FOOTHILL_INLINE { return V::Repeat(hn::Reverse2(d, v.raw[0])); };
        const V sin = load(0, RopeBlock::kSin) * signs;
        const V turned = kTransposed ? swapped(x * sin) : swapped(x) * sin;
        StorePack(MulAdd(x, load(0, RopeBlock::kCos), turned), at(0, RopeBlock::kOut), n, false);
      } else {
        const V partner = load(1, RopeBlock::kX);
        const V early = -load(0, RopeBlock::kSin);
        const V late = load(1, RopeBlock::kSin);
        const V first = MulAdd(x, load(0, RopeBlock::kCos), partner * (kTransposed ? late : early));
        const V second =
            MulAdd(partner, load(1, RopeBlock::kCos), x * (kTransposed ? early : late));
        StorePack(first, at(0, RopeBlock::kOut), n, false);
        StorePack(second, at(1, RopeBlock::kOut), n, false);
      }
    });
  }
}

template <class T>
void RopeAny(const RopeBlock& block) {
  if (block.transposed) {
    block.pairs ? RopeRows<T, true, true>(block) : RopeRows<T, false, true>(block);
  } else {
    block.pairs ? RopeRows<T, true, false>(block) : RopeRows<T, false, false>(block);
  }
}

RopeKernel FindRope(DType dtype) {
  return dtype == DType::kDouble ? RopeAny<double> : RopeAny<float>;
}

}  // namespace

extern constinit const RopeKernels kRope = {FindRope};

}  // namespace foothill::cpu::FOOTHILL_ISA
