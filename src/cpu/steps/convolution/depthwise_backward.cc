// The gradient of a depthwise convolution's weight has the groups in the lanes, as the convolution
// has. A task is a block of groups, for one of their output channels and one range of the sums.

#include <algorithm>

#include "cpu/steps/convolution/lane_lines.h"
#include "cpu/steps/matmul/tasks.h"

namespace foothill::cpu::matmul {
namespace {

class DepthwiseFilterWorker {
 public:
  DepthwiseFilterWorker(const Job& job, const Convolution& forward, Arena& arena)
      : job_(job),
        forward_(forward),
        x_(job.step.inputs[0]),
        dy_(job.step.inputs[1]),
        out_(job.step.outputs[0]),
        taps_(job, out_.At(0, 0), {}),
        lines_(job.kernels, x_.dtype, x_.strides[2], arena),
        dy_reader_(job.kernels, dy_.dtype, DType::kFloat, arena),
        writer_(job.kernels, out_.dtype, DType::kFloat, 0, arena),
        gradients_(LaneLines::Take(arena, LaneLines::kMaxSpan)),
        sums_(LaneLines::Take(arena, LaneLines::kMaxTaps)) {}

  // The ranges, the output channels of a group and the blocks of groups.
  static Point Tasks(const Shape& out) {
    return {out[0], out[2], DivideUp(out[1], LaneLines::kLanes)};
  }

  void operator()(int64_t task) {
    const auto [part, channel, block] = PointAt(Tasks(out_.shape), task);
    const Range groups = BlockOf(out_.shape[1], LaneLines::kLanes, block);
    const int64_t taps = Volume(taps_.sizes);
    std::fill_n(sums_, taps * LaneLines::kLanes, 0.0F);
    const int64_t dy_channel = groups.first * out_.shape[2] + channel;
    ForEachImage(dy_.shape, TermsOfRange(job_.step, part), [&](int64_t image, Range positions) {
      const Phase phase(forward_, Lattice(job_, x_, {image, 0, groups.first}), taps_,
                        Lattice(job_, dy_, {image, 0, dy_channel}), {});
      lines_.Forget();
      LaneLines::ForEachPiece(phase, positions, [&](const Point& output, int64_t count) {
        AddPiece(phase, output, count, groups.count);
      });
    });
    const View filters =
        *out_.At(2, channel).Reshape(Shape::Of({out_.shape[0], out_.shape[1], taps}));
    writer_.Write(LaneLines::RowsAt(sums_), Turned(RowsOf(MatrixOf(job_, filters, part), groups)));
  }

 private:
  void AddPiece(const Phase& phase, const Point& output, int64_t count, int64_t groups) {
    // The other lanes are computed too, and stray subnormals would slow that.
    if (groups < LaneLines::kLanes) std::fill_n(gradients_, count * LaneLines::kLanes, 0.0F);
    dy_reader_.Pack({phase.y.data + phase.y.OffsetOf(output), count, groups, phase.y.strides[2],
                     out_.shape[2] * dy_.strides[2] * SizeOf(dy_.dtype)},
                    LaneLines::RowsAt(gradients_));
    Filtering work = {count, phase.taps.sizes[2], phase.step[2], phase.reach[2]};
    work.weights = gradients_;
    work.to = sums_;
    for (Point tap{}; tap[0] < phase.taps.sizes[0]; ++tap[0]) {
      for (tap[1] = 0; tap[1] < phase.taps.sizes[1]; ++tap[1]) {
        work.x = lines_.Read(phase, output, count, tap, groups);
        job_.kernels.convolution.add_to_taps(work);
        work.to += work.taps * LaneLines::kLanes;
      }
    }
  }

  const Job& job_;
  const Convolution& forward_;
  const View& x_;
  const View& dy_;
  const View& out_;
  Lattice taps_;
  LaneLines lines_;
  Reader dy_reader_;
  Writer writer_;
  float* gradients_;
  float* sums_;
};

}  // namespace

void RunDepthwiseBackward(const Job& job, const Convolution& forward, int64_t threads) {
  ShareTasks(job.threads, threads, Volume(DepthwiseFilterWorker::Tasks(job.step.outputs[0].shape)),
             [&](Arena& arena) { return DepthwiseFilterWorker(job, forward, arena); });
}

}  // namespace foothill::cpu::matmul
