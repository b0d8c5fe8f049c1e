// The rows are sorted, and their weights summed in that order. What a row keeps is then a number of
// its first ranks, which two bisections find.

#include <cmath>

#include "cuda/device/bisect.h"
#include "cuda/device/scan.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {
namespace {

constexpr int64_t kUnfiltered = -1;

struct Summing {
  using State = double;
  FOOTHILL_DEVICE State Join(State a, State b) const { return a + b; }
};

// The logits by rank. If later ties rank first, the sorted rows are reversed copies.
struct Ranking {
  FOOTHILL_DEVICE int64_t Flipped(int64_t i) const { return reversed ? length - 1 - i : i; }
  FOOTHILL_DEVICE int64_t PositionAt(int64_t row, int64_t rank) const {
    return Flipped(order[row * length + rank]);
  }
  FOOTHILL_DEVICE float Logit(int64_t row, int64_t position) const {
    return keys[row * length + Flipped(position)];
  }
  FOOTHILL_DEVICE float LogitAt(int64_t row, int64_t rank) const {
    return Logit(row, PositionAt(row, rank));
  }
  FOOTHILL_DEVICE double WeightOf(int64_t row, double logit) const {
    const double greatest = LogitAt(row, 0);
    return logit == greatest ? 1 : std::exp(logit - greatest);
  }

  float* keys;
  const int64_t* order;
  int64_t length;
  bool reversed;
};

struct Candidate {
  double score;
  int64_t place;
};

// Gives each row the number of ranks that it keeps, or kUnfiltered. No token of -Inf counts.
const int64_t* CountKept(const Job& job, const TokenFilter& kind, const Ranking& ranking) {
  const std::vector<View>& in = job.step.inputs;
  const int64_t rows = in[0].shape[0];
  const Tensor<1> ks(job, in[1]), ps(job, in[2]);
  ChunkTotals<double> sums = {nullptr, ranking.length};
  if (ps.Exists()) {
    sums.states = job.Take<double>(in[0].shape.Count());
    ScanLines(
        job, Summing(), {rows, ranking.length},
        FOOTHILL_KERNEL_LAMBDA(int64_t row, int64_t rank) {
          return ranking.WeightOf(row, ranking.LogitAt(row, rank));
        },
        sums);
  }
  auto* const counts = job.Take<int64_t>(rows);
  ForEach(
      job, rows, FOOTHILL_KERNEL_LAMBDA(int64_t row) {
        const int64_t k = ks.Exists() ? ks.Get<int64_t>(row) : 0;
        const double p = ps.Exists() ? ps.Get<float>(row) : 1;
        const bool has_k = k >= 1 && k <= Min(ranking.length, kind.largest_k);
        const float least = has_k ? ranking.LogitAt(row, k - 1) : -HUGE_VALF;
        int64_t kept = Bisect(has_k && !kind.keeps_ties ? k : ranking.length, [&](int64_t rank) {
          const float logit = ranking.LogitAt(row, rank);
          return logit >= least && logit > -HUGE_VALF;
        });
        if (p < 1 && kept > 0) {
          const double share = p * sums(row, kept - 1);
          kept = 1 + Bisect(kept - 1, [&](int64_t rank) { return sums(row, rank) < share; });
        }
        counts[row] = has_k || p < 1 ? kept : kUnfiltered;
      });
  return counts;
}

void Choose(const Job& job, const TokenFilter& kind, const Ranking& ranking,
            const int64_t* counts) {
  const Tensor<2> noise(job, job.step.inputs[3]);
  const Tensor<1> choices(job, job.step.outputs[1]);
  const auto eps = static_cast<float>(kind.eps);
  const auto choose = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    const int64_t row = team.line;
    const bool by_rank = counts[row] != kUnfiltered;
    const auto better = [](const Candidate& a, const Candidate& b) {
      return a.score > b.score || (a.score == b.score && a.place < b.place) ? a : b;
    };
    const Candidate none = {-HUGE_VAL, INT64_MAX};
    Candidate best = none;
    team.Share(by_rank ? counts[row] : ranking.length, [&](int64_t place) {
      double score = by_rank ? ranking.LogitAt(row, place) : ranking.Logit(row, place);
      if (noise.Exists()) {
        score = ranking.WeightOf(row, score) / (std::fabs(noise.Get<float>(row, place)) + eps);
      }
      best = better(best, {std::isnan(score) ? HUGE_VAL : score, place});
    });
    best = team.Reduce(best, none, better);
    if (!team.Leads()) return;
    if (best.place == none.place) return choices.Set(int64_t{0}, row);
    choices.Set(by_rank ? ranking.PositionAt(row, best.place) : best.place, row);
  };
  ForEachLine(job, job.step.outputs[1].shape.Count(), DivideUp(ranking.length, 4), choose);
}

}  // namespace

void Run(const Job& job, const TokenFilter& kind) {
  const Shape& shape = job.step.inputs[0].shape;
  const Tensor<2> logits(job, job.step.inputs[0]), filtered(job, job.step.outputs[0]);
  const View keys = job.AddTemporary(DType::kFloat, shape);
  const View order = job.AddTemporary(DType::kInt64, shape);
  const int64_t length = shape[1];
  const Ranking ranking = {reinterpret_cast<float*>(job.Address(keys)),
                           reinterpret_cast<const int64_t*>(job.Address(order)), length,
                           kind.keeps_ties};
  ForEach(
      job, shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const auto logit = logits.Get<float>(number / length, ranking.Flipped(number % length));
        ranking.keys[number] = std::isnan(logit) ? HUGE_VALF : logit;
      });
  job.RunStep(Sort{1, true}, {keys}, {order});
  const int64_t* const counts = CountKept(job, kind, ranking);
  // This comes first, since the filtered logits may take the place of the noise.
  Choose(job, kind, ranking, counts);
  ForEach(
      job, job.step.outputs[0].shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = number / length;
        const int64_t position = ranking.PositionAt(row, number % length);
        const bool stays = counts[row] == kUnfiltered || number % length < counts[row];
        filtered.Set(stays ? logits.Get<float>(row, position) : -HUGE_VALF, row, position);
      });
}

}  // namespace foothill::cuda
