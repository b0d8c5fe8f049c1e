// The taps of a block of points are worked out once, for all channels. For the samples and the
// grid's gradient, threads share out the blocks. For the images' gradient they share out the
// planes, and each adds to its own in one order.

#include <algorithm>
#include <cstring>

#include "cpu/drivers.h"
#include "cpu/row_major_buffer.h"
#include "cpu/steps/grid_sample/kernels.h"
#include "plan/builder.h"

namespace foothill::cpu {
namespace {

int64_t TapsOfPoint(const GridSample& kind, int axes) {
  if (kind.filter == GridSample::Filter::kNearest) return 1;
  return int64_t{1} << (kind.filter == GridSample::Filter::kCubic ? 2 * axes : axes);
}

// A step's operands by their roles. The images and the samples may be gradients.
struct GridOperands {
  GridOperands(const Step& step, const GridSample& kind)
      : grid(step.inputs[0]),
        images(kind.result == GridSample::Result::kImageGradient ? step.outputs[0]
                                                                 : step.inputs.back()),
        samples(kind.result == GridSample::Result::kSamples ? step.outputs[0] : step.inputs[1]),
        axes(grid.shape.rank - 2),
        channels(images.shape[1]),
        points(samples.shape.Count() / images.shape[0] / channels),
        block(GridTaps::MostPoints(TapsOfPoint(kind, axes))) {}

  const View& grid;
  const View& images;
  const View& samples;
  int axes;
  int64_t channels;
  int64_t points;  // of one image
  int64_t block;   // the most points whose taps are worked out at once
};

// One thread's tables and buffers.
class GridSampler {
 public:
  GridSampler(const Job& job, const GridSample& kind, const GridOperands& x, Arena arena)
      : x_(x),
        kernels_(kind.compute_type == DType::kDouble ? job.kernels.grid_sample.doubles
                                                     : job.kernels.grid_sample.floats),
        size_(SizeOf(kind.compute_type)),
        images_(job.launch.Address(x.images)),
        samples_(job, x.samples, kind.compute_type,
                 kind.result == GridSample::Result::kSamples ? Use::kWrite : Use::kRead, arena,
                 RowMajorBuffer::kBlock),
        taps_{kind, x.axes, {}, TapsOfPoint(kind, x.axes)},
        grid_(BuffersFor(job, x.grid, Use::kRead, arena)),
        grid_gradient_(BuffersFor(
            job, kind.result == GridSample::Result::kGridGradient ? job.step.outputs[0] : kAbsent,
            Use::kWrite, arena)) {
    for (std::byte** table : {&taps_.offsets, &taps_.weights, &sums_}) {
      *table = arena.Take(GridTaps::kTableSize * size_);
    }
    for (int axis = 0; axis < x.axes; ++axis) taps_.sizes[axis] = x.images.shape[x.axes + 1 - axis];
  }

  // Moves to the block of points that begins at number `point` of an image.
  void Select(int64_t image, int64_t point) {
    image_ = image;
    point_ = point;
    taps_.points = std::min(x_.block, x_.points - point);
    for (int axis = 0; axis < x_.axes; ++axis) coordinates_[axis] = grid_[axis].Read(Points());
    kernels_.locate(taps_, coordinates_, GridTaps::kNoAxis);
  }

  void Sample() {
    ForChannels(0, x_.channels, [&](const Patch& patch, const Rows& planes) {
      kernels_.sample(taps_, {patch.rows, planes, samples_.Target(patch)});
      samples_.Commit(patch);
    });
  }

  void DifferentiateGrid() {
    std::memset(sums_, 0, taps_.taps * taps_.pitch() * size_);
    ForChannels(0, x_.channels, [&](const Patch& patch, const Rows& planes) {
      kernels_.correlate(taps_, {patch.rows, planes, samples_.Read(patch)}, sums_);
    });
    for (int axis = 0; axis < x_.axes; ++axis) {
      kernels_.locate(taps_, coordinates_, axis);
      kernels_.weigh(taps_, sums_, grid_gradient_[axis].Target(Points()).data);
      grid_gradient_[axis].Commit(Points());
    }
  }

