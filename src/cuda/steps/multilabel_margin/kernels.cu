// Three launches count each row's labels, flag them, and sum the margins in double.

#include "cuda/device/check.h"
#include "cuda/device/tensor.h"
#include "cuda/device/wide_sum.h"

namespace foothill::cuda {

void Run(const Job& job, const MultilabelMargin& /*kind*/) {
  const int64_t rows = job.step.inputs[0].shape[0];
  const int64_t columns = job.step.inputs[0].shape[1];
  CheckIndices(job, job.step.inputs[1], -1, columns);
  const Tensor<2> x(job, job.step.inputs[0]), targets(job, job.step.inputs[1]);
  const Tensor<2> flags(job, job.step.outputs[0]);
  const Tensor<1> losses(job, job.step.outputs[1]);
  auto* const counts = job.Take<int64_t>(rows);
  ForEachLine(
      job, rows, columns, FOOTHILL_KERNEL_LAMBDA(const Team& team) {
        int64_t count = columns;
        team.Share(columns, [&](int64_t i) {
          flags.Set(0.0, team.line, i);
          if (targets.Get<int64_t>(team.line, i) < 0) count = Min(count, i);
        });
        count = team.Reduce(count, columns, [](int64_t a, int64_t b) { return Min(a, b); });
        if (team.Leads()) counts[team.line] = count;
      });
  ForEach(
      job, rows * columns, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = number / columns;
        const int64_t i = number % columns;
        if (i < counts[row]) flags.Set(1.0, row, targets.Get<int64_t>(row, i));
      });
  ForEachLine(
      job, rows, columns, FOOTHILL_KERNEL_LAMBDA(const Team& team) {
        const int64_t row = team.line;
        WideSum total;
        team.Share(columns, [&](int64_t i) {
          if (flags.Get<double>(row, i) != 0) return;
          const auto other = x.Get<double>(row, i);
          for (int64_t k = 0; k < counts[row]; ++k) {
            const double term = other + (1 - x.Get<double>(row, targets.Get<int64_t>(row, k)));
            if (term > 0) total = total + WideSum::Of(term);
          }
        });
        total = team.Sum(total);
        if (team.Leads()) losses.Set(total.Over(static_cast<double>(columns)), row);
      });
}

}  // namespace foothill::cuda
