// This driver takes what suits neither direct.cc nor depthwise.cc, such as few output channels.
//
// A task is a block of output channels by output positions, in one phase of one group of one image.
// For some input channels at a time, it unfolds the inputs that those positions see into a matrix
// with a row for each channel and tap, and multiplies the weights by that.
//
// Where a tap of a transposed convolution has no input, the matrix gets a zero that is no term of
// the sum. That is harmless unless the weight is infinite or NaN. If both a sum and a weight turn
// out to be so, the step is done again, in runs of positions that leave out such taps.

#include <atomic>
#include <cstdlib>

#include "cpu/drivers.h"
#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/convolution/lane_lines.h"
#include "cpu/steps/convolution/phase.h"
#include "cpu/steps/convolution/unfolder.h"
#include "cpu/steps/matmul/multiplier.h"

namespace foothill::cpu {
namespace matmul {
namespace {

constexpr int64_t kMaxOutputChannels = 258;

// What one pass over the output does about the taps that have no input.
struct Pass {
  bool drops_taps = false;
  std::atomic<bool>* non_finite = nullptr;  // unless null, it is set if a sum is infinite or NaN
};

class ConvolutionWorker {
 public:
  ConvolutionWorker(const Job& job, const Convolution& kind, const Phases& phases, const Grid& grid,
                    const Pass& pass, Arena& arena)
      : job_(job),
        kind_(kind),
        phases_(phases.counts),
        grid_(grid),
        pass_(pass),
        x_(job.step.inputs[0]),
        weight_(job.step.inputs[1]),
        bias_(job.step.inputs[2]),
        y_(job.step.outputs[0]),
        size_(SizeOf(kind.compute_type)),
        multiplier_(job.kernels, {weight_.dtype, kind.compute_type, kind.compute_type},
                    Method::kBuffer, arena),
        unfolder_(job.kernels, x_, kind.compute_type, arena),
        bias_reader_(job.kernels, bias_.dtype, kind.compute_type, arena),
        writer_(job.kernels, y_.dtype, kind.compute_type, grid.block().rows * grid.block().columns,
                arena),
        pitch_(SpreadPitch(grid.block().columns * size_)),
        unfolded_(arena.Take(kTerms * pitch_)),
        weights_(arena.Take(kTerms * SpreadPitch(grid.block().rows * SizeOf(weight_.dtype)))) {}

  void operator()(int64_t task) const {
    Grid::Cell cell = grid_[task];
    const auto [image, group, number] = PointAt({0, y_.shape[1], Volume(phases_)}, cell.matrix);
    const Phase phase(job_, kind_, {image, group, cell.rows.first}, PointAt(phases_, number));
    Range& positions = cell.columns;
    positions.count = std::min(positions.count, Volume(phase.y.sizes) - positions.first);
    if (positions.count <= 0) return;

    const int64_t pitch = y_.strides[2] * SizeOf(y_.dtype);
    if (const auto stride = phase.y.FlatStride()) {
      const Tile y = ColumnsOf({phase.y.data, cell.rows.count, 0, pitch, *stride}, positions);
      Compute(phase, group, cell, writer_.Open(y));
      return writer_.Close(y);
    }
    const Rows c = writer_.Buffer(positions.count);
    Compute(phase, group, cell, c);
    const int64_t length = phase.y.sizes[2] * (phase.y.HasFlatPlanes() ? phase.y.sizes[1] : 1);
    phase.ForEachRun(positions, length, [&](const Point& point, Range run) {
      writer_.Write(From(c, 0, run.first * size_),
                    {phase.y.data + phase.y.OffsetOf(point), cell.rows.count, run.count, pitch,
                     phase.y.strides[2]});
    });
  }

 private:
  static constexpr int64_t kTerms = Multiplier::kPanelDepth;
  static constexpr int64_t kManyTaps = 8;  // so many neighbours are copied as vectors
  static constexpr int64_t kFewChannels = 4;

