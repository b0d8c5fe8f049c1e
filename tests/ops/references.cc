#include "references.h"

#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <vector>

namespace foothill::test {
namespace {

Expected WithinUlps(double value, aclDataType dtype, double in_float, double in_16_bits) {
  return {value, (dtype == ACL_FLOAT ? in_float : in_16_bits) * Ulp(dtype, value)};
}

std::array<uint32_t, 4> Philox(std::array<uint32_t, 4> words, uint64_t key) {
  auto key0 = static_cast<uint32_t>(key);
  auto key1 = static_cast<uint32_t>(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{words[0]} * 0xD2511F53;
    const uint64_t second = uint64_t{words[2]} * 0xCD9E8D57;
    words = {static_cast<uint32_t>(second >> 32) ^ words[1] ^ key0, static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ words[3] ^ key1, static_cast<uint32_t>(first)};
    key0 += 0x9E3779B9;
    key1 += 0xBB67AE85;
  }
  return words;
}

// Compensated, because a million roundings of even a long double would use up a DOUBLE bound.
class Sum {
 public:
  void Add(Real term) {
    const Real total = total_ + term;
    const Real added = total - total_;
    lost_ += (total_ - (total - added)) + (term - added);
    total_ = total;
  }
  Real Total() const { return std::isfinite(total_) ? total_ + lost_ : total_; }

 private:
  Real total_ = 0;
  Real lost_ = 0;
};

// The exponential of a long double is slow, and only a DOUBLE result needs it.
Real Exp(const Slice& slice, Real x) {
  return slice.dtype == ACL_DOUBLE ? std::exp(x) : std::exp(static_cast<double>(x));
}

Real Unit(const Slice& slice) { return slice.dtype == ACL_DOUBLE ? DBL_EPSILON : FLT_EPSILON; }
Real SmallestNormal(const Slice& slice) { return slice.dtype == ACL_DOUBLE ? DBL_MIN : FLT_MIN; }

// An error of `units` units and `normals` smallest normals, and then the rounding to an output that
// is narrower than the type of the computation.
Expected WithinUnits(const Slice& slice, Real value, Real units, Real normals = 1) {
  const bool narrowed = slice.dtype != (slice.any_double ? ACL_DOUBLE : ACL_FLOAT);
  const double rounding = narrowed ? Ulp(slice.dtype, static_cast<double>(value)) / 2 : 0;
  const Real error = units * Unit(slice) + normals * SmallestNormal(slice);
  return {value, static_cast<double>(error) + rounding};
}

// Leaves exp(x - max) in `terms`. The sum is NaN for a slice with NaN, with +Inf or of only -Inf.
struct Exponentials {
  Exponentials(const Slice& slice, std::span<Expected> terms) {
    const std::vector<Real>& x = slice.inputs[0];
    max = *std::max_element(x.begin(), x.end());
    Sum all;
    for (size_t i = 0; i < x.size(); ++i) all.Add(terms[i].value = Exp(slice, x[i] - max));
    sum = all.Total();
  }

  Real max;
  Real sum;
};

// The positions of the numbers in a slice, and of its NaNs.
struct Positions {
  explicit Positions(const std::vector<Real>& x) {
    numbers.reserve(x.size());
    for (size_t i = 0; i < x.size(); ++i) (std::isnan(x[i]) ? nans : numbers).push_back(i);
  }

  // The position of the element with `rank`: ascending, ties by position, NaN last.
  size_t OfRank(const std::vector<Real>& x, size_t rank) {
    if (rank >= numbers.size()) return nans[rank - numbers.size()];
    const auto nth = numbers.begin() + static_cast<int64_t>(rank);
    std::nth_element(numbers.begin(), nth, numbers.end(), [values = x.data()](size_t a, size_t b) {
      return values[a] < values[b] || (values[a] == values[b] && a < b);
    });
    return *nth;
  }

