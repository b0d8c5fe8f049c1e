// Two footprints share a byte if some multiples of their strides, each below its count, add up to
// the distance between them, give or take the runs. The search fixes the largest stride first, and
// leaves a branch as soon as the smaller ones cannot reach the rest or all step over it. Views with
// the same strides, which is how programs interleave, take a few steps.
#include "base/footprint.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace foothill {
namespace {

constexpr int64_t kMostSteps = int64_t{1} << 24;
constexpr uint64_t kLongestSpan = uint64_t{1} << 61;  // so that no sum overflows

class Search {
 public:
  // Adds 0 to `most` times the stride.
  void Add(int64_t stride, int64_t most) {
    Term* place = std::find_if(terms_.begin(), terms_.begin() + count_,
                               [&](const Term& term) { return term.stride >= stride; });
    if (place == terms_.begin() + count_ || place->stride != stride) {
      std::copy_backward(place, terms_.begin() + count_, terms_.begin() + count_ + 1);
      *place = {stride};
      ++count_;
    }
    place->most += most;
  }

  // Whether a sum lies in [low, high], or nothing if that takes too many steps to find out.
  std::optional<bool> Reaches(int64_t low, int64_t high) {
    int64_t reach = 0;
    int64_t divisor = 0;
    for (int i = 0; i < count_; ++i) {
      terms_[i].reach_below = reach;
      reach += terms_[i].stride * terms_[i].most;
      terms_[i].divisor = divisor = std::gcd(divisor, terms_[i].stride);
    }
    if (Reaches(count_, low, high)) return true;
    return steps_ > kMostSteps ? std::nullopt : std::optional(false);
  }

 private:
  struct Term {
    int64_t stride = 0;
    int64_t most = 0;
    int64_t reach_below = 0;  // the largest sum of the smaller strides
    int64_t divisor = 0;      // of this stride and the smaller ones
  };

  bool Reaches(int count, int64_t low, int64_t high) {
    if (high < 0) return false;
    if (low <= 0) return true;
    if (count == 0) return false;
    const Term& term = terms_[count - 1];
    if (high / term.divisor * term.divisor < low) return false;
    const int64_t lacking = std::max<int64_t>(low - term.reach_below, 0);
    const int64_t last = std::min(term.most, high / term.stride);
    for (int64_t times = (lacking + term.stride - 1) / term.stride; times <= last; ++times) {
      if (++steps_ > kMostSteps) return false;
      if (Reaches(count - 1, low - times * term.stride, high - times * term.stride)) return true;
    }
    return false;
  }

  std::array<Term, 2 * kMaxRank> terms_;  // in ascending order of stride
  int count_ = 0;
  int64_t steps_ = 0;
};

}  // namespace

Footprint Footprint::OfRows(uintptr_t begin, uint64_t bytes, uint64_t rows, uint64_t pitch) {
  Footprint footprint(begin, bytes);
  footprint.Repeat({pitch, rows});
  return footprint;
}

Footprint Footprint::OfView(uintptr_t base, const View& view) {
  const uint64_t size = SizeOf(view.dtype);
  // Most views are dense, with their axes in row-major order.
  int64_t count = 1;
  int axis = view.shape.rank - 1;
  for (; axis >= 0 && (view.shape[axis] == 1 || view.strides[axis] == count); --axis) {
    count *= view.shape[axis];
  }
  if (axis < 0) return {base + view.offset * size, count * size};

  std::array<Axis, kMaxRank> axes;
  for (int i = 0; i < view.shape.rank; ++i) {
    axes[i] = {std::abs(view.strides[i]) * size, static_cast<uint64_t>(view.shape[i])};
    std::rotate(std::upper_bound(axes.begin(), axes.begin() + i, axes[i]), &axes[i], &axes[i] + 1);
  }
  Footprint footprint(base + view.Bytes().begin, size);
  for (int i = 0; i < view.shape.rank; ++i) footprint.Repeat(axes[i]);
  return footprint;
}

std::optional<bool> Footprint::FindOverlap(const Footprint& other) const {
  if (end() <= other.begin() || other.end() <= begin()) return false;
  if (std::max(span_, other.span_) > kLongestSpan) return {};
  // One is walked upwards from its first byte and the other downwards from its last, until they
  // meet.
  Search search;
  for (const Footprint* side : {this, &other}) {
    for (int i = 0; i < side->rank_; ++i) {
      search.Add(static_cast<int64_t>(side->axes_[i].stride),
                 static_cast<int64_t>(side->axes_[i].count - 1));
    }
  }
  const auto distance = static_cast<int64_t>(other.end() - 1 - begin());
  return search.Reaches(distance - static_cast<int64_t>(run_ - 1 + other.run_ - 1), distance);
}

uint64_t Footprint::WidthModulo(uint64_t period) const {
  uint64_t width = run_;
  for (int i = 0; i < rank_; ++i) width += (axes_[i].count - 1) * (axes_[i].stride % period);
  return width;
}

uint64_t Footprint::Period() const {
  uint64_t best = 0;
  uint64_t most_side_by_side = 3;
  for (int i = 0; i < rank_; ++i) {
    const uint64_t side_by_side = axes_[i].stride / WidthModulo(axes_[i].stride);
    if (side_by_side <= most_side_by_side) continue;
    most_side_by_side = side_by_side;
    best = axes_[i].stride;
  }
  return best;
}

Footprint Footprint::Slices(uint64_t first, uint64_t count) const {
  const Axis outermost = axes_[rank_ - 1];
  Footprint part(begin_ + first * outermost.stride, run_);
  for (int i = 0; i < rank_ - 1; ++i) part.Repeat(axes_[i]);
  part.Repeat({outermost.stride, count});
  return part;
}

void Footprint::Repeat(Axis axis) {
  const uint64_t reach = (axis.count - 1) * axis.stride;
  if (reach == 0) return;
  span_ += reach;
  if (rank_ == 0 && axis.stride <= run_) {
    run_ += reach;
  } else if (rank_ > 0 && axis.stride == axes_[rank_ - 1].stride * axes_[rank_ - 1].count) {
    axes_[rank_ - 1].count *= axis.count;
  } else {
    axes_[rank_++] = axis;
  }
}

}  // namespace foothill
