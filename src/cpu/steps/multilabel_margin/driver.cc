// Each row belongs to one thread, and is used where it lies.

#include <algorithm>
#include <array>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/likelihood/targets.h"
#include "cpu/steps/multilabel_margin/kernels.h"

namespace foothill::cpu {

void Run(const Job& job, const MultilabelMargin& /*kind*/) {
  constexpr int64_t kRows = 256;
  const View& x = job.step.inputs[0];
  const View& targets = job.step.inputs[1];
  const int64_t columns = x.shape[1];
  if (!CheckTargets(job, targets, {-1, columns})) return;
  const MarginKernel kernel = job.kernels.multilabel_margin.find(x.dtype);
  const auto row_of = [&](const View& view, int64_t row) {
    return job.launch.Address(view) + row * view.strides[0] * SizeOf(view.dtype);
  };
  const auto run = [&](int64_t begin, int64_t end, std::byte* scratch) {
    Arena arena(scratch);
    const RowMajorBuffer out(job, job.step.outputs[1], DType::kDouble, RowMajorBuffer::Use::kWrite,
                             arena, kRows);
    std::array<double, kRows> losses;
    for (int64_t first = begin; first < end; first += kRows) {
      const int64_t count = std::min(kRows, end - first);
      for (int64_t row = first; row < first + count; ++row) {
        const double sum =
            kernel(row_of(x, row), reinterpret_cast<const int64_t*>(row_of(targets, row)),
                   row_of(job.step.outputs[0], row), columns);
        losses[row - first] = sum / static_cast<double>(columns);
      }
      out.Write({first, 1, count}, losses.data());
    }
  };
  job.threads.Split(x.shape[0], DivideUp(kGrain / 4, columns), run);
}

}  // namespace foothill::cpu
