// A task is a block of output channels by output positions, in one group of one image. For some
// input channels at a time, it unfolds the inputs that those positions see into a matrix with a row
// for each channel and tap, and multiplies the weights by that.
//
// A transposed convolution falls apart into phases: the outputs whose positions are equal modulo
// the stride use the same taps, and for them it is a plain convolution that runs backwards.

#include <array>
#include <numeric>

#include "cpu/product/drivers.h"
#include "cpu/product/multiplier.h"

namespace foothill::cpu {
namespace product {
namespace {

constexpr int kAxes = Convolution::kAxes;
constexpr int kFirstAxis = 3;  // of the spatial ones, in every operand
constexpr int64_t kMaxChannels = 258;

using Point = std::array<int64_t, kAxes>;

int64_t Volume(const Point& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

Point PointAt(const Point& sizes, int64_t number) {
  return {number / sizes[2] / sizes[1], number / sizes[2] % sizes[1], number % sizes[2]};
}

// Elements on the three axes. Strides are in bytes.
struct Lattice {
  Lattice(const Job& job, const View& view, const Point& leading) : data(job.launch.Address(view)) {
    const int64_t size = SizeOf(view.dtype);
    for (int axis = 0; axis < kAxes; ++axis) {
      data += leading[axis] * view.strides[axis] * size;
      sizes[axis] = view.shape[kFirstAxis + axis];
      strides[axis] = view.strides[kFirstAxis + axis] * size;
    }
  }

  void Keep(int axis, int64_t first, int64_t step) {
    sizes[axis] = first < sizes[axis] ? DivideUp(sizes[axis] - first, step) : 0;
    if (sizes[axis] > 0) data += first * strides[axis];
    strides[axis] *= sizes[axis] > 1 ? step : 0;
  }

  std::byte* At(const Point& point) const {
    return data + point[0] * strides[0] + point[1] * strides[1] + point[2] * strides[2];
  }

  // The one stride that passes through all elements in order, if there is any.
  std::optional<int64_t> FlatStride() const {
    int64_t stride = 0;
    int64_t count = 1;
    for (int axis = kAxes - 1; axis >= 0; --axis) {
      if (count == 1) stride = strides[axis];
      if (sizes[axis] > 1 && strides[axis] != stride * count) return {};
      count *= sizes[axis];
    }
    return stride;
  }

  std::byte* data;
  Point sizes{};
  Point strides{};
};

// One phase of one group of one image: tap t joins output o with input start + o step + t reach.
struct Phase {
  Lattice x;
  Lattice taps;
  Lattice y;
  Point start{};
  Point step{};
  Point reach{};

  void Select(const Convolution& kind, const Point& residues) {
    for (int axis = 0; axis < kAxes; ++axis) {
      const int64_t stride = kind.stride[axis];
      const int64_t dilation = kind.dilation[axis];
      if (!kind.transposed) {
        start[axis] = -kind.padding[axis];
        step[axis] = stride;
        reach[axis] = dilation;
        continue;
      }
      const int64_t common = std::gcd(stride, dilation);
      const int64_t shifted = residues[axis] + kind.padding[axis];
      int64_t tap = 0;
      while (tap < taps.sizes[axis] && (shifted - tap * dilation) % stride != 0) ++tap;
      taps.Keep(axis, tap, stride / common);
      y.Keep(axis, residues[axis], stride);
      start[axis] = (shifted - tap * dilation) / stride;
      step[axis] = 1;
      reach[axis] = -dilation / common;
    }
  }

  bool IsPointwise() const {
    return Volume(taps.sizes) == 1 && start == Point{} && step == Point{1, 1, 1} &&
           x.sizes == y.sizes;
  }

  // Calls body(point, run) on the runs of `positions` along the last axis, counted from the first.
  template <class Body>
  void ForEachLine(Range positions, const Body& body) const {
    for (int64_t done = 0; done < positions.count;) {
      const Point point = PointAt(y.sizes, positions.first + done);
      const int64_t count = std::min(positions.count - done, y.sizes[2] - point[2]);
      body(point, Range{done, count});
      done += count;
    }
  }
};

class ConvolutionWorker {
 public:
  ConvolutionWorker(const Job& job, const Convolution& kind, const Point& phases, const Grid& grid,
                    Arena& arena)
      : job_(job),
        kind_(kind),
        phases_(phases),
        grid_(grid),
        x_(job.step.inputs[0]),
        weight_(job.step.inputs[1]),
        bias_(job.step.inputs[2]),
        y_(job.step.outputs[0]),
        multiplier_(
            job.kernels, Types(),
            ChooseMethod(job.kernels, Types(), y_.shape[2], {nullptr, 1, 1, 0, SizeOf(x_.dtype)}),
            arena),
        bias_reader_(job.kernels, bias_.dtype, kind.computed, arena),
        writer_(job.kernels, y_.dtype, kind.computed, grid.block().rows * grid.block().columns,
                arena),
        unfolded_(arena.Take(kTerms * grid.block().columns * SizeOf(x_.dtype))),
        weights_(arena.Take(kTerms * grid.block().rows * SizeOf(weight_.dtype))) {}

  void operator()(int64_t task) const {
    Grid::Cell cell = grid_[task];
    const int64_t group = cell.matrix / Volume(phases_) % y_.shape[1];
    const int64_t image = cell.matrix / Volume(phases_) / y_.shape[1];
    Phase phase = {{job_, x_, {image, group, 0}},
                   {job_, weight_, {group, cell.rows.first, 0}},
                   {job_, y_, {image, group, cell.rows.first}}};
    phase.Select(kind_, PointAt(phases_, cell.matrix % Volume(phases_)));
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
    phase.ForEachLine(positions, [&](const Point& point, Range run) {
      writer_.Write(From(c, 0, run.first * SizeOf(kind_.computed)),
                    {phase.y.At(point), cell.rows.count, run.count, pitch, phase.y.strides[2]});
    });
  }

 private:
  static constexpr int64_t kTerms = Multiplier::kPanelDepth;

  FactorTypes Types() const { return {weight_.dtype, x_.dtype, kind_.computed}; }

  void Compute(const Phase& phase, int64_t group, const Grid::Cell& cell, Rows c) const {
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
    if (!adds)
      multiplier_.Multiply({{}, cell.rows.count, 0}, {{}, 0, cell.columns.count}, c, false);
  }

  // A row for each output channel, and a column for each input channel and tap.
  Tile Weights(const Phase& phase, int64_t rows, Range channels, Range taps) const {
    const int64_t size = SizeOf(weight_.dtype);
    const int64_t terms = channels.count * taps.count;
    const Tile first_tap = ColumnsOf(
        {phase.taps.data, rows, 0, weight_.strides[1] * size, weight_.strides[2] * size}, channels);
    const auto tap_at = [&](int64_t tap) {
      Tile tile = first_tap;
      tile.data += phase.taps.At(PointAt(phase.taps.sizes, taps.first + tap)) - phase.taps.data;
      return tile;
    };
    if (taps.count == 1) return tap_at(0);
    const auto stride = phase.taps.FlatStride();
    if (stride && (channels.count == 1 || first_tap.column_stride == *stride * taps.count)) {
      return {tap_at(0).data, rows, terms, first_tap.row_stride, *stride};
    }
    const CopyKernel copy = job_.kernels.copy(static_cast<int>(size));
    for (int64_t tap = 0; tap < taps.count; ++tap) {
      copy(tap_at(tap),
           {weights_ + tap * size, rows, channels.count, terms * size, taps.count * size});
    }
    return {weights_, rows, terms, terms * size, size};
  }

  // A row for each input channel and tap, and a column for each position.
  Tile Unfold(const Phase& phase, Range positions, Range channels, Range taps) const {
    const int64_t size = SizeOf(x_.dtype);
    const int64_t channel_stride = x_.strides[2] * size;
    if (phase.IsPointwise() && phase.x.FlatStride() == size) {
      return Part({phase.x.data, 0, 0, channel_stride, size}, channels, positions);
    }
    const CopyKernel copy = job_.kernels.copy(static_cast<int>(size));
    const int64_t pitch = positions.count * size;
    uint64_t zero = 0;
    for (int64_t tap = 0; tap < taps.count; ++tap) {
      const Point offsets = PointAt(phase.taps.sizes, taps.first + tap);
      phase.ForEachLine(positions, [&](Point point, Range run) {
        for (int axis = 0; axis < kAxes; ++axis) {
          point[axis] = phase.start[axis] + point[axis] * phase.step[axis] +
                        offsets[axis] * phase.reach[axis];
        }
        const Range inside = Inside(phase, point, run.count);
        const Tile to = {unfolded_ + tap * pitch + run.first * size, channels.count, run.count,
                         taps.count * pitch, size};
        const int64_t end = inside.first + inside.count;
        for (const Range outside : {Range{0, inside.first}, Range{end, run.count - end}}) {
          if (outside.count == 0) continue;
          copy({reinterpret_cast<std::byte*>(&zero), channels.count, outside.count, 0, 0},
               ColumnsOf(to, outside));
        }
        if (inside.count == 0) return;
        point[2] += inside.first * phase.step[2];
        const int64_t stride = inside.count > 1 ? phase.x.strides[2] * phase.step[2] : 0;
        copy(RowsOf({phase.x.At(point), 0, inside.count, channel_stride, stride}, channels),
             ColumnsOf(to, inside));
      });
    }
    return {unfolded_, channels.count * taps.count, positions.count, pitch, size};
  }

  // Which of `count` inputs along the last axis, from `point` on, are not padding.
  static Range Inside(const Phase& phase, const Point& point, int64_t count) {
    const Point& sizes = phase.x.sizes;
    if (point[0] < 0 || point[0] >= sizes[0] || point[1] < 0 || point[1] >= sizes[1]) return {};
    const auto steps_to = [&](int64_t bound) {
      return point[2] >= bound ? 0 : std::min(count, DivideUp(bound - point[2], phase.step[2]));
    };
    return {steps_to(0), steps_to(sizes[2]) - steps_to(0)};
  }

  const Job& job_;
  const Convolution& kind_;
  Point phases_;
  const Grid& grid_;
  const View& x_;
  const View& weight_;
  const View& bias_;
  const View& y_;
  Multiplier multiplier_;
  Reader bias_reader_;
  Writer writer_;
  std::byte* unfolded_;
  std::byte* weights_;
};

}  // namespace
}  // namespace product

int64_t Effort(const Step& step, const Convolution& /*kind*/) {
  const Shape& weight = step.inputs[1].shape;
  const Shape& out = step.outputs[0].shape;
  return product::EffortOf(out[0] * out[1], out[2], weight.Count() / (weight[0] * weight[1]),
                           out[3] * out[4] * out[5]);
}

void Run(const Job& job, const Convolution& kind) {
  using namespace product;
  const Shape& out = job.step.outputs[0].shape;
  Point phases = {1, 1, 1};
  int64_t positions = 1;  // in the largest phase
  for (int axis = 0; axis < kAxes; ++axis) {
    const int64_t size = out[kFirstAxis + axis];
    if (kind.transposed) phases[axis] = std::min<int64_t>(kind.stride[axis], size);
    positions *= DivideUp(size, phases[axis]);
  }
  const int64_t threads = ThreadsFor(job.team, Effort(job.step, kind));
  const Grid grid(out[0] * out[1] * Volume(phases), {out[2], positions},
                  {kMaxChannels, LargestBlock(Method::kPanels, kind.computed).columns}, threads);
  ShareTasks(job.team, threads, grid.tasks(),
             [&](Arena& arena) { return ConvolutionWorker(job, kind, phases, grid, arena); });
}

}  // namespace foothill::cpu
