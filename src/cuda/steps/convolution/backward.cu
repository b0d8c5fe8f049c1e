// The gradient of the weight is the sum, over tiles of positions, of the result's gradient times
// the unfolded input. All of it goes to the first range. For thin groups, a team instead takes one
// weight in one range.

#include "cuda/steps/convolution/geometry.h"
#include "cuda/steps/matmul/products.h"

namespace foothill::cuda {
namespace {

// (N, 1, G C, ...) as (N, G, C, ...).
View InGroups(View view, int64_t groups) {
  const int64_t channels = view.shape[2] / groups;
  view.shape.sizes[1] = groups;
  view.shape.sizes[2] = channels;
  view.strides[1] = groups > 1 ? view.strides[2] * channels : 0;
  if (channels == 1) view.strides[2] = 0;
  return view;
}

void SumDirectly(const Job& job, const Geometry& geometry, const View& its_x,
                 const View& its_gradient) {
  constexpr int64_t kTermsPerThread = 8;
  const View& view = job.step.outputs[0];
  const Volumes x(job, its_x), gradient(job, its_gradient);
  const Numbers out(job, view);
  const BasicLocator<1> locate(view.shape, kEveryAxis, {view});
  const int64_t positions = its_gradient.shape[0] * gradient.volume.count;
  const int64_t length = DivideUp(positions, view.shape[0]);
  const auto sum_up = FOOTHILL_KERNEL_LAMBDA(const Team& team) {
    int64_t rest = team.line;
    const Point tap = geometry.taps.Take(rest);
    const int64_t input = rest % x.third;
    const int64_t output = rest / x.third % gradient.third;
    const int64_t group = rest / x.third / gradient.third % x.second;
    const int64_t first = rest / x.third / gradient.third / x.second * length;
    double sum = 0;
    team.Share(Min(length, positions - first), [&](int64_t i) {
      int64_t image = first + i;
      const Point point = gradient.volume.Take(image);
      Point source;
      bool exists = true;
      FOOTHILL_UNROLL for (int axis = 0; axis < Convolution::kAxes; ++axis) {
        exists = geometry.Find(axis, point[axis], tap[axis], source[axis]) && exists;
      }
      const double element = exists ? x.Read<double>(x.At(image, group, input, source)) : 0;
      sum += element * gradient.Read<double>(gradient.At(image, group, output, point));
    });
    sum = team.Sum(sum);
    if (team.Leads()) out.Write(sum, locate(team.line)[0]);
  };
  ForEachLine(job, locate.count(), length / kTermsPerThread, sum_up);
}

void SumInTiles(const Job& job, const Geometry& geometry, View x, View gradient) {
  const View& out = job.step.outputs[0];
  const DType compute_type = geometry.kind.compute_type;
  const DType type = FactorTypeOf(compute_type, x.dtype, gradient.dtype);
  if (x.dtype != type) x = job.AddCopy(x, type);
  if (gradient.dtype != type) gradient = job.AddCopy(gradient, type);
  const int64_t groups = out.shape[1], channels = out.shape[2];
  const int64_t depth = out.shape[3] * geometry.taps.count;
  const Volume outputs(gradient.shape);
  const Geometry pointwise = {{}, outputs, Volume(Shape::Of({1, 1, 1}))};
  const int64_t positions = gradient.shape[0] * outputs.count;
  const int64_t tile = PositionsInTile(job, positions, groups * (depth + channels) * SizeOf(type));
  const View all_columns = job.AddTemporary(type, Shape::Of({groups, depth, tile}));
  const View all_rows = job.AddTemporary(type, Shape::Of({groups, channels, tile}));
  const View sums = job.AddTemporary(compute_type, Shape::Of({groups, channels, depth}));
  for (int64_t first = 0; first < positions; first += tile) {
    const int64_t count = Min(tile, positions - first);
    const View columns = all_columns.Narrow(2, 0, count);
    const View rows = all_rows.Narrow(2, 0, count);
    Unfold(job, geometry, x, outputs, first, columns);
    Unfold(job, pointwise, gradient, outputs, first, rows);
    std::vector<View> inputs = {rows, columns.Transpose(1, 2)};
    if (first > 0) inputs.push_back(sums);
    job.RunStep(Matmul{compute_type}, inputs, {sums});
  }
  job.RunStep(Copy{}, {*sums.Reshape(out.shape.Without(0))}, {out.At(0, 0)});
  job.RunStep(Fill{}, {}, {out.Narrow(0, 1, out.shape[0] - 1)});
}

}  // namespace

void Run(const Job& job, const ConvolutionBackward& kind) {
  const Shape& shape = job.step.outputs[0].shape;
  const View x = InGroups(job.step.inputs[0], shape[1]);
  const View gradient = InGroups(job.step.inputs[1], shape[1]);
  const Geometry geometry = {kind.forward, Volume(x.shape), Volume(shape)};
  HasThinGroups(shape[1], shape[2], shape[3]) ? SumDirectly(job, geometry, x, gradient)
                                              : SumInTiles(job, geometry, x, gradient);
}

}  // namespace foothill::cuda
