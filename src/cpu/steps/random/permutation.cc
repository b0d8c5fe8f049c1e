// The shuffle of Fisher and Yates. It runs on one thread, but no address depends on an earlier
// swap, so many of its cache misses overlap.

#include <algorithm>
#include <array>

#include "cpu/drivers.h"
#include "cpu/steps/random/kernels.h"

namespace foothill::cpu {

void Run(const Job& job, const Permutation& kind) {
  constexpr int64_t kBatch = 8 * kKeyedStep;
  const int64_t count = job.step.outputs[0].shape[0];
  auto* const order = reinterpret_cast<int64_t*>(job.Address(0));
  std::array<double, kBatch> fractions;
  for (int64_t first = 0; first < count; first += kBatch) {
    const int64_t end = std::min(first + kBatch, count);
    job.kernels.random.uniform({}, {{kind.seed, kind.offset},
                                    first,
                                    end - first,
                                    DType::kDouble,
                                    reinterpret_cast<std::byte*>(fractions.data())});
    for (int64_t i = first; i < end; ++i) {
      // The product is below i + 1, even once rounded.
      const auto other = static_cast<int64_t>(fractions[i - first] * static_cast<double>(i + 1));
      order[i] = order[other];
      order[other] = i;
    }
  }
}

}  // namespace foothill::cpu
