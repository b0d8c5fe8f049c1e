#pragma once

#include <cstdint>

#include "base/dtype.h"
#include "plan/steps/operands.h"
#include "plan/steps/traits.h"

namespace foothill {

// Samples images (N, C, sides...) at the points of a grid (N, points..., axes), as PyTorch's
// grid_sample does. There are two or three axes, and a point's coordinates begin with that of the
// last side. The samples are (N, C, points...). No operand is empty. The images, and their
// gradient, have the compute type and dense planes.
struct GridSample {
  static constexpr Traits kTraits = {.in_place = false};
  static constexpr int64_t kLargestPlane = int64_t{1} << 30;

  // The first input is the grid.
  enum class Result : uint8_t {
    kSamples,        // from the images
    kImageGradient,  // from the gradient of the samples, which are added in row-major order
    kGridGradient,   // from that gradient and the images
  };
  // These count as in PyTorch. The cubic filter is for two axes.
  enum class Filter : uint8_t { kLinear, kNearest, kCubic };
  enum class Padding : uint8_t { kZeros, kBorder, kReflection };

  Result result = Result::kSamples;
  Filter filter = Filter::kLinear;
  Padding padding = Padding::kZeros;
  bool aligns_corners = false;
  DType compute_type = DType::kFloat;  // or DOUBLE
};

inline bool Fits(const Operands& x, const GridSample& kind) {
  using Result = GridSample::Result;
  if (!x.Count(kind.result == Result::kGridGradient ? 3 : 2, 1)) return false;
  const View& grid = x.in[0];
  const View& images = kind.result == Result::kImageGradient ? x.out[0] : x.in.back();
  const int axes = grid.shape.rank - 2;
  return (axes == 2 || (axes == 3 && kind.filter != GridSample::Filter::kCubic)) &&
         grid.shape[axes + 1] == axes && images.shape.rank == axes + 2 && !grid.Empty() &&
         !images.Empty() && images.dtype == kind.compute_type;
}

}  // namespace foothill
