// A convolution is a Matmul step for each tile of positions. A plain one first unfolds the inputs
// under its taps into columns. A transposed one multiplies first, and each output then adds up its
// entries of the columns. Integers and thin groups are summed directly, an output to a thread.

#include "cuda/device/words.h"
#include "cuda/steps/convolution/geometry.h"
#include "cuda/steps/matmul/products.h"

namespace foothill::cuda {
namespace {

struct ConvolutionViews {
  View x;
  View weight;
  View bias;
  View y;
};

// Sets each element of y to value(image, group, channel, point).
template <class Value>
void ForEachOutput(const Job& job, const View& view, const Value& value) {
  const Volumes y(job, view);
  const Divisor by_channels(y.third), by_groups(y.second);
  ForEach(
      job, view.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const Point point = y.volume.Take(number);
        const int64_t rest = by_channels.Divide(number);
        const int64_t image = by_groups.Divide(rest);
        const int64_t group = rest - image * y.second;
        const int64_t channel = number - rest * y.third;
        y.Write(value(image, group, channel, point), y.At(image, group, channel, point));
      });
}

template <class T>
void ConvolveDirectly(const Job& job, const Geometry& geometry, const ConvolutionViews& views) {
  const Volumes x(job, views.x), weight(job, views.weight);
  const Tensor<2> bias(job, views.bias);
  ForEachOutput(
      job, views.y,
      FOOTHILL_KERNEL_LAMBDA(int64_t image, int64_t group, int64_t channel, const Point& point) {
        ScalarPack<T> sum = bias.Exists() ? bias.Get<T>(group, channel) : T{0};
        for (int64_t i = 0; i < x.third; ++i) {
          geometry.ForEachTap(point, [&](const Point& tap, const Point& input, bool exists) {
            const ScalarPack<T> element = exists ? x.Read<T>(x.At(image, group, i, input)) : T{0};
            sum = MulAdd(element, weight.Read<T>(weight.At(group, channel, i, tap)), sum);
          });
        }
        return sum.value;
      });
}

// Moves `sums` (G, O, count) to the outputs from number `first` on, with the bias.
template <class T>
void WriteTile(const Job& job, const ConvolutionViews& views, const View& sums, int64_t first) {
  const Volumes y(job, views.y);
  const Tensor<3> from(job, sums);
  const Tensor<2> bias(job, views.bias);
  const int64_t count = sums.shape[2];
  const Divisor by_count(count), by_channels(y.third);
  ForEach(
      job, sums.shape.Count(), FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = by_count.Divide(number);
        const int64_t column = number - row * count;
        const int64_t group = by_channels.Divide(row);
        const int64_t channel = row - group * y.third;
        int64_t image = first + column;
        const Point point = y.volume.Take(image);
        const T sum = from.Get<T>(group, channel, column);
        y.Write(bias.Exists() ? sum + bias.Get<T>(group, channel) : sum,
                y.At(image, group, channel, point));
      });
}

// The view as `dtype` in another shape, for which it is copied if need be.
View AsShape(const Job& job, const View& view, DType dtype, const Shape& shape) {
  const std::optional<View> reshaped = view.dtype == dtype ? view.Reshape(shape) : std::nullopt;
  return reshaped ? *reshaped : *job.AddCopy(view, dtype).Reshape(shape);
}

// Each image is a matrix as it stands. False if it is not.
bool ConvolvePointwise(const Job& job, const Geometry& geometry, const ConvolutionViews& views) {
  const Volume outputs(views.y.shape);
  for (int axis = 0; axis < Convolution::kAxes; ++axis) {
    if (!geometry.IsPointwise(axis, outputs)) return false;
  }
  const auto matrices = [&](const View& view) {
    return view.Reshape(Shape::Of({view.shape[0], view.shape[1], view.shape[2], outputs.count}));
  };
  const std::optional<View> x = matrices(views.x), y = matrices(views.y);
  if (!x || !y) return false;
  const Shape& shape = views.weight.shape;
  const View weight = *views.weight.Reshape(Shape::Of({shape[0], shape[1], shape[2]}));
  std::vector<View> inputs = {
      weight.BroadcastTo(Shape::Of({x->shape[0], shape[0], shape[1], shape[2]})), *x};
  if (!views.bias.Empty()) inputs.push_back(views.bias.Unsqueeze(2).BroadcastTo(y->shape));
  job.RunStep(Matmul{geometry.kind.compute_type}, inputs, {*y});
  return true;
}