  void Compute(const Phase& phase, int64_t group, const Grid::Cell& cell, Rows c) const {
    if (pass_.drops_taps) return ComputeInRuns(phase, group, cell, c);
    Sum(phase, group, cell, c);
    const Tile sums = {c.data, cell.rows.count, cell.columns.count, c.pitch, size_};
    if (pass_.non_finite != nullptr && !job_.kernels.matmul.all_finite(sums, kind_.compute_type)) {
      *pass_.non_finite = true;
    }
  }

  void ComputeInRuns(const Phase& phase, int64_t group, const Grid::Cell& cell, Rows c) const {
    for (int64_t done = 0; done < cell.columns.count;) {
      const int64_t first = cell.columns.first + done;
      const Point output = PointAt(phase.y.sizes, first);
      Phase inner = phase;
      const int64_t count = inner.DropPaddingTaps(
          output, std::min(cell.columns.count - done, phase.y.sizes[2] - output[2]));
      Sum(inner, group, {cell.matrix, cell.rows, {first, count}}, From(c, 0, done * size_));
      done += count;
    }
  }

  void Sum(const Phase& phase, int64_t group, const Grid::Cell& cell, Rows c) const {
    bool adds = !bias_.Empty();
    if (adds) {
      Tile bias = Turned(Part(MatrixOf(job_, bias_), {group, 1}, cell.rows));
      bias.columns = cell.columns.count;
      bias.column_stride = 0;
      bias_reader_.Pack(bias, c);
    }
    const int64_t all_taps = Volume(phase.taps.sizes);
    const int64_t all_channels = all_taps > 0 ? x_.shape[2] : 0;
    const int64_t most = std::max<int64_t>(1, kTerms / std::max<int64_t>(all_taps, 1));
    ForEachBlock(all_channels, EvenSize(all_channels, most, 1), [&](Range channels) {
      ForEachBlock(all_taps, kTerms, [&](Range taps) {
        multiplier_.Multiply(Weights(phase, cell.rows.count, channels, taps),
                             Unfold(phase, cell.columns, channels, taps), c, adds);
        adds = true;
      });
    });
    if (adds) return;
    multiplier_.Multiply({{}, cell.rows.count, 0}, {{}, 0, cell.columns.count}, c, false);
  }

  // A row for each output channel, and a column for each input channel and tap.
  Tile Weights(const Phase& phase, int64_t rows, Range channels, Range taps) const {
    const int64_t size = SizeOf(weight_.dtype);
    const int64_t terms = channels.count * taps.count;
    const auto of_tap = [&](int64_t tap) {
      const int64_t offset = phase.taps.OffsetOf(PointAt(phase.taps.sizes, taps.first + tap));
      return ColumnsOf(
          {phase.taps.data + offset, rows, 0, weight_.strides[1] * size, weight_.strides[2] * size},
          channels);
    };
    const Tile first = of_tap(0);
    if (taps.count == 1) return first;
    const auto stride = phase.taps.FlatStride();
    if (stride && (channels.count == 1 || first.column_stride == *stride * taps.count)) {
      return {first.data, rows, terms, first.row_stride, *stride};
    }
    const CopyKernel copy = job_.kernels.copy(static_cast<int>(size));
    const bool turns = std::abs(first.row_stride) < std::abs(first.column_stride);
    if (turns && stride == size && taps.count >= kManyTaps) {
      const Tile all = {weights_, rows, terms, terms * size, size};
      for (int64_t i = 0; i < channels.count; ++i) {
        copy({first.data + i * first.column_stride, rows, taps.count, first.row_stride, size},
             ColumnsOf(all, {i * taps.count, taps.count}));
      }
      return all;
    }
    // The copy is dense along the axis that is the finer one in memory. The taps share cache lines,
    // so they take a few channels at a time.
    const Tile all = {weights_, rows, terms, turns ? size : terms * size,
                      turns ? SpreadPitch(rows * size) : size};
    ForEachBlock(channels.count, turns ? kFewChannels : channels.count, [&](Range few) {
      for (int64_t tap = 0; tap < taps.count; ++tap) {
        const Tile from = ColumnsOf(of_tap(tap), few);
        Tile to = ColumnsOf(all, {few.first * taps.count + tap, few.count});
        to.column_stride *= taps.count;
        turns ? copy(Turned(from), Turned(to)) : copy(from, to);
      }
    });
    return all;
  }