  std::vector<size_t> numbers;
  std::vector<size_t> nans;
};

void Select(const Slice& slice, std::span<Expected> results,
            size_t (*rank)(size_t numbers, size_t nans, const Attributes&)) {
  const std::vector<Real>& x = slice.inputs[0];
  if (x.empty()) {
    results[0] = {kNan};
    return;
  }
  Positions positions(x);
  const size_t position =
      positions.OfRank(x, rank(positions.numbers.size(), positions.nans.size(), slice.attributes));
  results[0] = {x[position]};
  if (results.size() > 1) results[1] = {static_cast<Real>(position)};
}

}  // namespace

Reference Elementwise(Expected (*reference)(const Point&)) {
  return [reference](const Slice& slice, std::span<Expected> results) {
    for (int64_t i = 0; i < std::ssize(results); ++i) {
      results[i] = reference(
          {slice.attributes, slice.dtype, i, slice.inputs.front()[i], slice.inputs.back()[i]});
    }
  };
}

Expected Logit(const Point& point) {
  const auto low = static_cast<float>(point.attributes.eps);
  const float high = 1 - low;
  auto z = static_cast<double>(point.a);
  if (low >= 0 && !std::isnan(z)) z = z < low || low == 1 ? low : std::min<double>(z, high);
  // Near 0.5 the quotient is so close to 1 that even its rounding to double would show.
  const bool central = z > 0.25 && z < 0.75;
  const double y = central ? std::log1p((2 * z - 1) / (1 - z)) : std::log(z / (1 - z));
  return WithinUlps(y, point.dtype, 2, 0.51);
}

Expected LogitGrad(const Point& point) {
  const auto low = static_cast<float>(point.attributes.eps);
  const double x = point.a == 0 ? 0 : static_cast<double>(point.a);
  if (low < 0 && (x < 0 || x > 1)) return {kNan};
  if (low >= 0 && (x < low || x > 1 - low)) return {0, DBL_MIN};
  return WithinUlps(static_cast<double>(point.b) / (x * (1 - x)), point.dtype, 3, 0.51);
}

Expected Truth(bool value) { return {value ? 1.0L : 0.0L}; }

uint32_t ExponentialWord(int64_t seed, int64_t offset, int64_t index) {
  constexpr int64_t kThreads = 159744;
  const uint64_t draw = index / kThreads + static_cast<uint64_t>(offset) % 4;
  const uint64_t block = static_cast<uint64_t>(offset) / 4 + draw / 4;
  return Philox({static_cast<uint32_t>(block), static_cast<uint32_t>(block >> 32),
                 static_cast<uint32_t>(index % kThreads), 0},
                seed)[draw % 4];
}

Expected Exponential(const Point& point) {
  const Attributes& a = point.attributes;
  if (point.index >= a.count) return {point.a};
  const uint32_t word = ExponentialWord(a.seed, a.offset, point.index);
  const float u = static_cast<float>(word) * 0x1p-32F + 0x1p-33F;
  const float log = u >= 1 - 0x1p-24F ? -0x1p-24F : static_cast<float>(std::log(double{u}));
  // The precision of a float, with a wider range.
  int exponent = 0;
  const auto fraction = static_cast<float>(std::frexp(a.lambda, &exponent));
  const auto y = static_cast<float>(std::ldexp(double{-1.0F / fraction * log}, -exponent));
  const Element element = Encode(point.dtype, y);
  const auto rounded = static_cast<double>(Decode(point.dtype, &element));
  return WithinUlps(std::isinf(rounded) ? y : rounded, point.dtype, 3, 1);
}

void Softmax(const Slice& slice, std::span<Expected> results) {
  const Exponentials all(slice, results);
  const bool half = SizeOf(slice.dtype) == 2;
  for (size_t i = 0; i < results.size(); ++i) {
    const Real distance = all.max - slice.inputs[0][i];
    const Real y = results[i].value / all.sum;
    const Real error =
        half ? Ulp(slice.dtype, static_cast<double>(y)) : (16 + distance) * Unit(slice) * y;
    const Real flushed = y - error < SmallestNormal(slice) ? SmallestNormal(slice) : 0;
    results[i] = {y, std::isinf(distance) ? 0 : static_cast<double>(error + flushed)};
  }
}

void LogSoftmax(const Slice& slice, std::span<Expected> results) {
  const Exponentials all(slice, results);
  const std::vector<Real>& x = slice.inputs[0];
  const size_t peak = std::ranges::find(x, all.max) - x.begin();
  Sum rest;
  for (size_t i = 0; i < x.size(); ++i) rest.Add(i == peak ? 0 : results[i].value);
  const Real log_sum = std::isnan(all.sum) ? all.sum : std::log1p(rest.Total());
  for (size_t i = 0; i < x.size(); ++i) {
    const Real y = (x[i] - all.max) - log_sum;
    const Real size = std::fabs(y);
    const Real near_zero = size > 0 && size < 1 ? size * (32 - std::log(size))
                           : size == 0          ? 0
                                                : kInf;
    results[i] = WithinUnits(slice, y, std::min(16 + 2 * size, near_zero),
                             size < SmallestNormal(slice) ? 1 : 0);
  }
}

void SoftmaxBackward(const Slice& slice, std::span<Expected> results) {
  const std::vector<Real>& g = slice.inputs[0];
  const std::vector<Real>& y = slice.inputs[1];
  Sum sum;
  Real magnitude = 0;
  for (size_t i = 0; i < g.size(); ++i) {
    sum.Add(g[i] * y[i]);
    magnitude += std::fabs(g[i] * y[i]);
  }
  for (size_t i = 0; i < g.size(); ++i) {
    results[i] = WithinUnits(slice, y[i] * (g[i] - sum.Total()),
                             4 * std::fabs(y[i]) * (std::fabs(g[i]) + magnitude),
                             std::fmax(1, std::fabs(y[i])));
  }
}

void LogSoftmaxBackward(const Slice& slice, std::span<Expected> results) {
  const std::vector<Real>& g = slice.inputs[0];
  Sum sum;
  Real magnitude = 0;
  for (const Real term : g) {
    sum.Add(term);
    magnitude += std::fabs(term);
  }
  for (size_t i = 0; i < g.size(); ++i) {
    const Real p = Exp(slice, slice.inputs[1][i]);
    results[i] = WithinUnits(slice, g[i] - p * sum.Total(), std::fabs(g[i]) + 8 * p * magnitude);
  }
}

void Median(const Slice& slice, std::span<Expected> results) {
  Select(slice, results, [](size_t numbers, size_t nans, const Attributes&) {
    return nans > 0 ? numbers : (numbers - 1) / 2;
  });
}

void NanMedian(const Slice& slice, std::span<Expected> results) {
  Select(slice, results, [](size_t numbers, size_t, const Attributes&) {
    return numbers == 0 ? 0 : (numbers - 1) / 2;
  });
}

void Kthvalue(const Slice& slice, std::span<Expected> results) {
  Select(slice, results,
         [](size_t, size_t, const Attributes& a) { return static_cast<size_t>(a.k - 1); });
}

}  // namespace foothill::test