template <class T>
void ConvolvePlain(const Job& job, const Geometry& geometry, const ConvolutionViews& views) {
  const DType type = FactorTypeOf(kDTypeOf<T>, views.x.dtype, views.weight.dtype);
  const Shape& shape = views.weight.shape;
  const int64_t groups = shape[0], channels = shape[1], depth = shape[2] * geometry.taps.count;
  const View weight = AsShape(job, views.weight, type, Shape::Of({groups, channels, depth}));
  const View x = views.x.dtype == type ? views.x : job.AddCopy(views.x, type);
  const Volume outputs(views.y.shape);
  const int64_t positions = views.y.shape[0] * outputs.count;
  const int64_t tile =
      PositionsInTile(job, positions, groups * (depth * SizeOf(type) + channels * sizeof(T)));
  const View columns = job.AddTemporary(type, Shape::Of({groups, depth, tile}));
  const View sums = job.AddTemporary(kDTypeOf<T>, Shape::Of({groups, channels, tile}));
  for (int64_t first = 0; first < positions; first += tile) {
    const int64_t count = Min(tile, positions - first);
    Unfold(job, geometry, x, outputs, first, columns.Narrow(2, 0, count));
    job.RunStep(Matmul{kDTypeOf<T>}, {weight, columns.Narrow(2, 0, count)},
                {sums.Narrow(2, 0, count)});
    WriteTile<T>(job, views, sums.Narrow(2, 0, count), first);
  }
}

// `columns` is (G, O taps, the inputs of all the images).
template <class T>
void Fold(const Job& job, const Geometry& geometry, const View& columns, const View& its_bias,
          const View& y) {
  const Tensor<3> from(job, columns);
  const Tensor<2> bias(job, its_bias);
  ForEachOutput(
      job, y,
      FOOTHILL_KERNEL_LAMBDA(int64_t image, int64_t group, int64_t channel, const Point& point) {
        const auto number = [](int64_t outer, const Volume& volume, const Point& at) {
          return ((outer * volume.sizes[0] + at[0]) * volume.sizes[1] + at[1]) * volume.sizes[2] +
                 at[2];
        };
        T sum = bias.Exists() ? bias.Get<T>(group, channel) : 0;
        geometry.ForEachTap(point, [&](const Point& tap, const Point& input, bool /*exists*/) {
          sum += from.Get<T>(group, number(channel, geometry.taps, tap),
                             number(image, geometry.inputs, input));
        });
        return sum;
      });
}

