// Each tile computes its scores again. With P as the softmax, W as P after dropout and dW = dO v',
// the gradient of a score is P (keep dW - Σ dO O). The tiles add to the gradients one after
// another.

#include "cuda/device/locator.h"
#include "cuda/steps/attention/tiles.h"

namespace foothill::cuda {
namespace {

using Kind = AttentionBackward;

// Turns the products into W, and dW into the gradients of the products.
void FindSlopes(const Job& job, const Attention& kind, const AttentionTile& tile,
                const View& scores, const View& slopes) {
  const std::vector<View>& in = job.step.inputs;
  const Scoring scoring(job, kind, tile);
  const Tensor<5> maxima(job, in[Kind::kMaxima]), totals(job, in[Kind::kTotals]);
  const Tensor<5> result(job, in[Kind::kResult]), gradient(job, in[Kind::kResultGradient]);
  auto* const all_weights = reinterpret_cast<float*>(job.Address(scores));
  auto* const all_slopes = reinterpret_cast<float*>(job.Address(slopes));
  const int64_t width = in[Kind::kResult].shape[4];
  const float scale = kind.scale;
  const auto find = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const Query query = tile.QueryAt(team.line);
    const auto get = [&](const Tensor<5>& tensor, int64_t i) {
      return tensor.Get<float>(query.batch, query.head, query.member, query.position, i);
    };
    float mean = 0;
    team.Share(width, [&](int64_t i) { mean = std::fma(get(result, i), get(gradient, i), mean); });
    mean = team.Sum(mean);
    const float most = get(maxima, 0);
    const float total = get(totals, 0);
    const Scoring::Row row = scoring.RowOf(query);
    team.Share(tile.keys.count, [&](int64_t key) {
      float& weight = all_weights[team.line * tile.pitch() + key];
      float& slope = all_slopes[team.line * tile.pitch() + key];
      const float score = scoring.Score(row, key, weight);
      const bool is_masked = score == -HUGE_VALF || total == 0;
      const float share = std::exp(score - most) / total;
      const float keep = scoring.Keep(row, key);
      weight = is_masked ? 0 : share * keep;
      slope = is_masked ? 0 : share * std::fma(keep, slope, -mean) * scale;
    });
  };
  ForEachLine(job, tile.rows(), DivideUp(tile.keys.count, kScoresPerThread), find);
}

// A thread takes one element of the bias, and adds the slopes of all the scores that have it.
void AddBiasGradient(const Job& job, const AttentionTile& tile, const View& slopes) {
  constexpr int kAxes = 4;
  const View& view = job.step.outputs[Kind::kBiasGradient];
  if (view.Empty()) return;
  const std::array<Range, kAxes> ranges = {
      tile.batches, tile.heads, {0, tile.members}, tile.queries};
  View bias = view.Narrow(kAxes, tile.keys.first, tile.keys.count);
  Shape shape = bias.shape;
  uint32_t summed = 0;
  for (int axis = 0; axis < kAxes; ++axis) {
    shape.sizes[axis] = ranges[axis].count;
    if (view.shape[axis] == 1) {
      summed |= 1U << axis;
    } else {
      bias = bias.Narrow(axis, ranges[axis].first, ranges[axis].count);
    }
  }
  const View terms = *slopes.Reshape(shape);
  const BasicLocator<2> elements(shape, ~summed, {bias, terms});
  const BasicLocator<1> sharers(shape, summed, {terms});
  const Numbers sums(job, bias), from(job, terms);
  ForEach(
      job, elements.count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const auto offsets = elements(number);
        auto sum = sums.Read<float>(offsets[0]);
        for (int64_t i = 0; i < sharers.count(); ++i)
          sum += from.Read<float>(offsets[1] + sharers(i)[0]);
        sums.Write(sum, offsets[0]);
      });
}

}  // namespace

void Run(const Job& job, const AttentionBackward& kind) {
  const std::vector<View>& in = job.step.inputs;
  const std::vector<View>& out = job.step.outputs;
  for (const View& gradient : out) job.RunStep(Fill{}, {}, {gradient});
  ForEachTile(
      job, kind.forward, 2 * sizeof(float), [&](const Job& part, const AttentionTile& tile) {
        if (tile.keys.count == 0) return;
        const View queries = tile.MatricesOf(part, in[Attention::kQuery]);
        const View gradient = tile.MatricesOf(part, in[Kind::kResultGradient]);
        const View keys = tile.OfKeys(in[Attention::kKey]);
        const View scores = tile.AddScores(part);
        const View slopes = tile.AddScores(part);
        part.RunStep(Matmul{}, {queries, keys.Transpose(2, 3)}, {scores});
        part.RunStep(Matmul{}, {gradient, tile.OfKeys(in[Attention::kValue]).Transpose(2, 3)},
                     {slopes});
        FindSlopes(part, kind.forward, tile, scores, slopes);

        const View of_values = tile.OfKeys(out[Kind::kValueGradient]);
        const View of_keys = tile.OfKeys(out[Kind::kKeyGradient]);
        const View of_queries = tile.OfQueries(out[Kind::kQueryGradient]);
        part.RunStep(Matmul{}, {scores.Transpose(2, 3), gradient, of_values}, {of_values});
        part.RunStep(Matmul{}, {slopes.Transpose(2, 3), queries, of_keys}, {of_keys});
        if (const std::optional<View> matrices = of_queries.Reshape(queries.shape)) {
          part.RunStep(Matmul{}, {slopes, keys}, {*matrices});
        } else {
          const View sums = part.AddTemporary(DType::kFloat, queries.shape);
          part.RunStep(Matmul{}, {slopes, keys}, {sums});
          part.RunStep(Copy{}, {*sums.Reshape(of_queries.shape)}, {of_queries});
        }
        AddBiasGradient(part, tile, slopes);
      });
}

}  // namespace foothill::cuda
