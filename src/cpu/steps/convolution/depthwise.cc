// With one input channel in each group there is no matrix to speak of, so the groups go into the
// lanes of the vectors. A task is a block of output positions by groups.

#include <algorithm>

#include "cpu/steps/convolution/lane_lines.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {
namespace {

constexpr int64_t kLaneCount = LaneLines::kLanes;

class DepthwiseWorker {
 public:
  DepthwiseWorker(const Job& job, const Convolution& kind, const Phases& phases, const Grid& grid,
                  std::atomic<bool>* non_finite, Arena& arena)
      : job_(job),
        kind_(kind),
        phases_(phases.counts),
        grid_(grid),
        non_finite_(non_finite),
        lines_(job.kernels, job.step.inputs[0].dtype, job.step.inputs[0].strides[1], arena),
        weight_reader_(job.kernels, job.step.inputs[1].dtype, DType::kFloat, arena),
        bias_reader_(job.kernels, job.step.inputs[2].dtype, DType::kFloat, arena),
        writer_(job.kernels, job.step.outputs[0].dtype, DType::kFloat, 0, arena),
        bias_(LaneLines::Take(arena, 1)),
        weights_(LaneLines::Take(arena, LaneLines::kMaxTaps)),
        sums_(LaneLines::Take(arena, LaneLines::kMaxSpan)) {}

  void operator()(int64_t task) {
    const Grid::Cell cell = grid_[task];
    const View& y = job_.step.outputs[0];
    const auto [image, channel, number] = PointAt({0, y.shape[2], Volume(phases_)}, cell.matrix);
    const Range groups = cell.columns;
    const Phase phase(job_, kind_, {image, groups.first, channel}, PointAt(phases_, number));
    ReadFilters(phase, groups, channel);
    lines_.Forget();
    LaneLines::ForEachPiece(phase, cell.rows, [&](const Point& output, int64_t count) {
      Compute(phase, output, count, groups.count);
      // The lanes beyond the last group hold zeros.
      const Tile sums = {LaneLines::RowsAt(sums_).data, 1, count * kLaneCount};
      if (non_finite_ != nullptr && !job_.kernels.matmul.all_finite(sums, DType::kFloat)) {
        *non_finite_ = true;
      }
      writer_.Write(LaneLines::RowsAt(sums_),
                    {phase.y.data + phase.y.OffsetOf(output), count, groups.count,
                     phase.y.strides[2], y.strides[1] * SizeOf(y.dtype)});
    });
  }

 private:
  void ReadFilters(const Phase& phase, Range groups, int64_t channel) const {
    const View& weight = job_.step.inputs[1];
    const View& bias = job_.step.inputs[2];
    const Lattice& taps = phase.taps;
    std::fill_n(bias_, kLaneCount, 0.0F);
    if (!bias.Empty()) {
      bias_reader_.Pack(Turned(Part(MatrixOf(job_, bias), groups, {channel, 1})),
                        LaneLines::RowsAt(bias_));
    }
    std::fill_n(weights_, Volume(taps.sizes) * kLaneCount, 0.0F);
    for (int64_t tap = 0; tap < Volume(taps.sizes); tap += taps.sizes[2]) {
      weight_reader_.Pack({taps.data + taps.OffsetOf(PointAt(taps.sizes, tap)), taps.sizes[2],
                           groups.count, taps.strides[2], weight.strides[0] * SizeOf(weight.dtype)},
                          LaneLines::RowsAt(weights_ + tap * kLaneCount));
    }
  }

  void Compute(const Phase& phase, const Point& output, int64_t count, int64_t groups) {
    Filtering work = {
        count, phase.taps.sizes[2], phase.step[2], phase.reach[2], nullptr, weights_, bias_, sums_};
    for (Point tap{}; tap[0] < phase.taps.sizes[0]; ++tap[0]) {
      for (tap[1] = 0; tap[1] < phase.taps.sizes[1]; ++tap[1]) {
        work.x = lines_.Read(phase, output, count, tap, groups);
        job_.kernels.convolution.filter(work);
        work.from = sums_;
        work.weights += work.taps * kLaneCount;
      }
    }
    if (work.from == sums_) return;
    work.taps = 0;
    job_.kernels.convolution.filter(work);
  }

  const Job& job_;
  const Convolution& kind_;
  Point phases_;
  const Grid& grid_;
  std::atomic<bool>* non_finite_;
  LaneLines lines_;
  Reader weight_reader_;
  Reader bias_reader_;
  Writer writer_;
  float* bias_;
  float* weights_;
  float* sums_;
};

}  // namespace

void RunDepthwise(const Job& job, const Convolution& kind, const Phases& phases, int64_t threads,
                  std::atomic<bool>* non_finite) {
  const Shape& out = job.step.outputs[0].shape;
  const Grid grid(out[0] * out[2] * Volume(phases.counts), {phases.positions, out[1]},
                  {6144, kLaneCount}, threads);
  ShareTasks(job.threads, threads, grid.tasks(), [&](Arena& arena) {
    return DepthwiseWorker(job, kind, phases, grid, non_finite, arena);
  });
}

}  // namespace foothill::cpu::matmul