// A tile is some channels of some whole images.
template <class T>
void ConvolveTransposed(const Job& job, const Geometry& geometry, const ConvolutionViews& views) {
  constexpr int64_t kMostTiles = 8;  // that one channel of one image may take
  const DType type = FactorTypeOf(kDTypeOf<T>, views.x.dtype, views.weight.dtype);
  const Shape& shape = views.weight.shape;
  const int64_t groups = shape[0], taps = geometry.taps.count, plane = geometry.inputs.count;
  const int64_t fitting = kMostTiles * job.TileBytes() / sizeof(T) / groups / taps / plane;
  if (fitting == 0) return ConvolveDirectly<T>(job, geometry, views);
  const int64_t channels = std::clamp<int64_t>(fitting / kMostTiles, 1, shape[1]);
  const int64_t images = std::clamp<int64_t>(fitting / kMostTiles / channels, 1, views.x.shape[0]);
  const View weight = AsShape(job, views.weight.Transpose(1, 2), type,
                              Shape::Of({groups, shape[2], shape[1] * taps}))
                          .Transpose(1, 2);
  const View all =
      job.AddTemporary(kDTypeOf<T>, Shape::Of({groups, channels * taps, images * plane}));
  for (int64_t image = 0; image < views.x.shape[0]; image += images) {
    const Job part = job.Part();
    const int64_t count = Min(images, views.x.shape[0] - image);
    const View x = AsShape(part, views.x.Narrow(0, image, count).Transpose(0, 1).Transpose(1, 2),
                           type, Shape::Of({groups, shape[2], count * plane}));
    for (int64_t first = 0; first < shape[1]; first += channels) {
      const int64_t width = Min(channels, shape[1] - first);
      const View columns = all.Narrow(1, 0, width * taps).Narrow(2, 0, count * plane);
      part.RunStep(Matmul{kDTypeOf<T>}, {weight.Narrow(1, first * taps, width * taps), x},
                   {columns});
      Fold<T>(part, geometry, columns,
              views.bias.Empty() ? views.bias : views.bias.Narrow(1, first, width),
              views.y.Narrow(0, image, count).Narrow(2, first, width));
    }
  }
}

template <class T>
void ConvolveAs(const Job& job, const Geometry& geometry, const ConvolutionViews& views) {
  const Shape& shape = views.weight.shape;
  if (views.x.Empty() || HasThinGroups(shape[0], shape[1], shape[2])) {
    return ConvolveDirectly<T>(job, geometry, views);
  }
  if (ConvolvePointwise(job, geometry, views)) return;
  geometry.kind.transposed ? ConvolveTransposed<T>(job, geometry, views)
                           : ConvolvePlain<T>(job, geometry, views);
}

}  // namespace

void Unfold(const Job& job, const Geometry& geometry, const View& view, const Volume& outputs,
            int64_t first, const View& columns) {
  const Volumes x(job, view);
  const Tensor<3> to(job, columns);
  const int64_t count = columns.shape[2];
  const Divisor by_count(count), by_channels(x.third);
  ForEach(
      job, x.second * x.third * count, FOOTHILL_KERNEL_LAMBDA(int64_t number) {
        const int64_t row = by_count.Divide(number);
        const int64_t column = number - row * count;
        const int64_t group = by_channels.Divide(row);
        const int64_t channel = row - group * x.third;
        int64_t image = first + column;
        const Point point = outputs.Take(image);
        std::byte* target = to.base + to.Offset(group, channel * geometry.taps.count, column);
        geometry.ForEachTap(point, [&](const Point& /*tap*/, const Point& input, bool exists) {
          const uint4 bits =
              exists ? LoadWord(x.base + x.At(image, group, channel, input), x.size) : uint4{};
          StoreWord(bits, target, x.size);
          target += to.strides[1];
        });
      });
}

void Run(const Job& job, const Convolution& kind) {
  const std::vector<View>& in = job.step.inputs;
  ConvolutionViews views = {in[0], in[1], in[2], job.step.outputs[0]};
  Geometry geometry = {kind, Volume(views.x.shape), Volume(views.weight.shape)};
  // The layers of a lone image are images, if no tap joins them.
  if (views.x.shape[0] == 1 && geometry.IsPointwise(0, Volume(views.y.shape))) {
    views.x = views.x.Transpose(0, 3);
    views.y = views.y.Transpose(0, 3);
    geometry.inputs = Volume(views.x.shape);
  }
  if (kind.compute_type == DType::kInt64) return ConvolveDirectly<int64_t>(job, geometry, views);
  kind.compute_type == DType::kDouble ? ConvolveAs<double>(job, geometry, views)
                                      : ConvolveAs<float>(job, geometry, views);
}

}  // namespace foothill::cuda
