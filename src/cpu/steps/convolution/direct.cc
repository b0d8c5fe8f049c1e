// A direct convolution, with a lane for each output channel. A task is a box of outputs by a block
// of channels, in one phase of one group. Boxes span images, so small ones fill the registers too.
// For some input channels at a time, it multiplies a patch of the input by panels of the weights.

#include <cstring>

#include "cpu/drivers.h"
#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/convolution/patch.h"
#include "cpu/steps/matmul/kernels.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {
namespace {

struct DirectTasks {
  int64_t count() const { return groups * Volume(phases) * boxes.count() * OutputBlocks(); }
  int64_t OutputBlocks() const { return DivideUp(all_outputs, outputs); }

  int64_t groups;
  Point phases;
  Boxes boxes;  // of the largest phase
  int64_t all_outputs;
  // The channels in a block. Only the inputs bear on the order of the sums.
  int64_t outputs;
  int64_t inputs;
  Pairing pairing;  // of the input channels
};

class DirectWorker {
 public:
  DirectWorker(const Job& job, const Convolution& kind, const DirectTasks& tasks,
               std::atomic<bool>* non_finite, Arena& arena)
      : job_(job),
        kind_(kind),
        tasks_(tasks),
        non_finite_(non_finite),
        weight_(job.step.inputs[1]),
        bias_(job.step.inputs[2]),
        y_(job.step.outputs[0]),
        size_(SizeOf(kind.compute_type)),
        patch_(job.kernels, job.step.inputs[0], kind.compute_type, tasks.pairing, arena),
        panels_(job.kernels, weight_, kind.compute_type, tasks.pairing, arena),
        bias_reader_(job.kernels, bias_.dtype, kind.compute_type, arena),
        writer_(job.kernels, y_.dtype, kind.compute_type, 0, arena),
        sums_{nullptr, SpreadPitch(tasks.outputs * size_)} {
    sums_.data = arena.Take((InputPatch::kMostOutputs + IndirectProduct::kRows) * sums_.pitch);
  }

  void operator()(int64_t task) {
    const int64_t phase_count = Volume(tasks_.phases);
    const auto [group, box_number, block] =
        PointAt({0, tasks_.boxes.count(), tasks_.OutputBlocks()}, task / phase_count);
    const Range outputs = BlockOf(tasks_.all_outputs, tasks_.outputs, block);
    const Phase phase(job_, kind_, {0, group, outputs.first},
                      PointAt(tasks_.phases, task % phase_count), false);
    Box box = tasks_.boxes[box_number];
    for (int i = 0; i < Convolution::kAxes; ++i) {
      box.sizes[1 + i] = std::min(box.sizes[1 + i], phase.y.sizes[i] - box.first[1 + i]);
      if (box.sizes[1 + i] <= 0) return;
    }
    Sum(phase, box, group, outputs);
    const Tile sums = {sums_.data, Volume(box.sizes), outputs.count, sums_.pitch, size_};
    if (non_finite_ != nullptr && !job_.kernels.matmul.all_finite(sums, kind_.compute_type)) {
      *non_finite_ = true;
    }
    ForEachRunOfBox(box, y_, phase.y, outputs.count, [&](int64_t first, const Tile& run) {
      writer_.Write(From(sums_, first, 0), run);
    });
  }

 private:
  void Sum(const Phase& phase, const Box& box, int64_t group, Range outputs) {
    const int64_t rows = Volume(box.sizes);
    const bool has_bias = !bias_.Empty();
    if (has_bias) {
      Tile bias = Part(MatrixOf(job_, bias_), {group, 1}, outputs);
      bias.rows = rows;
      bias.row_stride = 0;
      bias_reader_.Pack(bias, sums_);
    }
    if (Volume(phase.taps.sizes) == 0) {
      if (!has_bias) std::memset(sums_.data, 0, rows * sums_.pitch);
      return;
    }
    patch_.Frame(phase, box, tasks_.inputs);
    ForEachBlock(tasks_.pairing.Count(weight_.shape[2]), tasks_.inputs, [&](Range inputs) {
      patch_.Load(inputs);
      PackWeights(phase.taps, inputs, outputs.count);
      job_.kernels.convolution.multiply(
          {patch_.data(), patch_.outputs(), patch_.Terms(inputs.count), panels_.data(),
           outputs.count * size_, sums_, has_bias || inputs.first > 0, tasks_.pairing.active()},
          kind_.compute_type);
    });
  }

