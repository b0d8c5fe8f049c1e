#pragma once

#include <cmath>
#include <cstdint>

#include "cuda/device/elements.h"
#include "plan/steps/grid_sample.h"

namespace foothill::cuda {

// The one, two or four taps that a coordinate has along one side of an image, computed in T.
template <class T>
class GridSide {
 public:
  using Filter = GridSample::Filter;
  using Padding = GridSample::Padding;

  struct Tap {
    int64_t index;  // negative outside the image
    T weight;
    T slope;  // of the weight, as the coordinate changes
  };

  GridSide() = default;
  GridSide(const GridSample& kind, int64_t size)
      : filter_(kind.filter),
        padding_(kind.padding),
        size_(size),
        last_(static_cast<T>(size - 1)),
        span_(kind.aligns_corners ? last_ : static_cast<T>(size)),
        start_(kind.aligns_corners ? 0 : -0.5) {}

  static constexpr int TapsOf(Filter filter) {
    return filter == Filter::kCubic ? 4 : filter == Filter::kLinear ? 2 : 1;
  }

  constexpr int64_t size() const { return size_; }

  FOOTHILL_DEVICE Tap TapAt(T coordinate, int number) const {
    constexpr T kFar = 0x1.8p30;  // every plane ends before this
    T position = (coordinate + 1) * (span_ / 2) + start_;
    if (std::isnan(position)) position = padding_ == Padding::kZeros ? -kFar : 0;
    position = std::fmin(std::fmax(position, -kFar), kFar);
    T slope = span_ / 2;
    if (filter_ == Filter::kCubic) return CubicTap(position, slope, number);
    position = Pad(position, slope);
    if (filter_ == Filter::kNearest) return {IndexOf(std::rint(position)), 1, 0};
    const T base = std::floor(position);
    const T fraction = position - base;
    return number == 0 ? Tap{IndexOf(base), 1 - fraction, -slope}
                       : Tap{IndexOf(base + 1), fraction, slope};
  }

 private:
  // Moves a position into the image, and multiplies `slope` by the derivative of that.
  FOOTHILL_DEVICE T Pad(T position, T& slope) const {
    if (padding_ == Padding::kZeros) return position;
    if (padding_ == Padding::kReflection) {
      const T period = std::fmax(2 * span_, T{1});
      const T distance = std::fabs(position - start_);
      const T forwards = distance - std::floor(distance / period) * period;
      const T backwards = period - forwards;
      if ((position < start_) != (backwards < forwards)) slope = -slope;
      position = std::fmin(forwards, backwards) + start_;
    }
    if (!(position > 0 && position < last_)) slope = 0;
    return std::fmin(std::fmax(position, T{0}), last_);
  }

  FOOTHILL_DEVICE int64_t IndexOf(T position) const {
    const auto index = static_cast<int64_t>(position);
    return index < size_ ? index : -1;
  }

  // Keys's kernel with a = -0.75. The last two taps mirror the first two.
  FOOTHILL_DEVICE Tap CubicTap(T position, T slope, int number) const {
    const T base = std::floor(position);
    T unused = 0;
    const int64_t index = IndexOf(Pad(base + static_cast<T>(number - 1), unused));
    const T t = number < 2 ? position - base : 1 - (position - base);
    const T rest = 1 - t;
    if (number >= 2) slope = -slope;
    if (number == 0 || number == 3) {
      return {index, T{-0.75} * t * rest * rest, (t * T{2.25} - T{0.75}) * rest * slope};
    }
    return {index, (t * T{1.25} - T{2.25}) * t * t + 1, (t * T{3.75} - T{4.5}) * t * slope};
  }

  Filter filter_ = Filter::kNearest;
  Padding padding_ = Padding::kZeros;
  int64_t size_ = 1;
  T last_ = 0;
  T span_ = 0;   // the distance between the coordinates -1 and 1
  T start_ = 0;  // the position of -1
};

}  // namespace foothill::cuda
