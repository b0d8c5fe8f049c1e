// Passes over a row of logits. Those with a bound skip the vectors that lie wholly below it.

#include "cpu/steps/token_filter/kernels.h"

#include "cpu/simd/access.h"
#include "math/elementary.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

using Logits = Pack<float, 2>;
static_assert(kTokenStep % Logits::kSize == 0);

HWY_INLINE Logits LoadLogits(const float* from) {
  const Logits x = Logits::Load(from);
  return Where(x == x, x, Logits(math::kInfinity));
}

HWY_INLINE Logits WeightOfLogits(Logits x, float greatest) {
  return Where(x == Logits(greatest), Logits(1), math::Exp(x - Logits(greatest)));
}

void FindGroupMaxima(const float* values, int64_t count, int64_t groups, float* maxima) {
  for (int64_t first = 0; first < count; first += groups) {
    for (int64_t i = 0; i < std::min(groups, count - first); i += Logits::kSize) {
      const Logits x = LoadLogits(values + first + i);
      (first == 0 ? x : Max(x, Logits::Load(maxima + i))).Store(maxima + i);
    }
  }
}

int64_t SiftLogits(const float* values, int64_t count, float bound, int32_t* positions) {
  const Tag<int32_t> d;
  int64_t found = 0;
  for (int64_t first = 0; first < count; first += Logits::kSize) {
    const auto below = Logits::Load(values + first) < Logits(bound);
    if (All(below)) continue;
    FOOTHILL_FOR(2, found += hn::CompressStore(
                        hn::Iota(d, static_cast<int32_t>(first + i * kLanes<float>)),
                        hn::RebindMask(d, hn::Not(below.raw[i])), d, positions + found));
  }
  return found;
}

double SumLogitWeights(const float* logits, int64_t count, float greatest, float bound) {
  constexpr int64_t kRun = 16 * Logits::kSize;  // of which the sum is a float
  double total = 0;
  for (int64_t first = 0; first < count; first += kRun) {
    Logits sum = 0;
    for (int64_t at = first; at < std::min(first + kRun, count); at += Logits::kSize) {
      const Logits x = LoadLogits(logits + at);
      const auto below = x < Logits(bound);
      if (!All(below)) sum = sum + Where(below, Logits(0), WeightOfLogits(x, greatest));
    }
    total += hn::ReduceSum(Tag<float>(), hn::Add(sum.raw[0], sum.raw[1]));
  }
  return total;
}

void ScoreLogits(const float* logits, int64_t count, float greatest, float eps, float* noise) {
  for (int64_t i = 0; i < count; i += Logits::kSize) {
    const Logits divisor = Abs(Logits::Load(noise + i)) + Logits(eps);
    (WeightOfLogits(LoadLogits(logits + i), greatest) / divisor).Store(noise + i);
  }
}

}  // namespace

extern constinit const TokenFilterKernels kTokenFilter = {FindGroupMaxima, SiftLogits,
                                                          SumLogitWeights, ScoreLogits};

}  // namespace foothill::cpu::FOOTHILL_ISA
