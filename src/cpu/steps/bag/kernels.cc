// A few vectors of sums stay in registers while all the rows are added to them.

#include "cpu/steps/bag/kernels.h"
#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

template <class T, int kVectors>
HWY_INLINE void AddBagColumns(const BagRows& bag, const T* factors, T divisor, int64_t first,
                              int64_t count, T* sums) {
  using V = Pack<T, kVectors>;
  const auto zero = hn::Zero(Tag<T>());
  V total = LoadPack<kVectors>(sums + first, count, zero);
  for (int k = 0; k < bag.count; ++k) {
    const T* const row = reinterpret_cast<const T*>(bag.rows[k]);
    Prefetch<V::kSize * sizeof(T)>(row + first, bag.to_later[k]);
    total = total + LoadPack<kVectors>(row + first, count, zero) * V(factors[k]);
  }
  if (divisor != 1) total = total / V(divisor);
  StorePack(total, sums + first, count, false);
}

template <class T>
void AddBagRows(const BagRows& bag, double divisor, std::byte* bytes) {
  constexpr int64_t kWide = 4 * kLanes<T>;
  auto* const sums = reinterpret_cast<T*>(bytes);
  std::array<T, BagRows::kCapacity> factors;
  for (int k = 0; k < bag.count; ++k) factors[k] = static_cast<T>(bag.factors[k]);
  int64_t first = 0;
  for (; first + kWide <= bag.width; first += kWide) {
    AddBagColumns<T, 4>(bag, factors.data(), static_cast<T>(divisor), first, kWide, sums);
  }
  ForEachStep<kLanes<T>>(bag.width - first, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    AddBagColumns<T, 1>(bag, factors.data(), static_cast<T>(divisor), first + i, n, sums);
  });
}

BagKernels::Add FindBagAdd(DType compute_type) {
  return compute_type == DType::kDouble ? AddBagRows<double> : AddBagRows<float>;
}

void KeepGreater(const double* row, int64_t index, int64_t width, double* maxima,
                 int64_t* winners) {
  const auto keep = [&](auto d, int64_t i) FOOTHILL_INLINE {
    const hn::RebindToSigned<decltype(d)> whole;
    const auto x = hn::LoadU(d, row + i);
    const auto most = hn::LoadU(d, maxima + i);
    const auto wins = hn::Gt(x, most);
    hn::StoreU(hn::IfThenElse(wins, x, most), d, maxima + i);
    hn::StoreU(hn::IfThenElse(hn::RebindMask(whole, wins), hn::Set(whole, index),
                              hn::LoadU(whole, winners + i)),
               whole, winners + i);
  };
  int64_t i = 0;
  for (; i + kLanes<double> <= width; i += kLanes<double>) keep(Tag<double>(), i);
  for (; i < width; ++i) keep(hn::CappedTag<double, 1>(), i);
}

}  // namespace

extern constinit const BagKernels kBag = {FindBagAdd, KeepGreater};

}  // namespace foothill::cpu::FOOTHILL_ISA
