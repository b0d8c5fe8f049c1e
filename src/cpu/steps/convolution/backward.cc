// The gradient of a weight is a product whose sums run over images and positions. A task is a block
// of output channels by input channels and taps, in one range of those sums. For a few hundred
// positions at a time, which may span images, it unfolds the input and multiplies that by the
// gradient. Narrow groups are unfolded together, so that each line of the input is worth a call.

#include <algorithm>
#include <array>

#include "cpu/drivers.h"
#include "cpu/steps/convolution/lane_lines.h"
#include "cpu/steps/convolution/unfolder.h"
#include "cpu/steps/matmul/kernels.h"
#include "cpu/steps/matmul/multiplier.h"

namespace foothill::cpu {
namespace matmul {
namespace {

// Cuts the output into tasks, by its shape alone.
class FilterBlocks {
 public:
  static constexpr int64_t kMostTerms = 288;  // input channels times taps, in all groups of a task
  static constexpr int64_t kMostOutputs = 256;

  struct Task {
    Range part;
    Range groups;
    Range outputs;  // channels within a group, as are the inputs
    Range inputs;
    Range taps;
  };

  explicit FilterBlocks(const Shape& out)
      : whole_{out[0], out[1], out[2], out[3], out[4] * out[5] * out[6]} {
    const auto [parts, groups, outputs, inputs, taps] = whole_;
    const int64_t together = std::min(kMostTerms / (inputs * taps), kMostOutputs / outputs);
    block_ = {1, std::max<int64_t>(together, 1), EvenSize(outputs, kMostOutputs, 32),
              EvenSize(inputs, std::max<int64_t>(kMostTerms / taps, 1), 1),
              EvenSize(taps, kMostTerms, 1)};
  }

  int64_t tasks() const {
    int64_t count = 1;
    for (size_t i = 0; i < whole_.size(); ++i) count *= DivideUp(whole_[i], block_[i]);
    return count;
  }

  Task operator[](int64_t number) const {
    std::array<Range, 5> ranges;
    for (size_t i = whole_.size(); i-- > 0;) {
      const int64_t count = DivideUp(whole_[i], block_[i]);
      ranges[i] = BlockOf(whole_[i], block_[i], number % count);
      number /= count;
    }
    return {ranges[0], ranges[1], ranges[2], ranges[3], ranges[4]};
  }

 private:
  std::array<int64_t, 5> whole_;  // in the order of a Task
  std::array<int64_t, 5> block_{};
};

class FilterWorker {
 public:
  FilterWorker(const Job& job, const Convolution& forward, const FilterBlocks& blocks, Arena& arena)
      : job_(job),
        forward_(forward),
        blocks_(blocks),
        x_(job.step.inputs[0]),
        dy_(job.step.inputs[1]),
        out_(job.step.outputs[0]),
        taps_(job, out_.At(0, 0), {}),
        size_(SizeOf(forward.compute_type)),
        by_dots_(out_.shape[2] <= job.kernels.matmul.few_rows),
        multiplier_(job.kernels, {forward.compute_type, forward.compute_type, forward.compute_type},
                    by_dots_ ? Method::kDots : Method::kPanels, arena),
        x_unfolder_(job.kernels, x_, forward.compute_type, arena),
        dy_unfolder_(job.kernels, dy_, forward.compute_type, arena),
        writer_(job.kernels, out_.dtype, forward.compute_type,
                FilterBlocks::kMostTerms * FilterBlocks::kMostOutputs, arena),
        unfolded_{arena.Take(FilterBlocks::kMostTerms * kPitch * size_), kPitch * size_},
        gradients_{arena.Take(FilterBlocks::kMostOutputs * kPitch * size_), kPitch * size_} {}

