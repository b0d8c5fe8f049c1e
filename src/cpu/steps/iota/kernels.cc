// Computes each value from its own number, so that no error accumulates.

#include "cpu/steps/iota/kernels.h"
#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

void WriteIota(double start, double step, int64_t first, int64_t count, double* values) {
  using V = Pack<double, 1>;
  V numbers = V::Repeat(hn::Iota(Tag<double>(), static_cast<double>(first)));
  ForEachStep<V::kSize>(count, [&](int64_t i, int64_t n) FOOTHILL_INLINE {
    StorePack(start + numbers * step, values + i, n, false);
    numbers = numbers + static_cast<double>(V::kSize);
  });
}

}  // namespace

extern constinit const IotaKernels kIota = {WriteIota};

}  // namespace foothill::cpu::FOOTHILL_ISA