  // A row for each input channel and tap, and a column for each position.
  Tile Unfold(const Phase& phase, Range positions, Range channels, Range taps) const {
    unfolder_.Unfold(phase, positions, channels, taps, {unfolded_, pitch_});
    return {unfolded_, channels.count * taps.count, positions.count, pitch_, size_};
  }

  const Job& job_;
  const Convolution& kind_;
  Point phases_;
  const Grid& grid_;
  Pass pass_;
  const View& x_;
  const View& weight_;
  const View& bias_;
  const View& y_;
  int64_t size_;  // of the computed type
  Multiplier multiplier_;
  Unfolder unfolder_;
  Reader bias_reader_;
  Writer writer_;
  int64_t pitch_;
  std::byte* unfolded_;
  std::byte* weights_;
};

bool HasFiniteWeights(const Job& job, DType compute_type) {
  constexpr int64_t kSide = 64;
  // The two axes of channels are usually the longest.
  const View weight = job.step.inputs[1].Transpose(1, 4).Transpose(2, 5);
  if (weight.Empty()) return true;
  Arena arena(job.threads.scratch());
  const Reader reader(job.kernels, weight.dtype, compute_type, arena);
  std::byte* const buffer = arena.Take(kSide * kSide * SizeOf(compute_type));
  const int64_t matrices = weight.shape.Count() / MatrixOf(job, weight).Count();
  bool finite = true;
  for (int64_t place = 0; place < matrices && finite; ++place) {
    const Tile matrix = MatrixOf(job, weight, place);
    ForEachBlock(matrix.rows, kSide, [&](Range rows) {
      ForEachBlock(matrix.columns, kSide, [&](Range columns) {
        const Tile block = reader.Read(Part(matrix, rows, columns), buffer);
        finite &= job.kernels.matmul.all_finite(block, compute_type);
      });
    });
  }
  return finite;
}

}  // namespace
}  // namespace matmul

int64_t Cost(const Step& step, const Convolution& /*kind*/) {
  const Shape& weight = step.inputs[1].shape;
  const Shape& out = step.outputs[0].shape;
  return matmul::CostOf(out[0] * out[1], out[2], weight.Count() / (weight[0] * weight[1]),
                        out[3] * out[4] * out[5]);
}

void Run(const Job& job, const Convolution& kind) {
  using namespace matmul;
  const Shape& out = job.step.outputs[0].shape;
  const Phases phases(job.step, kind);
  const int64_t threads = ThreadsFor(job.threads, Cost(job.step, kind));
  const auto run = [&](const Pass& pass) {
    const Grid grid(out[0] * out[1] * Volume(phases.counts), {out[2], phases.positions},
                    {kMaxOutputChannels, LargestBlock(Method::kPanels, kind.compute_type).columns},
                    threads);
    ShareTasks(job.threads, threads, grid.tasks(), [&](Arena& arena) {
      return ConvolutionWorker(job, kind, phases, grid, pass, arena);
    });
  };
  std::atomic<bool> non_finite = false;
  const bool watches = kind.transposed && kind.compute_type != DType::kInt64;
  const Pass first = {.non_finite = watches ? &non_finite : nullptr};
  if (LaneLines::Suit(job.step.inputs[1].shape, kind)) {
    RunDepthwise(job, kind, phases, threads, first.non_finite);
  } else if (!RunDirect(job, kind, phases, threads, first.non_finite)) {
    run(first);
  }
  if (non_finite && !HasFiniteWeights(job, kind.compute_type)) run({.drops_taps = true});
}

}  // namespace foothill::cpu
