#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "base/host_device.h"
#include "plan/steps/resample.h"

namespace foothill {

// The element of the original axis that a nearest filter gives element i of the resized one.
FOOTHILL_MATH int64_t NearestSource(const Resizing& resizing, int64_t original, int64_t resized,
                                    int64_t i) {
  if (resizing.filter == Resizing::Filter::kRatio) {
    if (original == resized) return i;
    const __int128_t product = __int128_t{i} * original;
    return product >> 63 == 0 ? i * original / resized : static_cast<int64_t>(product / resized);
  }
  const double shift = resizing.filter == Resizing::Filter::kNearestExact ? 0.5 : 0;
  const auto position = static_cast<float>((static_cast<double>(i) + shift) * resizing.step);
  return std::min(static_cast<int64_t>(std::min(position, 0x1p62F)), original - 1);
}

// The rows of the matrix that resizes an axis. Positions are rounded to T where PyTorch rounds
// them, and weights are computed in double.
template <class T>
class ResizingMatrix {
 public:
  // The columns [first, end) of a row that have weights. Neither end falls from row to row.
  struct Band {
    int64_t first;
    int64_t end;
    // The element that is interpolated from, and how far the position lies beyond it.
    int64_t base = 0;
    double fraction = 0;
  };

  ResizingMatrix(const Resizing& resizing, int64_t original, int64_t resized)
      : resizing_(resizing),
        original_(original),
        resized_(resized),
        cubic_(resizing.filter == Filter::kCubic || resizing.filter == Filter::kAntialiasedCubic),
        antialiased_(resizing.filter >= Filter::kAntialiasedLinear),
        width_(antialiased_ ? std::max(resizing.step, 1.0) : 1),
        radius_((cubic_ ? 2 : 1) * width_) {}

  FOOTHILL_MATH int64_t LongestBand() const {
    if (resizing_.IsNearest()) return 1;
    return Within(2 * std::ceil(radius_) + (antialiased_ ? 1 : 0), original_);
  }

  FOOTHILL_MATH Band BandOf(int64_t row) const {
    if (resizing_.IsNearest()) {
      const int64_t source = NearestSource(resizing_, original_, resized_, row);
      return {source, source + 1};
    }
    const auto i = static_cast<double>(row);
    if (antialiased_) {
      const double centre = Rounded((i + 0.5) * resizing_.step);
      const int64_t first = Within(Rounded(centre - radius_) + 0.5, original_);
      const int64_t end = Within(Rounded(centre + radius_) + 0.5, original_);
      return {first, std::min(end, first + LongestBand()), 0, centre - 0.5};
    }
    const double position =
        Rounded(resizing_.aligns_corners ? i * resizing_.step : (i + 0.5) * resizing_.step - 0.5);
    const int64_t more = cubic_ ? 1 : 0;
    const int64_t base = position < 0 ? -more : Within(position, original_ - 1);
    return {std::max<int64_t>(base - more, 0), std::min(base + 2 + more, original_), base,
            std::clamp(position - static_cast<double>(base), 0.0, 1.0)};
  }

  // Calls take(column, weight) once for each column of the band.
  template <class Take>
  FOOTHILL_MATH void Weigh(const Band& band, const Take& take) const {
    if (antialiased_) return WeighAntialiased(band, take);
    if (band.end == band.first + 1) return take(band.first, 1);
    if (!cubic_) {
      take(band.first, 1 - band.fraction);
      return take(band.first + 1, band.fraction);
    }
    double weight = 0;
    for (int64_t k = -1; k <= 2; ++k) {
      weight += Keys(std::abs(static_cast<double>(k) - band.fraction), -0.75);
      const int64_t column = band.base + k;
      if (k < 2 && (column < 0 || column >= original_ - 1)) continue;  // the next is the same
      take(std::min(column, original_ - 1), weight);
      weight = 0;
    }
  }

 private:
  using Filter = Resizing::Filter;

  FOOTHILL_MATH static double Rounded(double x) { return static_cast<T>(x); }
  // x rounded down, and clamped to [0, most].
  FOOTHILL_MATH static int64_t Within(double x, int64_t most) {
    return x < 0x1p62 ? std::min(static_cast<int64_t>(x > 0 ? x : 0), most) : most;
  }
  FOOTHILL_MATH static double Keys(double x, double a) {
    if (x < 1) return ((a + 2) * x - (a + 3)) * x * x + 1;
    return x < 2 ? a * (x - 1) * (x - 2) * (x - 2) : 0;
  }

  template <class Take>
  FOOTHILL_MATH void WeighAntialiased(const Band& band, const Take& take) const {
    const auto weight_of = [&](int64_t column) {
      const double distance = std::abs(static_cast<double>(column) - band.fraction) / width_;
      return cubic_ ? Keys(distance, -0.5) : std::max(1 - distance, 0.0);
    };
    double total = 0;
    for (int64_t column = band.first; column < band.end; ++column) total += weight_of(column);
    if (total == 0) total = 1;
    for (int64_t column = band.first; column < band.end; ++column) {
      take(column, weight_of(column) / total);
    }
  }

  Resizing resizing_;
  int64_t original_;
  int64_t resized_;
  bool cubic_;
  bool antialiased_;
  double width_;
  double radius_;
};

}  // namespace foothill
