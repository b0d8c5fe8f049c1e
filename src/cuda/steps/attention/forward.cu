// Between the two products of a tile, a team turns each row of scores into weights. Those are not
// yet divided by their total, and that of a masked key is -0.

#include <algorithm>

#include "cuda/steps/attention/tiles.h"

namespace foothill::cuda {
namespace {

// Cuts the queries of one sequence into tiles.
void TileSequence(const Job& job, const Attention& kind, int64_t score_bytes, AttentionTile tile,
                  const std::function<void(const Job&, const AttentionTile&)>& visit) {
  // Short tiles leave out more of what a band hides.
  constexpr int64_t kBandedQueries = 256;
  constexpr int64_t kFewestQueries = 16;
  const Shape& shape = job.step.inputs[Attention::kQuery].shape;
  const Range all = tile.all_queries;
  const int64_t keys = tile.all_keys.count;
  const int64_t shift = kind.packing.band_from_end ? keys - all.count : 0;
  tile.diagonal = tile.all_keys.first + shift - all.first;
  const int64_t widths = shape[4] + job.step.inputs[Attention::kValue].shape[3];
  const int64_t rows = job.TileBytes() / (keys * score_bytes + (widths + 1) * sizeof(float));
  const int64_t fitting = Max(rows / shape[2] / kFewestQueries, 1) * kFewestQueries;
  const int64_t queries = std::min(
      {all.count, fitting, kind.band.HidesAny(all.count, keys) ? kBandedQueries : fitting});
  const int64_t heads = std::clamp<int64_t>(rows / shape[2] / queries, 1, shape[1]);
  const int64_t batches = std::clamp<int64_t>(rows / shape[2] / queries / shape[1], 1, shape[0]);
  for (int64_t batch = 0; batch < shape[0]; batch += batches) {
    tile.batches = {batch, Min(batches, shape[0] - batch)};
    for (int64_t head = 0; head < shape[1]; head += heads) {
      tile.heads = {head, Min(heads, shape[1] - head)};
      for (int64_t query = 0; query < all.count; query += queries) {
        tile.queries = {all.first + query, Min(queries, all.count - query)};
        const int64_t first = std::clamp<int64_t>(query + shift + kind.band.low, 0, keys);
        const int64_t end =
            std::clamp(query + tile.queries.count + shift + kind.band.high, first, keys);
        tile.keys = {tile.all_keys.first + first, end - first};
        visit(job.Part(), tile);
      }
    }
  }
}

// Returns the total of each row.
const float* Weigh(const Job& job, const Attention& kind, const AttentionTile& tile,
                   float* scores) {
  const Scoring scoring(job, kind, tile);
  const View& maxima_view = job.step.outputs[Attention::kMaxima];
  const View& totals_view = job.step.outputs[Attention::kTotals];
  const Tensor<5> maxima(job, maxima_view), totals(job, totals_view);
  const int64_t maxima_width = maxima_view.Empty() ? 0 : maxima_view.shape[4];
  const int64_t totals_width = totals_view.Empty() ? 0 : totals_view.shape[4];
  auto* const divisors = job.Take<float>(tile.rows());
  const auto weigh = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const Query query = tile.QueryAt(team.line);
    const Scoring::Row row = scoring.RowOf(query);
    float* const own = scores + team.line * tile.pitch();
    float most = -HUGE_VALF;
    team.Share(tile.keys.count, [&](int64_t key) {
      own[key] = scoring.Score(row, key, own[key]);
      most = std::fmax(most, own[key]);
    });
    most = team.Reduce(most, -HUGE_VALF, [](float a, float b) { return std::fmax(a, b); });
    float total = 0;
    team.Share(tile.keys.count, [&](int64_t key) {
      const bool is_masked = own[key] == -HUGE_VALF;
      const float weight = is_masked ? 0 : std::exp(own[key] - most);
      total += weight;
      own[key] = is_masked ? -0.0F : weight * scoring.Keep(row, key);
    });
    total = team.Sum(total);
    if (team.Leads()) divisors[team.line] = total;
    team.Share(maxima_width, [&](int64_t i) {
      maxima.Set(most, query.batch, query.head, query.member, query.position, i);
    });
    team.Share(totals_width, [&](int64_t i) {
      totals.Set(total, query.batch, query.head, query.member, query.position, i);
    });
  };
  ForEachLine(job, tile.rows(), DivideUp(tile.keys.count, kScoresPerThread), weigh);
  return divisors;
}

// A sum that is not finite is taken again without the masked keys, whose values may hold anything.
void WriteResults(const Job& job, const AttentionTile& tile, const float* weights,
                  const float* totals, const View& sums) {
  const Tensor<5> out(job, job.step.outputs[Attention::kResult]);
  const Tensor<4> values(job, job.step.inputs[Attention::kValue]);
  const auto* const from = reinterpret_cast<const float*>(job.Address(sums));
  const int64_t width = sums.shape[3];
  ForEach(
      job, sums.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = number / width;
        const int64_t column = number - row * width;
        const Query query = tile.QueryAt(row);
        double sum = from[number];
        if (!(std::fabs(sum) < HUGE_VAL)) {
          sum = 0;
          for (int64_t key = 0; key < tile.keys.count; ++key) {
            const float weight = weights[row * tile.pitch() + key];
            if (weight == 0 && std::signbit(weight)) continue;
            sum +=
                weight * values.Get<double>(query.batch, query.head, tile.keys.first + key, column);
          }
        }
        const auto result = static_cast<float>(totals[row] == 0 ? 0 : sum / totals[row]);
        out.Set(result, query.batch, query.head, query.member, query.position, column);
      });
}

}  // namespace

