// A lane is a point. Each axis gives a point one, two or four taps, and the tables hold all their
// combinations. They serve every channel, so sampling itself is only gathers and products.

#include "cpu/steps/grid_sample/kernels.h"

#include "cpu/simd/access.h"

namespace foothill::cpu::FOOTHILL_ISA {
namespace {

// The taps along one axis.
template <class T>
class GridAxis {
 public:
  using V = Pack<T, 1>;
  using Index = hwy::MakeSigned<T>;
  using Indices = hn::Vec<Tag<Index>>;
  using Filter = GridSample::Filter;
  using Padding = GridSample::Padding;

  GridAxis(const GridSample& kind, int64_t size, int64_t stride, bool gives_slopes)
      : kind_(kind),
        size_(static_cast<Index>(size)),
        stride_(static_cast<Index>(stride)),
        last_(static_cast<T>(size - 1)),
        span_(kind.aligns_corners ? last_ : static_cast<T>(size)),
        start_(kind.aligns_corners ? 0 : -0.5),
        gives_slopes_(gives_slopes) {}

  // Writes the offset and the weight of each tap, and returns how many there are.
  HWY_INLINE int Locate(V coordinate, Indices* offsets, V* weights) const {
    // Every plane ends before this, and it fits in an index.
    constexpr T kFar = 0x1.8p30;
    V position = (coordinate + V(1)) * V(span_ / 2) + V(start_);
    position = Where(position == position, Min(Max(position, V(-kFar)), V(kFar)),
                     V(kind_.padding == Padding::kZeros ? -kFar : 0));
    V slope = span_ / 2;
    if (kind_.filter == Filter::kCubic) {
      const V base = Floor(position);
      WeighCubic(position - base, slope, weights);
      for (int k = 0; k < 4; ++k) offsets[k] = OffsetOf(Pad(base + V(k - 1), &slope));
      return 4;
    }
    position = Pad(position, &slope);
    if (kind_.filter == Filter::kNearest) {
      offsets[0] = OffsetOf(Round(position));
      weights[0] = V(gives_slopes_ ? 0 : 1);
      return 1;
    }
    const V base = Floor(position);
    offsets[0] = OffsetOf(base);
    offsets[1] = OffsetOf(base + V(1));
    weights[1] = gives_slopes_ ? slope : position - base;
    weights[0] = gives_slopes_ ? -slope : V(1) - weights[1];
    return 2;
  }

 private:
  // Moves a position into the plane, and multiplies `slope` by the derivative of that.
  HWY_INLINE V Pad(V position, V* slope) const {
    if (kind_.padding == Padding::kZeros) return position;
    if (kind_.padding == Padding::kReflection) {
      const V period = std::max<T>(2 * span_, 1);
      const V distance = Abs(position - V(start_));
      const V forwards = distance - Floor(distance / period) * period;
      const V backwards = period - forwards;
      *slope = Where((position < V(start_)) ^ (backwards < forwards), -*slope, *slope);
      position = Min(forwards, backwards) + V(start_);
    }
    *slope = Where((V(0) < position) & (position < V(last_)), *slope, V(0));
    return Min(Max(position, V(0)), V(last_));
  }

  HWY_INLINE Indices OffsetOf(V whole) const {
    const Tag<Index> d;
    const Indices index = hn::ConvertTo(d, whole.raw[0]);
    const auto inside = hn::And(hn::Gt(index, hn::Set(d, -1)), hn::Lt(index, hn::Set(d, size_)));
    return hn::IfThenElse(inside, hn::Mul(hn::IfThenElseZero(inside, index), hn::Set(d, stride_)),
                          hn::Set(d, -1));
  }

  // Keys's kernel with a = -0.75. The last two taps mirror the first two.
  HWY_INLINE void WeighCubic(V fraction, V slope, V* weights) const {
    for (int side = 0; side < 2; ++side) {
      const V t = side == 0 ? fraction : V(1) - fraction;
      const V rest = V(1) - t;
      V& outer = weights[3 * side];
      V& inner = weights[1 + side];
      if (gives_slopes_) {
        outer = (t * V(2.25) - V(0.75)) * rest * slope;
        inner = (t * V(3.75) - V(4.5)) * t * slope;
        slope = -slope;
      } else {
        outer = V(-0.75) * t * rest * rest;
        inner = (t * V(1.25) - V(2.25)) * t * t + V(1);
      }
    }
  }

  GridSample kind_;
  Index size_;
  Index stride_;
  T last_;
  T span_;   // the distance between the coordinates -1 and 1
  T start_;  // the position of -1
  bool gives_slopes_;
};

template <class T>
class GridTables {
 public:
  using V = Pack<T, 1>;
  using Index = hwy::MakeSigned<T>;
  static constexpr int64_t kStep = kLanes<T>;

  static void Locate(const GridTaps& taps, const std::array<Rows, 3>& coordinates, int slope_axis) {
    const Tag<Index> d;
    const GridTables tables(taps);
    int64_t stride = 1;
    int64_t combined = 1;  // the taps of the axes so far
    for (int number = 0; number < taps.axes; ++number) {
      const GridAxis<T> axis(taps.kind, taps.sizes[number], stride, number == slope_axis);
      const auto* const values = reinterpret_cast<const T*>(coordinates[number].data);
      int count = 0;
      for (int64_t point = 0; point < tables.points_; point += kStep) {
        hn::Vec<Tag<Index>> offsets[4];
        V weights[4];
        count = axis.Locate(tables.Load(values, point), offsets, weights);
        for (int64_t tap = 0; tap < combined; ++tap) {
          const int64_t from = tap * tables.pitch_ + point;
          const auto offset = number == 0 ? hn::Zero(d) : hn::LoadU(d, tables.offsets_ + from);
          const V weight = number == 0 ? V(1) : V::Load(tables.weights_ + from);
          for (int k = 0; k < count; ++k) {
            const int64_t to = from + k * combined * tables.pitch_;
            hn::StoreU(hn::IfNegativeThenElse(hn::Or(offset, offsets[k]), hn::SignBit(d),
                                              hn::Add(offset, offsets[k])),
                       d, tables.offsets_ + to);
            (weight * weights[k]).Store(tables.weights_ + to);
          }
        }
      }
      stride *= taps.sizes[number];
      combined *= count;
    }
  }

