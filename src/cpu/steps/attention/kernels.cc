// The running softmax of attention, its gradient and its masks. Weights are exponentials of the
// scores less their maximum so far, or less 0 while that is -Inf, so that masked keys weigh 0 and
// not NaN.

#include <algorithm>

#include "cpu/simd/access.h"
#include "cpu/steps/attention/kernels.h"
#include "math/elementary.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace scores {
namespace {

using attention::kKeysInRow;
using attention::kQueriesInRow;
using attention::Scores;

using Queries = Pack<float, 2>;  // that each have a column

template <class V>
HWY_INLINE V ScoreAt(const Scores& scores, int64_t index) {
  const V bias = scores.bias != nullptr ? V::Load(scores.bias + index) : V(0.0F);
  return MulAdd(V::Load(scores.products + index), V(scores.scale), bias);
}

template <class V>
HWY_INLINE V BaseOf(V maximum) {
  return Where(maximum == V(-math::kInfinity), V(0.0F), maximum);
}

template <class V>
HWY_INLINE V Weight(V score, V maximum) {
  return math::BoundedExp<math::Precision::kFull>(score - BaseOf(maximum));
}

HWY_INLINE const uint32_t* KeptWords(const Scores& scores, int64_t query, int64_t key) {
  return scores.kept + key / Scores::kKeysInWord * kQueriesInRow + query;
}

// `values` belong to one key and the queries from `query` on. Those that are dropped become 0.
template <int kCount, class V = Pack<float, kCount>>
HWY_INLINE V DropAmongQueries(Pack<float, kCount> values, const Scores& scores, int64_t query,
                              int64_t key) {
  const auto words = Pack<uint32_t, kCount>::Load(KeptWords(scores, query, key));
  const auto bit = hn::Set(Tag<uint32_t>(), 1U << (key & (Scores::kKeysInWord - 1)));
  FOOTHILL_EACH(V, hn::IfThenElseZero(hn::RebindMask(Tag<float>(), hn::TestBit(words.raw[i], bit)),
                                      values.raw[i]));
}

// The same for one query and the keys from `key` on.
HWY_INLINE Pack<float, 1> DropAmongKeys(Pack<float, 1> values, const Scores& scores, int64_t query,
                                        int64_t key) {
  const Tag<uint32_t> du;
  const auto word = hn::Set(du, *KeptWords(scores, query, key) >> key % Scores::kKeysInWord);
  const auto kept = hn::TestBit(word, hn::Shl(hn::Set(du, 1), hn::Iota(du, 0)));
  return Pack<float, 1>::Repeat(
      hn::IfThenElseZero(hn::RebindMask(Tag<float>(), kept), values.raw[0]));
}

void WeighRows(const attention::ScoreBlock& given) {
  using V = Pack<float, 1>;
  const Tag<float> d;
  const attention::ScoreBlock block = given;
  const Scores& scores = block.scores;
  for (int64_t query = 0; query < scores.queries; ++query) {
    const int64_t first = query * kKeysInRow;
    float* row = scores.products + first;
    V highest = block.maxima[query];
    for (int64_t key = 0; key < scores.keys; key += V::kSize) {
      const V::Mask inside = {{hn::FirstN(d, scores.keys - key)}};
      const V score = Where(inside, ScoreAt<V>(scores, first + key), V(-math::kInfinity));
      score.Store(row + key);
      highest = Max(highest, score);
    }
    const float maximum = hn::ReduceMax(d, highest.raw[0]);
    V total = 0.0F;
    for (int64_t key = 0; key < scores.keys; key += V::kSize) {
      const V weight = Weight(V::Load(row + key), V(maximum));
      (scores.kept != nullptr ? DropAmongKeys(weight, scores, query, key) : weight)
          .Store(row + key);
      total = total + weight;
    }
    const float share = hn::GetLane(Weight(V(block.maxima[query]), V(maximum)).raw[0]);
    block.maxima[query] = maximum;
    block.totals[query] = block.totals[query] * share + hn::ReduceSum(d, total.raw[0]);
    float* sums = block.sums + query * block.width;
    ForEachStep<V::kSize>(block.width, [&](int64_t i, int64_t count) FOOTHILL_INLINE {
      StorePack(LoadPack<1>(sums + i, count, hn::Zero(d)) * share, sums + i, count, false);
    });
  }
}

void WeighColumns(const attention::ScoreBlock& given) {
  using V = Queries;
  const attention::ScoreBlock block = given;
  const Scores& scores = block.scores;
  for (int64_t query = 0; query < scores.queries; query += V::kSize) {
    const V before = V::Load(block.maxima + query);
    V maximum = before;
    for (int64_t index = query; index < scores.keys * kQueriesInRow; index += kQueriesInRow) {
      const V score = ScoreAt<V>(scores, index);
      score.Store(scores.products + index);
      maximum = Max(maximum, score);
    }
    V total = 0.0F;
    for (int64_t key = 0; key < scores.keys; ++key) {
      float* place = scores.products + key * kQueriesInRow + query;
      V weight = Weight(V::Load(place), maximum);
      total = total + weight;
      if (scores.kept != nullptr) weight = DropAmongQueries(weight, scores, query, key);
      weight.Store(place);
    }
    const V share = Weight(before, maximum);
    maximum.Store(block.maxima + query);
    MulAdd(V::Load(block.totals + query), share, total).Store(block.totals + query);
    for (int64_t index = query; index < block.width * kQueriesInRow; index += kQueriesInRow) {
      (V::Load(block.sums + index) * share).Store(block.sums + index);
    }
  }
}

void Differentiate(const attention::GradientBlock& given) {
  using V = Queries;
  const attention::GradientBlock block = given;
  const Scores& scores = block.scores;
  for (int64_t query = 0; query < scores.queries; query += V::kSize) {
    const V base = BaseOf(V::Load(block.maxima + query));
    const V total = V::Load(block.totals + query);
    const V inverse = Where(total == V(0.0F), V(0.0F), V(1.0F) / total);
    const V less_mean = -V::Load(block.means + query);
    for (int64_t key = 0; key < scores.keys; ++key) {
      const int64_t index = key * kQueriesInRow + query;
      // The forward pass may have summed a product in another order, and so found a lower maximum.
      const V exponent = ScoreAt<V>(scores, index) - base;
      const V bounded = Where(exponent > V(0.0F), V(0.0F), exponent);
      const V weight = math::BoundedExp<math::Precision::kFull>(bounded) * inverse;
      V factor = block.keep_scale;
      if (scores.kept != nullptr) factor = DropAmongQueries(factor, scores, query, key);
      (weight * factor).Store(scores.products + index);
      const V excess = MulAdd(V::Load(block.gradients + index), factor, less_mean);
      (excess * scores.scale * weight).Store(block.gradients + index);
    }
  }
}

void MakeBias(const attention::BiasBlock& given) {
  const Tag<float> d;
  const Tag<int32_t> di;
  const hn::Rebind<uint8_t, Tag<int32_t>> bytes;
  const attention::BiasBlock block = given;
  for (int64_t row = 0; row < block.rows; ++row) {
    const auto low = hn::Set(di, block.row_places[row] + block.low);
    const auto high = hn::Set(di, block.row_places[row] + block.high);
    float* bias = block.bias + row * block.pitch;
    for (int64_t column = 0; column < block.columns; column += kLanes<float>) {
      const auto place = hn::LoadU(di, block.column_places + column);
      auto masked = hn::Or(hn::Lt(place, low), hn::Gt(place, high));
      if (block.mask.data != nullptr) {
        const auto* mask =
            reinterpret_cast<const uint8_t*>(block.mask.data + row * block.mask.pitch);
        masked = hn::Or(masked,
                        hn::Gt(hn::PromoteTo(di, hn::LoadU(bytes, mask + column)), hn::Zero(di)));
      }
      const auto value = block.has_values
                             ? hn::Mul(hn::LoadU(d, bias + column), hn::Set(d, block.factor))
                             : hn::Zero(d);
      hn::StoreU(hn::IfThenElse(hn::RebindMask(d, masked), hn::Neg(hn::Inf(d)), value), d,
                 bias + column);
    }
  }
}

attention::UnmaskedColumns FindUnmasked(const Tile& mask) {
  const Tag<uint8_t> d;
  attention::UnmaskedColumns found;
  int64_t only_zeros = 0;  // columns
  for (int64_t column = 0; column < mask.columns; column += kVectorBytes) {
    auto least = hn::Set(d, 1);
    auto most = hn::Zero(d);
    for (int64_t row = 0; row < mask.rows; ++row) {
      const std::byte* run = mask.data + row * mask.row_stride + column;
      const auto elements = hn::LoadU(d, reinterpret_cast<const uint8_t*>(run));
      least = hn::Min(least, elements);
      most = hn::Max(most, elements);
    }
    const auto inside = hn::FirstN(d, std::min(kVectorBytes, mask.columns - column));
    const auto unmasked = hn::And(inside, hn::Eq(least, hn::Zero(d)));
    if (hn::AllFalse(d, unmasked)) continue;
    if (found.end == 0) found.first = column + hn::FindKnownFirstTrue(d, unmasked);
    found.end = column + hn::FindKnownLastTrue(d, unmasked) + 1;
    only_zeros += hn::CountTrue(d, hn::And(inside, hn::Eq(most, hn::Zero(d))));
  }
  found.only_zeros = only_zeros == found.end - found.first;
  return found;
}

}  // namespace
}  // namespace scores

extern constinit const AttentionKernels kAttention = {
    .query_step = scores::Queries::kSize,
    .weigh_rows = scores::WeighRows,
    .weigh_columns = scores::WeighColumns,
    .differentiate = scores::Differentiate,
    .make_bias = scores::MakeBias,
    .find_unmasked = scores::FindUnmasked,
};

}  // namespace foothill::cpu::FOOTHILL_ISA