  void operator()(int64_t number) const {
    const FilterBlocks::Task task = blocks_[number];
    const int64_t terms = task.inputs.count * task.taps.count;
    const int64_t outputs = task.outputs.count;
    // Of the two factors, the panels get the gradient, which is the cheaper one to transpose.
    const int64_t rows = by_dots_ ? outputs : terms;
    const Rows sums = writer_.Buffer(by_dots_ ? terms : outputs);

    const Range summed = TermsOfRange(job_.step, task.part.first);
    ForEachBlock(summed.count, EvenSize(summed.count, kDepth, 16), [&](Range block) {
      Gather(task, {summed.first + block.first, block.count});
      for (int64_t group = 0; group < task.groups.count; ++group) {
        const auto of_group = [&](Rows all, int64_t each) {
          return Tile{From(all, group * each, 0).data, each, block.count, all.pitch, size_};
        };
        const Tile x = of_group(unfolded_, terms);
        const Tile dy = of_group(gradients_, outputs);
        multiplier_.Multiply(by_dots_ ? dy : x, Turned(by_dots_ ? x : dy),
                             From(sums, group * rows, 0), block.first > 0);
      }
    });

    const Shape& shape = out_.shape;
    const int64_t all_taps = Volume(taps_.sizes);
    const View matrices =
        *out_.Reshape(Shape::Of({shape[0], shape[1], shape[2], shape[3] * all_taps}));
    for (int64_t group = 0; group < task.groups.count; ++group) {
      const int64_t place = task.part.first * shape[1] + task.groups.first + group;
      const Tile to = Part(MatrixOf(job_, matrices, place), task.outputs,
                           {task.inputs.first * all_taps + task.taps.first, terms});
      writer_.Write(From(sums, group * rows, 0), by_dots_ ? to : Turned(to));
    }
  }

 private:
  static constexpr int64_t kDepth = 256;
  static constexpr int64_t kPitch = kDepth + 16;  // so that the rows do not share cache sets

  // Fills both buffers with a column for each of these terms.
  void Gather(const FilterBlocks::Task& task, Range terms) const {
    const auto channels = [&](Range within, int64_t each) {
      return Range{task.groups.first * each + within.first, task.groups.count * within.count};
    };
    Lattice one_tap = taps_;
    one_tap.sizes = {1, 1, 1};
    int64_t done = 0;
    ForEachImage(dy_.shape, terms, [&](int64_t number, Range positions) {
      const Point image = {number, 0, 0};
      const Lattice dy(job_, dy_, image);
      x_unfolder_.Unfold(Phase(forward_, Lattice(job_, x_, image), taps_, dy, {}), positions,
                         channels(task.inputs, out_.shape[3]), task.taps,
                         From(unfolded_, 0, done * size_));
      dy_unfolder_.Unfold(Phase(Convolution(), dy, one_tap, dy, {}), positions,
                          channels(task.outputs, out_.shape[2]), {0, 1},
                          From(gradients_, 0, done * size_));
      done += positions.count;
    });
  }

  const Job& job_;
  const Convolution& forward_;
  const FilterBlocks& blocks_;
  const View& x_;
  const View& dy_;
  const View& out_;
  Lattice taps_;
  int64_t size_;  // of the computed type
  bool by_dots_;
  Multiplier multiplier_;
  Unfolder x_unfolder_;
  Unfolder dy_unfolder_;
  Writer writer_;
  Rows unfolded_;
  Rows gradients_;
};

}  // namespace
}  // namespace matmul

void Run(const Job& job, const ConvolutionBackward& kind) {
  using namespace matmul;
  const Shape& out = job.step.outputs[0].shape;
  const int64_t threads = ThreadsFor(job.threads, Cost(job.step, kind));
  if (LaneLines::Suit(out.Without(0), kind.forward)) {
    return RunDepthwiseBackward(job, kind.forward, threads);
  }
  if (RunDirectBackward(job, kind.forward, threads)) return;
  const FilterBlocks blocks(out);
  ShareTasks(job.threads, threads, blocks.tasks(),
             [&](Arena& arena) { return FilterWorker(job, kind.forward, blocks, arena); });
}

int64_t Cost(const Step& step, const ConvolutionBackward& /*kind*/) {
  const Shape& gradient = step.inputs[1].shape;
  const Shape& out = step.outputs[0].shape;
  return matmul::CostOf(out[1], out[2], gradient.Count() / gradient[2],
                        out[3] * out[4] * out[5] * out[6]);
}

}  // namespace foothill::cpu
