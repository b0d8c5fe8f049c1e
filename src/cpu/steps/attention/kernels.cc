// The running softmax of attention. Weights are exponentials of the scores less their maximum so
// far, or less 0 while that is -Inf, so that masked keys weigh 0 and not NaN.

#include <algorithm>

#include "cpu/steps/attention/kernels.h"
#include "cpu/steps/matmul/formats.h"
#include "math/elementary.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace factors {
namespace {

template <class V>
HWY_INLINE V ScoreAt(const matmul::ScoreBlock& block, int64_t index) {
  const V bias = block.bias != nullptr ? V::Load(block.bias + index) : V(0.0F);
  return MulAdd(V::Load(block.scores + index), V(block.scale), bias);
}

template <class V>
HWY_INLINE V Weight(V score, V maximum) {
  const V base = Where(maximum == V(-math::kInfinity), V(0.0F), maximum);
  return math::BoundedExp<math::Precision::kFull>(score - base);
}

void WeighRows(const matmul::ScoreBlock& given) {
  using V = Pack<float, 1>;
  const Tag<float> d;
  const matmul::ScoreBlock block = given;
  for (int64_t query = 0; query < block.queries; ++query) {
    const int64_t first = query * matmul::ScoreBlock::kKeysInRow;
    float* scores = block.scores + first;
    V highest = block.maxima[query];
    for (int64_t key = 0; key < block.keys; key += V::kSize) {
      const V::Mask inside = {{hn::FirstN(d, block.keys - key)}};
      const V score = Where(inside, ScoreAt<V>(block, first + key), V(-math::kInfinity));
      score.Store(scores + key);
      highest = Max(highest, score);
    }
    const float maximum = hn::ReduceMax(d, highest.raw[0]);
    V total = 0.0F;
    for (int64_t key = 0; key < block.keys; key += V::kSize) {
      const V weight = Weight(V::Load(scores + key), V(maximum));
      weight.Store(scores + key);
      total = total + weight;
    }
    const float kept = hn::GetLane(Weight(V(block.maxima[query]), V(maximum)).raw[0]);
    block.maxima[query] = maximum;
    block.totals[query] = block.totals[query] * kept + hn::ReduceSum(d, total.raw[0]);
    float* sums = block.sums + query * block.width;
    ForEachStep<V::kSize>(block.width, [&](int64_t i, int64_t count) FOOTHILL_INLINE {
      StorePack(LoadPack<1>(sums + i, count, hn::Zero(d)) * kept, sums + i, count, false);
    });
  }
}

void WeighColumns(const matmul::ScoreBlock& given) {
  using V = Pack<float, 2>;
  constexpr int64_t kPitch = matmul::ScoreBlock::kQueriesInRow;
  const matmul::ScoreBlock block = given;
  for (int64_t query = 0; query < block.queries; query += V::kSize) {
    const int64_t end = block.keys * kPitch;
    const V before = V::Load(block.maxima + query);
    V maximum = before;
    for (int64_t index = query; index < end; index += kPitch) {
      const V score = ScoreAt<V>(block, index);
      score.Store(block.scores + index);
      maximum = Max(maximum, score);
    }
    V total = 0.0F;
    for (int64_t index = query; index < end; index += kPitch) {
      const V weight = Weight(V::Load(block.scores + index), maximum);
      weight.Store(block.scores + index);
      total = total + weight;
    }
    const V kept = Weight(before, maximum);
    maximum.Store(block.maxima + query);
    MulAdd(V::Load(block.totals + query), kept, total).Store(block.totals + query);
    for (int64_t index = query; index < block.width * kPitch; index += kPitch) {
      (V::Load(block.sums + index) * kept).Store(block.sums + index);
    }
  }
}

}  // namespace
}  // namespace factors

extern constinit const AttentionKernels kAttention = {factors::WeighRows, factors::WeighColumns};

}  // namespace foothill::cpu::FOOTHILL_ISA
