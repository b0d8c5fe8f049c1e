#pragma once

#include <array>
#include <cstdint>

#include "cuda/device/each.h"
#include "cuda/device/locator.h"
#include "cuda/device/tensor.h"

namespace foothill::cuda {

using Point = std::array<int64_t, Convolution::kAxes>;

// The last three axes of a view, whose positions count in row-major order.
struct Volume {
  explicit Volume(const Shape& shape) {
    for (int i = 0; i < Convolution::kAxes; ++i) {
      sizes[i] = shape[shape.rank - Convolution::kAxes + i];
      divisors[i] = Divisor(Max(sizes[i], 1));
      count *= sizes[i];
    }
  }

  // Leaves in `number` how many whole volumes it holds.
  FOOTHILL_DEVICE Point Take(int64_t& number) const {
    Point point;
    FOOTHILL_UNROLL for (int i = Convolution::kAxes - 1; i >= 0; --i) {
      const int64_t outer = divisors[i].Divide(number);
      point[i] = number - outer * sizes[i];
      number = outer;
    }
    return point;
  }

  Point sizes;
  std::array<Divisor, Convolution::kAxes> divisors;
  int64_t count = 1;
};

// A tensor with three leading axes and then a volume.
struct Volumes : Tensor<3 + Convolution::kAxes> {
  Volumes(const Job& job, const View& view)
      : Tensor(job, view), volume(view.shape), second(view.shape[1]), third(view.shape[2]) {}

  FOOTHILL_DEVICE int64_t At(int64_t i, int64_t j, int64_t k, const Point& point) const {
    return Offset(i, j, k, point[0], point[1], point[2]);
  }

  Volume volume;
  // The lengths of the second and third axes.
  int64_t second;
  int64_t third;
};

// How the taps join the positions of an output with those of an input.
struct Geometry {
  // Calls visit(tap, position in the input, whether that exists) for each tap of an output, in
  // row-major order. A transposed convolution has only the taps whose inputs exist.
  template <class Visit>
  FOOTHILL_DEVICE void ForEachTap(const Point& output, const Visit& visit) const {
    Point tap, input;
    for (tap[0] = 0; tap[0] < taps.sizes[0]; ++tap[0]) {
      const bool has_layer = Find(0, output[0], tap[0], input[0]);
      if (kind.transposed && !has_layer) continue;
      for (tap[1] = 0; tap[1] < taps.sizes[1]; ++tap[1]) {
        const bool has_row = Find(1, output[1], tap[1], input[1]) && has_layer;
        if (kind.transposed && !has_row) continue;
        for (tap[2] = 0; tap[2] < taps.sizes[2]; ++tap[2]) {
          const bool exists = Find(2, output[2], tap[2], input[2]) && has_row;
          if (exists || !kind.transposed) visit(tap, input, exists);
        }
      }
    }
  }

  FOOTHILL_DEVICE bool Find(int axis, int64_t output, int64_t tap, int64_t& input) const {
    const int64_t shift = tap * kind.dilation[axis] - kind.padding[axis];
    const int64_t stride = kind.stride[axis];
    input = output * stride + shift;
    if (kind.transposed) {
      const int64_t spread = output - shift;
      input = spread < 0 ? -1 : stride == 1 ? spread : spread / stride;
      if (input * stride != spread) return false;
    }
    return input >= 0 && input < inputs.sizes[axis];
  }

  // Whether an output takes only the input at its own position along this axis.
  bool IsPointwise(int axis, const Volume& outputs) const {
    return taps.sizes[axis] == 1 && kind.stride[axis] == 1 && kind.padding[axis] == 0 &&
           outputs.sizes[axis] == inputs.sizes[axis];
  }

  Convolution kind;
  Volume inputs;
  Volume taps;
};

// Whether the groups have so few channels that matrices of them are not worth making.
inline bool HasThinGroups(int64_t groups, int64_t outputs, int64_t inputs) {
  constexpr int64_t kFewPairs = 4;
  return outputs * inputs <= (groups > 1 ? kFewPairs : 0);
}

// How many positions make a tile, if each takes so many bytes. Rows of that length stay aligned.
inline int64_t PositionsInTile(const Job& job, int64_t positions, int64_t bytes) {
  constexpr int64_t kUnit = 8;
  constexpr int64_t kFewestUnits = 8;
  return Min(DivideUp(positions, kUnit), Max(job.TileBytes() / bytes / kUnit, kFewestUnits)) *
         kUnit;
}

// Fills `columns` (G, I taps, count), of x's dtype, with the inputs under the taps of the outputs
// from number `first` on. Those are counted through the images.
void Unfold(const Job& job, const Geometry& geometry, const View& x, const Volume& outputs,
            int64_t first, const View& columns);

}  // namespace foothill::cuda
