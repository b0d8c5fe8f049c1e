#include <algorithm>
#include <array>

#include "aclnnop/aclnn_affine_grid.h"
#include "aclnnop/aclnn_grid_sampler2d.h"
#include "aclnnop/aclnn_grid_sampler2d_backward.h"
#include "aclnnop/aclnn_grid_sampler3d.h"
#include "aclnnop/aclnn_grid_sampler3d_backward.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/normalization/output_mask.h"

namespace foothill {
namespace {

GridSample GridSampleOf(int64_t interpolation, int64_t padding, bool aligns_corners,
                        const View& input) {
  return {GridSample::Result::kSamples, static_cast<GridSample::Filter>(interpolation),
          static_cast<GridSample::Padding>(padding), aligns_corners, ComputeTypeOf(input.dtype)};
}

Status CheckGridCall(int axes, const View& input, const View& grid, const View& samples) {
  FOOTHILL_TRY(CheckRank(input, axes + 2, axes + 2));
  FOOTHILL_TRY(CheckRank(grid, axes + 2, axes + 2));
  const Shape plane = input.shape.Without(0).Without(0);
  if (!plane.CountFits() || plane.Count() == 0 || plane.Count() > GridSample::kLargestPlane) {
    return Invalid("input has shape ", input.shape, "; expected from 1 to ",
                   GridSample::kLargestPlane, " elements in each channel");
  }
  Shape shape = grid.shape;
  shape.sizes[0] = input.shape[0];
  shape.sizes[axes + 1] = axes;
  FOOTHILL_TRY(movement::CheckResult(grid, input, shape,
                                     "with the batch of input and a coordinate for each side"));
  std::copy_n(grid.shape.sizes.begin() + 1, axes, shape.sizes.begin() + 2);
  shape.sizes[1] = input.shape[1];
  return movement::CheckResult(samples, input, shape,
                               "the batch and channels of input, and the points of grid");
}

bool SuitsGridSample(const GridSample& kind, const View& images) {
  const View plane = images.At(0, 0).At(0, 0);
  return images.dtype == kind.compute_type && plane.strides == plane.Dense().strides;
}

Status StageImages(PlanBuilder& plan, const GridSample& kind, View* images) {
  return SuitsGridSample(kind, *images) ? Status()
                                        : plan.AddCopy(*images, kind.compute_type, images);
}

Status SampleAtGrid(PlanBuilder& plan, int axes, const GridSample& kind, View input,
                    const View& grid, const View& out) {
  FOOTHILL_TRY(CheckGridCall(axes, input, grid, out));
  if (out.Empty()) return {};
  FOOTHILL_TRY(StageImages(plan, kind, &input));
  plan.Add(kind, {grid, input}, {out});
  return {};
}

Status DifferentiateSampling(PlanBuilder& plan, int axes, GridSample kind, const View& grad_output,
                             View input, const View& grid, const BoolArray& mask,
                             const View& grad_input, const View& grad_grid) {
  FOOTHILL_TRY(CheckGridCall(axes, input, grid, grad_output));
  std::array<View, 2> wanted;
  FOOTHILL_TRY(
      SelectGradients<2>(mask, {&grad_input, &grad_grid}, {input.shape, grid.shape}, &wanted));
  for (const View& gradient : wanted) {
    if (gradient.Given()) FOOTHILL_TRY(CheckSameDType(gradient, input));
  }
  const auto& [of_input, of_grid] = wanted;

  if (grad_output.Empty() || kind.filter == GridSample::Filter::kNearest) {
    plan.Add(Fill{Scalar::Integer(0)}, {}, {of_grid});
  } else if (of_grid.Given()) {
    FOOTHILL_TRY(StageImages(plan, kind, &input));
    kind.result = GridSample::Result::kGridGradient;
    plan.Add(kind, {grid, grad_output, input}, {of_grid});
  }

  if (grad_output.Empty() || !of_input.Given()) {
    plan.Add(Fill{Scalar::Integer(0)}, {}, {of_input});
    return {};
  }
  View sums = of_input;
  const bool is_direct = SuitsGridSample(kind, sums);
  if (!is_direct) FOOTHILL_TRY(plan.AddTemporary(sums.name, kind.compute_type, sums.shape, &sums));
  kind.result = GridSample::Result::kImageGradient;
  plan.Add(kind, {grid, grad_output}, {sums});
  if (!is_direct) plan.Add(Copy{}, {sums}, {of_input});
  return {};
}

// Gives the coordinates in [-1, 1] of the positions along one axis of `shape`.
Status AddEvenCoordinates(PlanBuilder& plan, const Shape& shape, int axis, bool aligns_corners,
                          DType dtype, View* coordinates) {
  const int64_t count = shape[axis];
  View numbers;
  FOOTHILL_TRY(plan.AddCoordinates(Shape::Of({count}), 0, &numbers));
  FOOTHILL_TRY(plan.AddTemporary("a coordinate", dtype, numbers.shape, coordinates));
  Program p(dtype);
  const int64_t span = std::max<int64_t>(aligns_corners ? count - 1 : count, 1);
  FOOTHILL_TRY(plan.Map(p, (p.Load(numbers) * 2 - (count - 1)) / span, *coordinates));
  for (int after = axis + 1; after < shape.rank; ++after) *coordinates = coordinates->Unsqueeze(1);
  return {};
}

}  // namespace

// The factors are first laid out as one row of points for each image. The last Map then runs along
// whole rows, and not along the two or three coordinates of a point.
FOOTHILL_OPERATOR(aclnnAffineGrid, In(theta, kRealTypes), Ints(size), Bool(alignCorners),
                  Out(out, kRealTypes)) {
  if (size.size() != 4 && size.size() != 5) {
    return Invalid("size has ", size.size(), " values; expected 4 or 5");
  }
  FOOTHILL_TRY(movement::CheckValues(size, size.size(), 0));
  const int axes = static_cast<int>(size.size()) - 2;
  FOOTHILL_TRY(CheckShape(theta, Shape::Of({size[0], axes, axes + 1}),
                          "a matrix for each image, since size has these sides"));
  Shape shape = {axes + 2, {size[0]}};
  std::ranges::copy(size.subspan(2), shape.sizes.begin() + 1);
  shape.sizes[axes + 1] = axes;
  FOOTHILL_TRY(movement::CheckResult(out, theta, shape, "a point for each position of size"));
  if (out.Empty()) return {};

  const DType dtype = ComputeTypeOf(theta.dtype);
  Shape row = shape;
  std::fill_n(row.sizes.begin() + 1, axes - 1, 1);
  View columns[4];
  View coordinates[3];
  for (int k = 0; k <= axes; ++k) {
    columns[k] = theta.At(2, k);
    while (columns[k].shape.rank < shape.rank) columns[k] = columns[k].Unsqueeze(1);
    if (k == axes) break;
    FOOTHILL_TRY(AddEvenCoordinates(plan, shape, axes - k, alignCorners, dtype, &coordinates[k]));
    if (k > 0) FOOTHILL_TRY(plan.AddCopy(columns[k].BroadcastTo(row), dtype, &columns[k]));
  }
  View first_row;
  FOOTHILL_TRY(plan.AddTemporary(out.name, dtype, row, &first_row));
  const auto add_term = [&](Program& p, const Value& sum, int k) {
    return Addcmul(sum, p.Load(columns[k]), p.Load(coordinates[k]), Scalar::Integer(1));
  };
  Program across(dtype);
  FOOTHILL_TRY(plan.Map(across, add_term(across, across.Load(columns[axes]), 0), first_row));
  Program p(theta.dtype);
  const Value in_plane = add_term(p, p.Load(first_row), 1);
  return plan.Map(p, axes == 2 ? in_plane : add_term(p, in_plane, 2), out);
}

FOOTHILL_OPERATOR(aclnnGridSampler2D, In(input, kRealTypes, kChannelsFirst), In(grid, kRealTypes),
                  Int(interpolationMode, 0, 2), Int(paddingMode, 0, 2), Bool(alignCorners),
                  Out(out, kRealTypes, kChannelsFirst)) {
  return SampleAtGrid(plan, 2, GridSampleOf(interpolationMode, paddingMode, alignCorners, input),
                      input, grid, out);
}

FOOTHILL_OPERATOR(aclnnGridSampler2DBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(grid, kRealTypes),
                  Int(interpolationMode, 0, 2), Int(paddingMode, 0, 2), Bool(alignCorners),
                  Bools(outputMask), Out(gradInput, kRealTypes, kOptional),
                  Out(gradGrid, kRealTypes, kOptional)) {
  return DifferentiateSampling(plan, 2,
                               GridSampleOf(interpolationMode, paddingMode, alignCorners, input),
                               gradOutput, input, grid, outputMask, gradInput, gradGrid);
}

FOOTHILL_OPERATOR(aclnnGridSampler3D, In(input, kRealTypes, kChannelsFirst), In(grid, kRealTypes),
                  Int(interpolationMode, 0, 1), Int(paddingMode, 0, 2), Bool(alignCorners),
                  Out(out, kRealTypes, kChannelsFirst)) {
  return SampleAtGrid(plan, 3, GridSampleOf(interpolationMode, paddingMode, alignCorners, input),
                      input, grid, out);
}

FOOTHILL_OPERATOR(aclnnGridSampler3DBackward, In(gradOutput, kRealTypes, kChannelsFirst),
                  In(input, kRealTypes, kChannelsFirst), In(grid, kRealTypes),
                  Int(interpolationMode, 0, 1), Int(paddingMode, 0, 2), Bool(alignCorners),
                  Bools(outputMask), Out(gradInput, kRealTypes, kOptional),
                  Out(gradGrid, kRealTypes, kOptional)) {
  return DifferentiateSampling(plan, 3,
                               GridSampleOf(interpolationMode, paddingMode, alignCorners, input),
                               gradOutput, input, grid, outputMask, gradInput, gradGrid);
}

}  // namespace foothill