  // Gives the channels [begin, end) of an image their gradient.
  void DifferentiateImage(int64_t image, int64_t begin, int64_t end) {
    const int64_t plane_bytes = x_.images.shape.Without(0).Without(0).Count() * size_;
    for (int64_t channel = begin; channel < end; ++channel) {
      std::memset(Plane(image, channel), 0, plane_bytes);
    }
    for (int64_t point = 0; point < x_.points; point += x_.block) {
      Select(image, point);
      ForChannels(begin, end, [&](const Patch& patch, const Rows& planes) {
        kernels_.spread(taps_, {patch.rows, planes, samples_.Read(patch)});
      });
    }
  }

 private:
  using Use = RowMajorBuffer::Use;

  // One for each coordinate of a grid, which may be absent.
  std::array<RowMajorBuffer, 3> BuffersFor(const Job& job, const View& grid, Use use,
                                           Arena& arena) const {
    const auto buffer = [&](int axis) {
      return RowMajorBuffer(job,
                            axis < x_.axes && grid.Given() ? grid.At(x_.axes + 1, axis) : kAbsent,
                            taps_.kind.compute_type, use, arena, x_.block);
    };
    return {buffer(0), buffer(1), buffer(2)};
  }

  Patch Points() const { return {image_ * x_.points + point_, 1, taps_.points}; }
  std::byte* Plane(int64_t image, int64_t channel) const {
    return images_ + (image * x_.images.strides[0] + channel * x_.images.strides[1]) * size_;
  }

  // Calls body(a patch of the samples, its planes) until the channels are covered.
  template <class Body>
  void ForChannels(int64_t begin, int64_t end, const Body& body) {
    const int64_t together = RowMajorBuffer::kBlock / taps_.points;
    for (int64_t channel = begin; channel < end; channel += together) {
      body(Patch{(image_ * x_.channels + channel) * x_.points + point_,
                 std::min(together, end - channel), taps_.points, x_.points},
           Rows{Plane(image_, channel), x_.images.strides[1] * size_});
    }
  }

  const GridOperands& x_;
  const GridSampling& kernels_;
  int64_t size_;  // of an element
  std::byte* images_;
  RowMajorBuffer samples_;
  GridTaps taps_;
  std::byte* sums_ = nullptr;
  std::array<RowMajorBuffer, 3> grid_;
  std::array<RowMajorBuffer, 3> grid_gradient_;
  std::array<Rows, 3> coordinates_;
  int64_t image_ = 0;
  int64_t point_ = 0;
};

}  // namespace

void Run(const Job& job, const GridSample& kind) {
  GridOperands x(job.step, kind);
  const int64_t images = x.images.shape[0];
  const int64_t grain = kGrain / TapsOfPoint(kind, x.axes);
  if (kind.result == GridSample::Result::kImageGradient) {
    const auto spread = [&](int64_t begin, int64_t end, std::byte* scratch) {
      GridSampler sampler(job, kind, x, Arena(scratch));
      for (int64_t image = begin / x.channels; image * x.channels < end; ++image) {
        sampler.DifferentiateImage(image, std::max<int64_t>(begin - image * x.channels, 0),
                                   std::min(end - image * x.channels, x.channels));
      }
    };
    return job.threads.Split(images * x.channels, DivideUp(grain, x.points), spread);
  }
  // These results do not depend on the blocks, which therefore shrink until each thread has some.
  const int64_t wanted = job.threads.size() == 1 ? 1 : 4 * job.threads.size();
  while (x.block > GridTaps::MostPoints(GridTaps::kMostTaps) &&
         images * DivideUp(x.points, x.block) < wanted) {
    x.block /= 2;
  }
  const int64_t blocks = DivideUp(x.points, x.block);
  const auto sample = [&](int64_t begin, int64_t end, std::byte* scratch) {
    GridSampler sampler(job, kind, x, Arena(scratch));
    for (int64_t block = begin; block < end; ++block) {
      sampler.Select(block / blocks, block % blocks * x.block);
      kind.result == GridSample::Result::kSamples ? sampler.Sample() : sampler.DifferentiateGrid();
    }
  };
  job.threads.Split(images * blocks, DivideUp(grain, x.channels * std::min(x.points, x.block)),
                    sample);
}

int64_t Cost(const Step& step, const GridSample& kind) {
  const GridOperands x(step, kind);
  const int64_t taps = TapsOfPoint(kind, x.axes);
  const int64_t cleared =
      kind.result == GridSample::Result::kImageGradient ? x.images.shape.Count() / 4 : 0;
  return std::max(std::min(x.samples.shape.Count(), INT64_MAX / taps) * taps, cleared);
}

}  // namespace foothill::cpu
