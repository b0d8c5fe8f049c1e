// Runs a Normalize step whose statistics are inputs, in one pass.

#include <algorithm>
#include <vector>

#include "cpu/steps/normalize/kernels.h"
#include "cpu/steps/normalize/runs.h"

namespace foothill::cpu {

void ApplyStatistics(const Job& job, int64_t length, int64_t begin, int64_t end, Arena arena) {
  using Use = RowMajorBuffer::Use;
  constexpr int64_t kMostRuns = 256;
  const std::vector<View>& inputs = job.step.inputs;
  const View& out = job.step.outputs[0];
  const DType compute_type = WidestFloatType(job.step);
  const DType type =
      compute_type == DType::kFloat && inputs[0].dtype == out.dtype ? out.dtype : compute_type;
  RowMajorBuffer x(job, inputs[0], type, Use::kRead, arena);
  RowMajorBuffer bias(job, inputs[2], DType::kDouble, Use::kRead, arena, kMostRuns);
  RowMajorBuffer mean(job, inputs[3], DType::kDouble, Use::kRead, arena, kMostRuns);
  RowMajorBuffer rstd(job, inputs[4], DType::kDouble, Use::kRead, arena, kMostRuns);
  const RowMajorBuffer y(job, out, type, Use::kWrite, arena);
  const StandardizeKernel kernel = job.kernels.normalize.find_standardize(type);
  const int64_t together = std::clamp(RowMajorBuffer::kBlock / length, int64_t{1}, kMostRuns);
  for (int64_t first = begin; first < end; first += together) {
    const int64_t runs = std::min(together, end - first);
    const auto read = [&](RowMajorBuffer& buffer) {
      return reinterpret_cast<const double*>(buffer.Read({first, 1, runs}).data);
    };
    const GivenStatistics statistics = {read(mean), read(rstd), read(bias)};
    for (int64_t at = 0; at < length;) {
      const Patch patch = PatchOfRuns(x, length, first, runs, at);
      kernel({runs, patch.columns, {x.Read(patch)}, y.Target(patch)}, statistics);
      y.Commit(patch);
      at += patch.columns;
    }
  }
}

}  // namespace foothill::cpu
