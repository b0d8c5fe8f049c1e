// The steps that turn uniform numbers into positions: Categorical and Permutation.

#include <cmath>

#include "cuda/device/bisect.h"
#include "cuda/device/check.h"
#include "cuda/device/scan.h"
#include "cuda/device/tensor.h"
#include "cuda/device/wide_sum.h"

namespace foothill::cuda {

// Each row gets a table of running sums, which each sample bisects. A row whose total overflows, or
// is so small that a fraction of it would lose digits, is scaled.
void Run(const Job& job, const Categorical& /*kind*/) {
  const View& view = job.step.inputs[0];
  const Tensor<2> weights(job, view), fractions(job, job.step.inputs[1]);
  const Tensor<2> out(job, job.step.outputs[0]);
  const int64_t length = view.shape[1];
  const Chunking chunking(view.shape[0], length);
  const auto read = FOOTHILL_KERNEL_LAMBDA(int64_t row, int64_t i) {
    return WideSum::Of(weights.Get<double>(row, i));
  };
  const ChunkTotals<WideSum> totals = TotalChunks(job, WideSumming(), chunking, read);

  const ResultBlock bad = {.argument = view.name, .expected = "finite weights of 0 or more"};
  const ResultBlock none = {.argument = view.name,
                            .expected = "a weight above 0 somewhere in each row"};
  CheckEach(
      job, view.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = number / length;
        ResultBlock result = bad;
        result.real = weights.Get<double>(row, number % length);
        if (!(result.real >= 0 && result.real < HUGE_VAL)) return result;
        return number % length == length - 1 && totals.OfLine(row).high == 0 ? none : ResultBlock();
      });

  const ChunkTotals<double> table = {job.Take<double>(view.shape.Count()), length};
  ScanChunks(
      job, WideSumming(), chunking, totals, read,
      FOOTHILL_KERNEL_LAMBDA(int64_t row, int64_t i, const WideSum& sum) {
        const WideSum total = totals.OfLine(row);
        const double scale = total.high < 0x1p-900 ? 0x1p900 : 1;
        table(row, i, total.Overflows() ? sum.scaled : sum.Value() * scale);
      });

  const int64_t samples = job.step.outputs[0].shape[1];
  ForEach(
      job, view.shape[0] * samples, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = number / samples;
        const double target = fractions.Get<double>(row, number % samples) * table.OfLine(row);
        const int64_t found =
            Bisect(length - 1, [&](int64_t i) { return table(row, i) <= target; });
        // Chunks round their sums apart, so the table may rise at a weight of 0.
        int64_t category = found;
        while (category >= 0 && weights.Get<double>(row, category) == 0) --category;
        if (category < 0) category = found;
        while (weights.Get<double>(row, category) == 0) ++category;
        out.Set(category, row, number % samples);
      });
}

// The swaps are not made, but traced back. Before step t, a position holds the number of the latest
// step that chose it. If there is none, it holds what its own step moved there, which is what that
// step's choice held before. The steps are sorted by their choices to find the latest.
void Run(const Job& job, const Permutation& kind) {
  const Shape& shape = job.step.outputs[0].shape;
  const int64_t count = shape[0];
  const View drawn = job.AddTemporary(DType::kDouble, shape);
  job.RunStep(Random{distributions::Uniform(), kind.seed, kind.offset}, {}, {drawn});
  const View chosen = job.AddTemporary(count <= INT32_MAX ? DType::kInt32 : DType::kInt64, shape);
  const Tensor<1> fractions(job, drawn), choices(job, chosen), out(job, job.step.outputs[0]);
  ForEach(
      job, count, FOOTHILL_KERNEL_LAMBDA(int64_t i) {
        choices.Set(static_cast<int64_t>(fractions.Get<double>(i) * static_cast<double>(i + 1)), i);
      });
  const View sorted = job.AddTemporary(DType::kInt64, shape);
  job.RunStep(Sort{}, {chosen}, {sorted});
  const Tensor<1> steps(job, sorted);
  ForEach(
      job, count, FOOTHILL_KERNEL_LAMBDA(int64_t place) {
        for (int64_t position = place, time = count;;) {
          const int64_t after = Bisect(count, [&](int64_t rank) {
            const auto step = steps.Get<int64_t>(rank);
            const auto choice = choices.Get<int64_t>(step);
            return choice != position ? choice < position : step < time;
          });
          const int64_t latest = after > 0 ? steps.Get<int64_t>(after - 1) : -1;
          if (latest >= 0 && choices.Get<int64_t>(latest) == position)
            return out.Set(latest, place);
          time = position;
          position = choices.Get<int64_t>(position);
        }
      });
}

}  // namespace foothill::cuda