  // A row for each input channel and tap, and a column for each output channel.
  void PackWeights(const Lattice& taps, Range inputs, int64_t outputs) {
    constexpr int64_t kManyTaps = 4;
    const int64_t stored = SizeOf(weight_.dtype);
    const int64_t count = Volume(taps.sizes);
    const Tile first_tap = RowsOf(
        {taps.data, 0, outputs, weight_.strides[2] * stored, weight_.strides[1] * stored}, inputs);
    panels_.Resize(inputs.count * count, outputs);
    const auto stride = taps.FlatStride();
    if (stride && count > 1 && (inputs.count == 1 || first_tap.row_stride == *stride * count)) {
      panels_.Pack(
          {first_tap.data, inputs.count * count, outputs, *stride, first_tap.column_stride}, 0);
    } else if (stride == stored && count >= kManyTaps) {
      for (int64_t i = 0; i < inputs.count; ++i) {
        panels_.Pack({first_tap.data + i * first_tap.row_stride, count, outputs, stored,
                      first_tap.column_stride},
                     i * count);
      }
    } else {
      for (int64_t tap = 0; tap < count; ++tap) {
        Tile tile = first_tap;
        tile.data += taps.OffsetOf(PointAt(taps.sizes, tap));
        panels_.Pack(tile, tap, count);
      }
    }
  }

  const Job& job_;
  const Convolution& kind_;
  const DirectTasks& tasks_;
  std::atomic<bool>* non_finite_;
  const View& weight_;
  const View& bias_;
  const View& y_;
  int64_t size_;  // of the computed type
  InputPatch patch_;
  Panels panels_;
  Reader bias_reader_;
  Writer writer_;
  Rows sums_;
};

}  // namespace

bool RunDirect(const Job& job, const Convolution& kind, const Phases& phases, int64_t threads,
               std::atomic<bool>* non_finite) {
  constexpr int64_t kFewOutputChannels = 12;
  constexpr int64_t kSmallPlane = 32;
  constexpr int64_t kLargePlane = 256;
  constexpr int64_t kMostInputChannels = 128;
  const Shape& filters = job.step.inputs[1].shape;
  const Shape& out = job.step.outputs[0].shape;
  if (kind.compute_type == DType::kInt64 || filters.Count() == 0) return false;
  const int64_t taps = InputPatch::MostTaps(filters, kind);
  const bool wastes_lanes = out[2] < kFewOutputChannels && phases.positions >= kSmallPlane;
  if (taps > Panels::kMostRows || wastes_lanes) return false;
  // With few outputs, pairs would save less time than the search for subnormals takes.
  const Pairing pairing =
      out[0] * phases.positions >= kSmallPlane ? Pairing(job, kind.compute_type, 2) : Pairing();
  // A pointwise convolution of large planes is a plain product, which needs no transposition.
  const bool is_product =
      filters[3] * filters[4] * filters[5] == 1 && phases.positions >= kLargePlane;
  if (is_product && !pairing.active()) return false;

  Place whole = {out[0]};
  for (int i = 0; i < Convolution::kAxes; ++i)
    whole[1 + i] = DivideUp(out[3 + i], phases.counts[i]);
  const int64_t channels = pairing.Count(filters[2]);
  const int64_t inputs = std::min(
      EvenSize(channels, std::min(Panels::kMostRows / taps, kMostInputChannels), 1), channels);
  int64_t most = InputPatch::FitOutputs(filters, kind, whole, inputs, InputPatch::kMostOutputs);
  if (most == 0) return false;

  // Each box packs the weights anew, so the channels are cut sooner.
  constexpr int64_t kPanel = 64;
  DirectTasks tasks = {out[1], phases.counts, Boxes(whole, most), out[2], 2 * kPanel,
                       inputs, pairing};
  const auto is_uneven = [&] { return IsUneven(tasks.count(), threads); };
  if (is_uneven() || kind.compute_type == DType::kDouble) tasks.outputs = kPanel;
  while (is_uneven() && most > kPanel) tasks.boxes = Boxes(whole, most = most * 3 / 4);
  ShareTasks(job.threads, threads, tasks.count(),
             [&](Arena& arena) { return DirectWorker(job, kind, tasks, non_finite, arena); });
  return true;
}

}  // namespace foothill::cpu::matmul
