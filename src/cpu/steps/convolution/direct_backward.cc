// The gradient of a weight, with a lane for each output channel. A task is a block of input
// channels by one of output channels, in one group and one range of the sums. For a box of outputs
// at a time, it multiplies a patch of the input, in which taps and outputs have changed roles, by
// panels of the gradient.

#include "cpu/drivers.h"
#include "cpu/steps/convolution/kernels.h"
#include "cpu/steps/convolution/patch.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {
namespace {

// Only the boxes bear on the order of the sums.
struct GradientTasks {
  int64_t count() const { return out[0] * out[1] * OutputBlocks() * InputBlocks(); }
  int64_t OutputBlocks() const { return DivideUp(out[2], outputs); }
  int64_t InputBlocks() const { return DivideUp(out[3], inputs); }

  const Shape& out;
  Boxes boxes;
  int64_t outputs;  // the channels in a block
  int64_t inputs;
  Pairing pairing;  // of the images
};

class GradientWorker {
 public:
  GradientWorker(const Job& job, const Convolution& forward, const GradientTasks& tasks,
                 Arena& arena)
      : job_(job),
        forward_(forward),
        tasks_(tasks),
        x_(job.step.inputs[0]),
        dy_(job.step.inputs[1]),
        out_(job.step.outputs[0]),
        size_(SizeOf(forward.compute_type)),
        patch_(job.kernels, x_, forward.compute_type, tasks.pairing, arena),
        panels_(job.kernels, dy_, forward.compute_type, tasks.pairing, arena),
        writer_(job.kernels, out_.dtype, forward.compute_type, 0, arena),
        sums_{nullptr, SpreadPitch(tasks.outputs * size_)} {
    sums_.data = arena.Take((InputPatch::kMostTerms + IndirectProduct::kRows) * sums_.pitch);
  }

  void operator()(int64_t task) {
    const Shape& shape = out_.shape;
    const auto [place, output_block, input_block] =
        PointAt({0, tasks_.OutputBlocks(), tasks_.InputBlocks()}, task);
    const int64_t group = place % shape[1];
    const Range outputs = BlockOf(shape[2], tasks_.outputs, output_block);
    const Range inputs = BlockOf(shape[3], tasks_.inputs, input_block);
    const Phase phase(forward_, {job_, x_, {0, 0, group * shape[3]}}, {job_, out_.At(0, 0), {}},
                      {job_, dy_, {0, 0, group * shape[2] + outputs.first}}, {}, false);

    // Paired ranges hold other terms than plain ones, but all ranges are added up in the end.
    const Range terms = TermsOfRange(job_.step, place / shape[1]);
    const int64_t begin = tasks_.pairing.Count(terms.first);
    const int64_t end = tasks_.pairing.Count(terms.first + terms.count);
    for (int64_t term = begin; term < end;) {
      const Box box = tasks_.boxes[tasks_.boxes.NumberAt(term)];
      const int64_t skipped = term - tasks_.boxes.StartOf(box);
      const Range used = {skipped, std::min(Volume(box.sizes) - skipped, end - term)};
      patch_.Frame(phase, box, inputs.count);
      patch_.Load(inputs);
      PackGradient(phase.y, box, used, outputs.count);
      job_.kernels.convolution.multiply(
          {patch_.data(), patch_.Terms(inputs.count), patch_.outputs().subspan(skipped, used.count),
           panels_.data(), outputs.count * size_, sums_, term > begin, tasks_.pairing.active()},
          forward_.compute_type);
      term += used.count;
    }

    const int64_t taps = Volume(phase.taps.sizes);
    const View matrices = *out_.Reshape(Shape::Of({shape[0], shape[1], shape[2], shape[3] * taps}));
    writer_.Write(sums_, Turned(Part(MatrixOf(job_, matrices, place), outputs,
                                     {inputs.first * taps, inputs.count * taps})));
  }

 private:
  void PackGradient(const Lattice& dy, const Box& box, Range used, int64_t channels) {
    panels_.Resize(used.count, channels);
    ForEachRunOfBox(box, dy_, dy, channels, [&](int64_t first, const Tile& run) {
      const int64_t begin = std::max(first, used.first);
      const int64_t end = std::min(first + run.rows, used.first + used.count);
      if (begin < end) panels_.Pack(RowsOf(run, {begin - first, end - begin}), begin - used.first);
    });
  }

  const Job& job_;
  const Convolution& forward_;
  const GradientTasks& tasks_;
  const View& x_;
  const View& dy_;
  const View& out_;
  int64_t size_;  // of the computed type
  InputPatch patch_;
  Panels panels_;
  Writer writer_;
  Rows sums_;
};

}  // namespace

bool RunDirectBackward(const Job& job, const Convolution& forward, int64_t threads) {
  constexpr int64_t kFewOutputChannels = 16;
  constexpr int64_t kPanel = 64;
  const Shape& out = job.step.outputs[0].shape;
  const Shape& dy = job.step.inputs[1].shape;
  const Shape filters = out.Without(0);
  const int64_t taps = InputPatch::MostTaps(filters, forward);
  if (out[2] <= kFewOutputChannels || taps > InputPatch::kMostTerms) return false;

  const Pairing pairing(job, forward.compute_type, 0);
  const Place whole = {pairing.Count(dy[0]), dy[3], dy[4], dy[5]};
  const int64_t inputs = std::min(EvenSize(out[3], InputPatch::kMostTerms / taps, 1), out[3]);
  const int64_t most = InputPatch::FitOutputs(filters, forward, whole, inputs, Panels::kMostRows);
  if (most == 0) return false;

  GradientTasks tasks = {out, Boxes(whole, most), 2 * kPanel, inputs, pairing};
  const auto is_uneven = [&] { return IsUneven(tasks.count(), threads); };
  if (is_uneven()) tasks.outputs = kPanel;
  while (is_uneven() && tasks.inputs * taps > kPanel && tasks.inputs > 1) {
    tasks.inputs = DivideUp(tasks.inputs, 2);
  }
  ShareTasks(job.threads, threads, tasks.count(),
             [&](Arena& arena) { return GradientWorker(job, forward, tasks, arena); });
  return true;
}

}  // namespace foothill::cpu::matmul
