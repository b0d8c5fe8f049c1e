// A thread computes one element of the output, and sums in double. For the gradient of the images,
// the taps of all points are sorted by the pixels that they name, so that each pixel finds its own.

#include "cuda/device/bisect.h"
#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"
#include "cuda/steps/grid_sample/taps.h"

namespace foothill::cuda {
namespace {

constexpr int kMostSides = 3;
constexpr int kNoSlope = -1;

// A tensor (N, C, points...) or, with `channel_axis` last, (N, points..., C).
struct Channels : Numbers {
  Channels(const Job& job, const View& view, int channel_axis)
      : Numbers(job, view),
        points(view.shape, ~(1U | 1U << channel_axis), {view}),
        image_stride(view.strides[0] * size),
        channel_stride(view.strides[channel_axis] * size) {}

  FOOTHILL_DEVICE int64_t Offset(int64_t image, int64_t channel, int64_t point) const {
    return image * image_stride + channel * channel_stride + points(point)[0];
  }

  BasicLocator<1> points;
  int64_t image_stride;
  int64_t channel_stride;
};

// The taps of the points of a grid.
template <class T>
struct GridTaps {
  struct Tap {
    int64_t pixel;  // negative outside the image
    double weight;
  };

  GridTaps(const Job& job, const GridSample& kind, const Shape& images)
      : grid(job, job.step.inputs[0], images.rank - 1),
        axes(images.rank - 2),
        per_side(GridSide<T>::TapsOf(kind.filter)) {
    for (int i = 0; i < axes; ++i) {
      sides[i] = {kind, images[images.rank - 1 - i]};
      count *= per_side;
    }
  }

  // With a `slope_axis`, the weight is its derivative for that coordinate.
  FOOTHILL_DEVICE Tap At(int64_t image, int64_t point, int number,
                         int slope_axis = kNoSlope) const {
    Tap tap = {0, 1};
    int64_t stride = 1;
    for (int i = 0; i < axes; ++i, number /= per_side) {
      const T coordinate = grid.Read<T>(grid.Offset(image, i, point));
      const auto along = sides[i].TapAt(coordinate, number % per_side);
      if (along.index < 0) return {-1, 0};
      tap = {tap.pixel + along.index * stride,
             tap.weight * (i == slope_axis ? along.slope : along.weight)};
      stride *= sides[i].size();
    }
    return tap;
  }

  Channels grid;
  GridSide<T> sides[kMostSides];
  int axes;
  int per_side;
  int count = 1;  // of a point
};

template <class T>
void Sample(const Job& job, const GridSample& kind) {
  const Shape& shape = job.step.inputs[1].shape;
  const GridTaps<T> taps(job, kind, shape);
  const Channels images(job, job.step.inputs[1], 1), out(job, job.step.outputs[0], 1);
  const int64_t channels = shape[1];
  const int64_t points = out.points.count();
  ForEach(
      job, job.step.outputs[0].shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t point = number % points;
        const int64_t channel = number / points % channels;
        const int64_t image = number / points / channels;
        double total = 0;
        for (int k = 0; k < taps.count; ++k) {
          const auto tap = taps.At(image, point, k);
          if (tap.pixel < 0) continue;
          total += tap.weight * images.Read<double>(images.Offset(image, channel, tap.pixel));
        }
        out.Write(total, out.Offset(image, channel, point));
      });
}

template <class T>
void FindGridGradient(const Job& job, const GridSample& kind) {
  const Shape& shape = job.step.inputs[2].shape;
  const GridTaps<T> taps(job, kind, shape);
  const Channels gradient(job, job.step.inputs[1], 1), images(job, job.step.inputs[2], 1);
  const Channels out(job, job.step.outputs[0], shape.rank - 1);
  const int64_t channels = shape[1];
  const int64_t points = out.points.count();
  ForEach(
      job, job.step.outputs[0].shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t point = number % points;
        const auto axis = static_cast<int>(number / points % taps.axes);
        const int64_t image = number / points / taps.axes;
        double total = 0;
        for (int k = 0; k < taps.count; ++k) {
          const auto tap = taps.At(image, point, k, axis);
          double products = 0;
          for (int64_t channel = 0; tap.pixel >= 0 && channel < channels; ++channel) {
            products += images.Read<double>(images.Offset(image, channel, tap.pixel)) *
                        gradient.Read<double>(gradient.Offset(image, channel, point));
          }
          total += tap.weight * products;
        }
        out.Write(total, out.Offset(image, axis, point));
      });
}

template <class T>
void FindImageGradient(const Job& job, const GridSample& kind) {
  const Shape& shape = job.step.outputs[0].shape;
  const GridTaps<T> taps(job, kind, shape);
  const Channels gradient(job, job.step.inputs[1], 1), out(job, job.step.outputs[0], 1);
  const int64_t length = gradient.points.count() * taps.count;
  const View named = job.AddTemporary(DType::kInt32, Shape::Of({shape[0], length}));
  const View sorted = job.AddTemporary(DType::kInt64, named.shape);
  auto* const pixels = reinterpret_cast<int32_t*>(job.Address(named));
  auto* const weights = job.Take<double>(named.shape.Count());
  ForEach(
      job, named.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const auto k = static_cast<int>(number % taps.count);
        const auto tap = taps.At(number / length, number % length / taps.count, k);
        pixels[number] = static_cast<int32_t>(tap.pixel);
        weights[number] = tap.weight;
      });
  job.RunStep(Sort{1}, {named}, {sorted});

  const auto* const order = reinterpret_cast<const int64_t*>(job.Address(sorted));
  const int64_t channels = shape[1];
  const int64_t plane = out.points.count();
  const int64_t per_point = taps.count;
  ForEach(
      job, shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t pixel = number % plane;
        const int64_t channel = number / plane % channels;
        const int64_t image = number / plane / channels;
        const int64_t first = image * length;
        const auto pixel_at = [&](int64_t rank) { return pixels[first + order[first + rank]]; };
        double total = 0;
        for (int64_t rank = Bisect(length, [&](int64_t i) { return pixel_at(i) < pixel; });
             rank < length && pixel_at(rank) == pixel; ++rank) {
          const int64_t tap = order[first + rank];
          total += weights[first + tap] *
                   gradient.Read<double>(gradient.Offset(image, channel, tap / per_point));
        }
        out.Write(total, out.Offset(image, channel, pixel));
      });
}

template <class T>
void SampleAs(const Job& job, const GridSample& kind) {
  if (kind.result == GridSample::Result::kSamples) return Sample<T>(job, kind);
  if (kind.result == GridSample::Result::kGridGradient) return FindGridGradient<T>(job, kind);
  FindImageGradient<T>(job, kind);
}

}  // namespace

void Run(const Job& job, const GridSample& kind) {
  kind.compute_type == DType::kDouble ? SampleAs<double>(job, kind) : SampleAs<float>(job, kind);
}

}  // namespace foothill::cuda