void ForEachTile(const Job& job, const Attention& kind, int64_t score_bytes,
                 const std::function<void(const Job&, const AttentionTile&)>& visit) {
  const std::vector<View>& in = job.step.inputs;
  AttentionTile tile = {};
  tile.members = in[Attention::kQuery].shape[2];
  tile.all_queries.count = in[Attention::kQuery].shape[3];
  tile.all_keys.count = in[Attention::kKey].shape[2];
  const View& table = in[Attention::kSequences];
  if (table.Empty()) return TileSequence(job, kind, score_bytes, tile, visit);
  const auto starts = job.Literals().subspan(kind.packing.first_literal, table.shape[0]);
  for (size_t i = 0; i + Attention::kStarts < starts.size(); i += Attention::kStarts) {
    const auto range = [&](int start) {
      return Range{starts[i + start], starts[i + Attention::kStarts + start] - starts[i + start]};
    };
    tile.all_queries = range(Attention::kFirstQuery);
    tile.all_keys = range(Attention::kFirstKey);
    tile.first_score = starts[i + Attention::kFirstScore];
    if (tile.all_queries.count > 0) TileSequence(job, kind, score_bytes, tile, visit);
  }
}

void Run(const Job& job, const Attention& kind) {
  const std::vector<View>& in = job.step.inputs;
  ForEachTile(job, kind, sizeof(float), [&](const Job& part, const AttentionTile& tile) {
    const View scores = tile.AddScores(part);
    auto* const weights = reinterpret_cast<float*>(part.Address(scores));
    part.RunStep(Matmul{},
                 {tile.MatricesOf(part, in[Attention::kQuery]),
                  tile.OfKeys(in[Attention::kKey]).Transpose(2, 3)},
                 {scores});
    const float* const totals = Weigh(part, kind, tile, weights);
    const View values = tile.OfKeys(in[Attention::kValue]);
    const View sums = part.AddTemporary(DType::kFloat, tile.Matrices(values.shape[3]));
    part.RunStep(Matmul{}, {scores, values}, {sums});
    WriteResults(part, tile, weights, totals, sums);
  });
}

}  // namespace foothill::cuda
