// Runs of a few floats fill no vector, so they are transposed, and each gets a lane.

#include <algorithm>
#include <array>
#include <new>
#include <vector>

#include "cpu/steps/normalize/kernels.h"
#include "cpu/steps/normalize/runs.h"

namespace foothill::cpu {
namespace {

// Whether the view repeats after `period` elements in row-major order.
bool HasPeriod(const View& view, int64_t period) {
  int64_t inner = 1;
  for (int axis = view.shape.rank - 1; axis >= 0; inner *= view.shape[axis--]) {
    if (view.strides[axis] != 0 && period % (inner * view.shape[axis]) != 0) return false;
  }
  return true;
}

}  // namespace

void NormalizeTinyRuns(const Job& job, const Normalize& normalize, int64_t begin, int64_t end,
                       Arena arena) {
  using Use = RowMajorBuffer::Use;
  constexpr int64_t kMost = TinyRuns::kMost;
  const std::vector<View>& inputs = job.step.inputs;
  const std::vector<View>& outputs = job.step.outputs;
  const int64_t length = normalize.length;
  TinyRuns& runs = *new (arena.Take(sizeof(TinyRuns))) TinyRuns;
  runs.length = length;
  runs.repeats = RepeatsOf(inputs);
  runs.eps = normalize.eps;
  const int64_t factors = length / runs.repeats;
  const int64_t used = std::min(kMost, RoundUp(end - begin, TinyRuns::kMostAtOnce));
  for (int64_t i = 0; i < length; ++i) {
    std::fill_n(runs.elements[i].begin(), used, 0.0F);
    std::fill_n(runs.weights[i].begin(), used, 1.0F);
    std::fill_n(runs.biases[i].begin(), used, -0.0F);
  }

  RowMajorBuffer x(job, inputs[0], DType::kFloat, Use::kRead, arena);
  RowMajorBuffer weight(job, inputs[1], DType::kFloat, Use::kRead, arena);
  RowMajorBuffer bias(job, inputs[2], DType::kFloat, Use::kRead, arena);
  const RowMajorBuffer y(job, outputs[0], DType::kFloat, Use::kWrite, arena);
  const auto statistic = [&](size_t k) {
    return RowMajorBuffer(job, k < outputs.size() ? outputs[k] : View{.shape = {1, {}}},
                          DType::kDouble, Use::kWrite, arena, kMost);
  };
  const RowMajorBuffer mean = statistic(1), rstd = statistic(2), variance = statistic(3);
  const CopyKernel copy = job.kernels.copy(sizeof(float));
  for (int64_t first = begin; first < end; first += kMost) {
    const int64_t count = std::min(kMost, end - first);
    const auto turned = [&](auto& lanes, int64_t width) {
      return Tile{reinterpret_cast<std::byte*>(lanes.data()), count, width, sizeof(float),
                  sizeof(lanes[0])};
    };
    // Factors that all runs share stay in their lanes.
    const auto read = [&](int k, RowMajorBuffer& buffer, auto& lanes, int64_t width) {
      if (inputs[k].Empty() || (k > 0 && first > begin && HasPeriod(inputs[k], width))) return;
      const Rows rows = buffer.Read({first * width, count, width});
      copy({rows.data, count, width, rows.pitch, sizeof(float)}, turned(lanes, width));
    };
    read(0, x, runs.elements, length);
    read(1, weight, runs.weights, factors);
    read(2, bias, runs.biases, factors);
    job.kernels.normalize.tiny(runs, count);
    if (!outputs[0].Empty()) {
      const Patch patch = {first * length, count, length};
      const Rows target = y.Target(patch);
      copy(turned(runs.elements, length),
           {target.data, count, length, target.pitch, sizeof(float)});
      y.Commit(patch);
    }
    mean.Write({first, 1, count}, runs.mean.data());
    rstd.Write({first, 1, count}, runs.rstd.data());
    variance.Write({first, 1, count}, runs.variance.data());
  }
}

}  // namespace foothill::cpu