  static void Sample(const GridTaps& taps, const GridChannels& channels) {
    const GridTables tables(taps);
    Table elements;
    for (int64_t channel = 0; channel < channels.count; ++channel) {
      const T* const plane = RowOf(channels.planes, channel);
      tables.Fetch(plane, elements);
      tables.WeighTaps(elements, RowOf(channels.values, channel));
    }
  }

  // Points may share elements, so they go one at a time.
  static void Spread(const GridTaps& taps, const GridChannels& channels) {
    const GridTables tables(taps);
    for (int64_t channel = 0; channel < channels.count; ++channel) {
      T* const plane = RowOf(channels.planes, channel);
      const T* const values = RowOf(channels.values, channel);
      for (int64_t first = 0; first < tables.end_; first += tables.pitch_) {
#pragma GCC unroll 4
        for (int64_t point = 0; point < tables.points_; ++point) {
          const Index offset = tables.offsets_[first + point];
          if (offset >= 0) plane[offset] += tables.weights_[first + point] * values[point];
        }
      }
    }
  }

  static void Correlate(const GridTaps& taps, const GridChannels& channels, std::byte* sums) {
    const GridTables tables(taps);
    auto* const cells = reinterpret_cast<T*>(sums);
    Table elements;
    for (int64_t channel = 0; channel < channels.count; ++channel) {
      const T* const plane = RowOf(channels.planes, channel);
      tables.Fetch(plane, elements);
      for (int64_t point = 0; point < tables.points_; point += kStep) {
        const V value = tables.Load(RowOf(channels.values, channel), point);
        for (int64_t at = point; at < tables.end_; at += tables.pitch_) {
          MulAdd(V::Load(elements + at), value, V::Load(cells + at)).Store(cells + at);
        }
      }
    }
  }

  static void Weigh(const GridTaps& taps, const std::byte* sums, std::byte* totals) {
    GridTables(taps).WeighTaps(reinterpret_cast<const T*>(sums), reinterpret_cast<T*>(totals));
  }

 private:
  using Table = T[GridTaps::kTableSize];

  explicit GridTables(const GridTaps& taps)
      : offsets_(reinterpret_cast<Index*>(taps.offsets)),
        weights_(reinterpret_cast<T*>(taps.weights)),
        points_(taps.points),
        pitch_(taps.pitch()),
        end_(taps.taps * pitch_) {}

  static T* RowOf(const Rows& rows, int64_t row) {
    return reinterpret_cast<T*>(rows.data + row * rows.pitch);
  }

  HWY_INLINE V Load(const T* values, int64_t point) const {
    return LoadPack<1>(values + point, std::min(kStep, points_ - point), hn::Zero(Tag<T>()));
  }

  // Gives each tap its element, or 0. Single loads are faster than many processors' own gathers.
  HWY_NOINLINE void Fetch(const T* plane, T* elements) const {
    const Tag<Index> d;
    const hn::CappedTag<T, 1> one;
    const Index* const offsets = offsets_;
    const int64_t padded = (points_ + kStep - 1) / kStep * kStep;
    for (int64_t first = 0, end = end_; first < end; first += pitch_) {
#pragma GCC unroll 8
      for (int64_t at = first; at < first + padded; ++at) {
        hn::StoreU(hn::LoadU(one, plane + (offsets[at] & hwy::LimitsMax<Index>())), one,
                   elements + at);
      }
    }
    for (int64_t first = 0, end = end_; first < end; first += pitch_) {
      for (int64_t at = first; at < first + padded; at += kStep) {
        const auto outside =
            hn::BitCast(Tag<T>(), hn::BroadcastSignBit(hn::LoadU(d, offsets + at)));
        hn::StoreU(hn::AndNot(outside, hn::LoadU(Tag<T>(), elements + at)), Tag<T>(),
                   elements + at);
      }
    }
  }

  // Gives each point the sum of weight times term over its taps.
  HWY_INLINE void WeighTaps(const T* terms, T* totals) const {
    for (int64_t point = 0; point < points_; point += kStep) {
      V total = V::Load(weights_ + point) * V::Load(terms + point);
      for (int64_t at = point + pitch_; at < end_; at += pitch_) {
        total = MulAdd(V::Load(weights_ + at), V::Load(terms + at), total);
      }
      StorePack(total, totals + point, std::min(kStep, points_ - point), false);
    }
  }

  Index* offsets_;
  T* weights_;
  int64_t points_;
  int64_t pitch_;
  int64_t end_;  // of the tables
};

template <class T, class Tables = GridTables<T>>
constexpr GridSampling kGridSampling = {Tables::Locate, Tables::Sample, Tables::Spread,
                                        Tables::Correlate, Tables::Weigh};

}  // namespace

extern constinit const GridSampleKernels kGridSample = {kGridSampling<float>,
                                                        kGridSampling<double>};

}  // namespace foothill::cpu::FOOTHILL_ISA
