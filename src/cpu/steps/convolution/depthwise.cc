// With one input channel in each group there is no matrix to speak of, so the groups go into the
// lanes of the vectors. A task is a block of output positions by groups. It transposes each line of
// the input that it needs, and keeps the last few for the next lines of the output.

#include <cstdlib>

#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/convolution/phase.h"
#include "cpu/steps/matmul/staging.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {
namespace {

constexpr int64_t kLaneCount = Filtering::kChannels;
constexpr int64_t kPositionBytes = kLaneCount * sizeof(float);
constexpr int64_t kMaxSpan = 1024;  // of a piece of an input line
constexpr int64_t kMaxTaps = 1024;
constexpr int64_t kKeptLines = 8;

class DepthwiseWorker {
 public:
  DepthwiseWorker(const Job& job, const Convolution& kind, const Phases& phases, const Grid& grid,
                  std::atomic<bool>* non_finite, Arena& arena)
      : job_(job),
        kind_(kind),
        phases_(phases.counts),
        grid_(grid),
        non_finite_(non_finite),
        x_reader_(job.kernels, job.step.inputs[0].dtype, DType::kFloat, arena),
        weight_reader_(job.kernels, job.step.inputs[1].dtype, DType::kFloat, arena),
        bias_reader_(job.kernels, job.step.inputs[2].dtype, DType::kFloat, arena),
        writer_(job.kernels, job.step.outputs[0].dtype, DType::kFloat, 0, arena),
        bias_(Take(arena, 1)),
        weights_(Take(arena, kMaxTaps)),
        sums_(Take(arena, kMaxSpan)) {
    for (Line& line : lines_) line.data = Take(arena, kMaxSpan);
  }

  void operator()(int64_t task) {
    const Grid::Cell cell = grid_[task];
    const View& y = job_.step.outputs[0];
    const auto [image, channel, number] = PointAt({0, y.shape[2], Volume(phases_)}, cell.matrix);
    const Range groups = cell.columns;
    const Phase phase(job_, kind_, {image, groups.first, channel}, PointAt(phases_, number));
    ReadFilters(phase, groups, channel);
    for (Line& line : lines_) line.span = 0;

    const int64_t window =
        std::max<int64_t>(phase.taps.sizes[2] - 1, 0) * std::abs(phase.reach[2]) + 1;
    phase.ForEachLine(cell.rows, [&](const Point& first, Range run) {
      ForEachBlock(run.count, (kMaxSpan - window) / phase.step[2] + 1, [&](Range piece) {
        const Point output = {first[0], first[1], first[2] + piece.first};
        Compute(phase, output, piece.count, window, groups.count);
        // The lanes beyond the last group hold zeros.
        const Tile sums = {RowsAt(sums_).data, 1, piece.count * kLaneCount};
        if (non_finite_ != nullptr && !job_.kernels.matmul.all_finite(sums, DType::kFloat)) {
          *non_finite_ = true;
        }
        writer_.Write(RowsAt(sums_),
                      {phase.y.data + phase.y.OffsetOf(output), piece.count, groups.count,
                       phase.y.strides[2], y.strides[1] * SizeOf(y.dtype)});
      });
    });
  }

 private:
  struct Line {
    Point first{};
    int64_t span = 0;
    float* data = nullptr;
  };

  static float* Take(Arena& arena, int64_t positions) {
    return reinterpret_cast<float*>(arena.Take(positions * kPositionBytes));
  }
  static Rows RowsAt(float* data) { return {reinterpret_cast<std::byte*>(data), kPositionBytes}; }

  void ReadFilters(const Phase& phase, Range groups, int64_t channel) const {
    const View& weight = job_.step.inputs[1];
    const View& bias = job_.step.inputs[2];
    const Lattice& taps = phase.taps;
    std::fill_n(bias_, kLaneCount, 0.0F);
    if (!bias.Empty()) {
      bias_reader_.Pack(Turned(Part(MatrixOf(job_, bias), groups, {channel, 1})), RowsAt(bias_));
    }
    std::fill_n(weights_, Volume(taps.sizes) * kLaneCount, 0.0F);
    for (int64_t tap = 0; tap < Volume(taps.sizes); tap += taps.sizes[2]) {
      weight_reader_.Pack({taps.data + taps.OffsetOf(PointAt(taps.sizes, tap)), taps.sizes[2],
                           groups.count, taps.strides[2], weight.strides[0] * SizeOf(weight.dtype)},
                          RowsAt(weights_ + tap * kLaneCount));
    }
  }

  void Compute(const Phase& phase, const Point& output, int64_t count, int64_t window,
               int64_t groups) {
    const int64_t span = (count - 1) * phase.step[2] + window;
    const int64_t back = phase.reach[2] < 0 ? window - 1 : 0;
    Filtering work = {
        count, phase.taps.sizes[2], phase.step[2], phase.reach[2], nullptr, weights_, bias_, sums_};
    for (Point tap{}; tap[0] < phase.taps.sizes[0]; ++tap[0]) {
      for (tap[1] = 0; tap[1] < phase.taps.sizes[1]; ++tap[1]) {
        Point first = phase.InputOf(output, tap);
        first[2] -= back;
        work.x = ReadLine(phase, first, span, groups) + back * kLaneCount;
        job_.kernels.convolution.filter(work);
        work.from = sums_;
        work.weights += work.taps * kLaneCount;
      }
    }
    if (work.from == sums_) return;
    work.taps = 0;
    job_.kernels.convolution.filter(work);
  }

  const float* ReadLine(const Phase& phase, const Point& first, int64_t span, int64_t groups) {
    Line& line = lines_[first[1] & (kKeptLines - 1)];
    if (line.span == span && line.first == first) return line.data;
    line = {first, span, line.data};
    const Range inside = phase.Inside(first, span, 1);
    const int64_t kept = groups == kLaneCount ? inside.first + inside.count : inside.first;
    std::fill_n(line.data, inside.first * kLaneCount, 0.0F);
    std::fill_n(line.data + kept * kLaneCount, (span - kept) * kLaneCount, 0.0F);
    if (inside.count == 0) return line.data;
    const View& x = job_.step.inputs[0];
    x_reader_.Pack({phase.x.data + phase.x.OffsetOf({first[0], first[1], first[2] + inside.first}),
                    inside.count, groups, phase.x.strides[2], x.strides[1] * SizeOf(x.dtype)},
                   RowsAt(line.data + inside.first * kLaneCount));
    return line.data;
  }

  const Job& job_;
  const Convolution& kind_;
  Point phases_;
  const Grid& grid_;
  std::atomic<bool>* non_finite_;
  Reader x_reader_;
  Reader weight_reader_;
  Reader bias_reader_;
  Writer writer_;
  float* bias_;
  float* weights_;
  float* sums_;
  std::array<Line, kKeptLines> lines_;
};

}  // namespace

bool IsDepthwise(const Step& step, const Convolution& kind) {
  const Shape& weight = step.inputs[1].shape;
  return kind.compute_type == DType::kFloat && weight[0] >= 4 && weight[1] <= 4 && weight[2] == 1 &&
         weight[3] * weight[4] * weight[5] <= kMaxTaps &&
         (weight[5] - 1) * kind.dilation[2] < kMaxSpan / 2;
}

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
