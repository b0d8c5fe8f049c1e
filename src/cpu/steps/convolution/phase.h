#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <optional>

#include "cpu/steps/matmul/matrix.h"

// The geometry of a convolution. A transposed one falls apart into phases: the outputs whose
// positions are equal modulo the stride use the same taps, and for them it is a plain convolution
// that runs backwards. Any other has one phase.
namespace foothill::cpu::matmul {

using Point = std::array<int64_t, Convolution::kAxes>;

inline int64_t Volume(const Point& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

inline Point PointAt(const Point& sizes, int64_t number) {
  return {number / sizes[2] / sizes[1], number / sizes[2] % sizes[1], number % sizes[2]};
}

// Moves on to the next point in row-major order.
inline void Advance(const Point& sizes, Point& point) {
  for (int axis = 2; ++point[axis] == sizes[axis] && axis > 0; --axis) point[axis] = 0;
}

// The elements on an operand's spatial axes. Strides are in bytes.
struct Lattice {
  // `leading` indexes the other axes.
  Lattice(const Job& job, const View& view, const Point& leading);

  void Keep(int axis, int64_t first, int64_t step);

  int64_t OffsetOf(const Point& point) const {
    return point[0] * strides[0] + point[1] * strides[1] + point[2] * strides[2];
  }

  // The one stride that passes through all elements in order, if there is any.
  std::optional<int64_t> FlatStride() const;

  // Whether the last stride passes through the last two axes.
  bool HasFlatPlanes() const { return strides[1] == sizes[2] * strides[2]; }

  std::byte* data;
  Point sizes{};
  Point strides{};
};

struct Phases {
  Phases(const Step& step, const Convolution& kind);

  Point counts = {1, 1, 1};
  int64_t positions = 1;  // of the largest
};

// One phase of one image, from some group and output channel on. Tap t joins output o with input
// start + o step + t reach. With `joins_axes`, a pointwise one gets a single axis if it can.
struct Phase {
  Phase(const Job& job, const Convolution& kind, const Point& image_group_channel,
        const Point& residues, bool joins_axes = true);
  Phase(const Convolution& kind, const Lattice& input, const Lattice& weight, const Lattice& output,
        const Point& residues, bool joins_axes = true);

  Point InputOf(const Point& output, const Point& tap) const {
    const auto on = [&](int i) { return start[i] + output[i] * step[i] + tap[i] * reach[i]; };
    return {on(0), on(1), on(2)};
  }

  // Which of `count` inputs along the last axis, `spacing` apart from `point` on, are not padding.
  Range Inside(const Point& point, int64_t count, int64_t spacing) const;

  // Leaves out the taps that join `output` with padding. Returns how many of the `count` outputs
  // from there on, along the last axis, use the very same taps. The convolution is transposed.
  int64_t DropPaddingTaps(const Point& output, int64_t count);

  // Calls body(point, run) on the runs of `positions` along the last axis, counted from the first.
  // Those beyond the phase's last are left out.
  template <class Body>
  void ForEachLine(Range positions, const Body& body) const {
    ForEachRun(positions, y.sizes[2], body);
  }

  // The same for runs that end at the multiples of `length`.
  template <class Body>
  void ForEachRun(Range positions, int64_t length, const Body& body) const {
    const int64_t total = std::min(positions.count, Volume(y.sizes) - positions.first);
    for (int64_t done = 0; done < total;) {
      const int64_t first = positions.first + done;
      const int64_t count = std::min(total - done, length - first % length);
      body(PointAt(y.sizes, first), Range{done, count});
      done += count;
    }
  }

  Lattice x;
  Lattice taps;
  Lattice y;
  Point start{};
  Point step{};
  Point reach{};

 private:
  void JoinPointwiseAxes();
};

// The terms that one range of a ConvolutionBackward step sums over, each an image and a position.
Range TermsOfRange(const Step& step, int64_t range);

// Calls body(image, positions) for each image's share of such terms, in a gradient of this shape.
template <class Body>
void ForEachImage(const Shape& gradient, Range terms, const Body& body) {
  const int64_t area = gradient[3] * gradient[4] * gradient[5];
  for (int64_t term = terms.first, end = term + terms.count; term < end;) {
    const Range positions = {term % area, std::min(end - term, area - term % area)};
    body(term / area, positions);
    term += positions.count;
  }
}

// The drivers that read a InputPatch. Each does nothing, and returns false, unless that suits the
// shapes. The first sets `non_finite`, unless that is null, if some sum is infinite or NaN.
bool RunDirect(const Job& job, const Convolution& kind, const Phases& phases, int64_t threads,
               std::atomic<bool>* non_finite);
bool RunDirectBackward(const Job& job, const Convolution& forward, int64_t threads);

// The drivers for filters that LaneLines suit.
void RunDepthwise(const Job& job, const Convolution& kind, const Phases& phases, int64_t threads,
                  std::atomic<bool>* non_finite);
void RunDepthwiseBackward(const Job& job, const Convolution& forward, int64_t threads);

}  // namespace foothill::cpu::matmul
