#include <algorithm>
#include <cmath>
#include <numeric>

#include "aclnnop/aclnn_kthvalue.h"
#include "aclnnop/aclnn_median.h"
#include "harness/call.h"

namespace foothill::test {
namespace {

// Those of aclnnNanMedian.
const DTypes kWithoutDouble = {ACL_FLOAT, ACL_FLOAT16, ACL_BF16,  ACL_UINT8,
                               ACL_INT8,  ACL_INT16,   ACL_INT32, ACL_INT64};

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

// Which rank is selected from a slice with so many numbers and NaNs.
using RankRule = std::function<size_t(size_t numbers, size_t nans)>;

size_t MedianRank(size_t numbers, size_t nans) { return nans > 0 ? numbers : (numbers - 1) / 2; }
size_t NanMedianRank(size_t numbers, size_t /*nans*/) {
  return numbers == 0 ? 0 : (numbers - 1) / 2;
}

void ExpectSelected(const Argument& x, const RankRule& rule, Argument& values, Argument* indices) {
  std::vector<Real> slice(values.count() == 0 ? 0 : x.SliceLength());
  for (int64_t number = 0, next = 0, count = values.count(); number < count; ++number) {
    for (Real& value : slice) value = x[next++];
    Positions positions(slice);
    const size_t position =
        positions.OfRank(slice, rule(positions.numbers.size(), positions.nans.size()));
    values.Expect(number, slice[position]);
    if (indices != nullptr) indices->Expect(number, position);
  }
}

Argument& Sample(Call& c, const Shape& shape, const DTypes& dtypes = kNumbers) {
  c.Exhaustive();
  // Only ties leave the threads of a large call any freedom.
  if (c.large()) return c.In("self", ACL_FLOAT, shape, OneOf({-1, -0.0, 0, 0, -0.0, 1}));
  const Distribution random = Ordered("random", [](Draw& draw) { return draw.rng.Unit(); });
  return c.In("self", c.DType(dtypes), shape, random).WithSpecials().RefusesAllBut(dtypes);
}

void SelectFromAll(Call& c, const RankRule& rule, const DTypes& dtypes) {
  Argument& x = Sample(c, c.large() ? Shape{700001} : c.AnyShape(), dtypes);
  Assume(x.count() > 0 || !IsInteger(x.dtype));
  x.axes.resize(x.rank());
  std::iota(x.axes.begin(), x.axes.end(), 0);
  Argument& out = c.Out("out", x.dtype, c.Pick<Shape>({{}, {1}})).RefusesAllBut({x.dtype});
  out.RefusesShapes({{0}, {2}, {1, 1}, {3, 4, 5}});
  c.AllowWorkspace(x.count() * SizeOf(x.dtype) / 8 + (1 << 20));
  for (const aclDataType dtype : kIntegers) {
    c.Refuses("self", [&, dtype] {
      x.dtype = out.dtype = dtype;
      x.Reshape({3, 0});
    });
  }
  if (!c.Run()) return;
  x.count() == 0 ? out.Expect(0, kNan) : ExpectSelected(x, rule, out, nullptr);
}

OP_TEST(aclnnMedian) { SelectFromAll(c, MedianRank, kNumbers); }
OP_TEST(aclnnNanMedian) { SelectFromAll(c, NanMedianRank, kWithoutDouble); }

// Work may be split between slices, between columns, or within one slice.
const std::pair<Shape, int64_t> kLargeSamples[] = {
    {{251, 1021}, 1}, {{2503, 101}, 0}, {{620003}, 0}, {{110017, 3}, 0}};

Argument& SampleAlongAnAxis(Call& c) {
  c.Rounds(40, std::size(kLargeSamples));
  Argument& x = Sample(c, c.large() ? kLargeSamples[c.round()].first : c.AnyShape());
  x.Along({c.large() ? kLargeSamples[c.round()].second : c.Axis(x.rank())});
  Assume(x.SliceLength() > 0);
  return x;
}

void SelectAlongAxis(Call& c, Argument& x, const RankRule& rule) {
  c.Dim("dim", x.rank(), x.axes[0]);
  const Shape shape = ReducedShape(x.shape, x.axes, c.Flag("keepDim"));
  Argument& values = c.Out("valuesOut", x.dtype, shape).RefusesAllBut({x.dtype}).ExactShape();
  Argument& indices = c.Out("indicesOut", ACL_INT64, shape).RefusesAllBut({ACL_INT64}).ExactShape();
  c.AllowWorkspace(INT64_MAX);
  if (c.Run()) ExpectSelected(x, rule, values, &indices);
}

OP_TEST(aclnnMedianDim) { SelectAlongAxis(c, SampleAlongAnAxis(c), MedianRank); }
OP_TEST(aclnnNanMedianDim) { SelectAlongAxis(c, SampleAlongAnAxis(c), NanMedianRank); }

OP_TEST(aclnnKthvalue) {
  Argument& x = SampleAlongAnAxis(c);
  const int64_t length = x.SliceLength();
  Argument& k = c.Value("k", c.Chance(0.2) ? c.Pick({int64_t{1}, length}) : c.Between(1, length));
  k.Refuses({0, -0x1p63, 0x1p32 + 1, length + 1.0L});
  SelectAlongAxis(c, x, [&](size_t, size_t) { return static_cast<size_t>(k.value) - 1; });
}

}  // namespace
}  // namespace foothill::test
