#include <cmath>
#include <vector>

#include "harness/fixture.h"
#include "harness/refusal.h"

namespace foothill::test {
namespace {

double Random(Draw& draw) { return draw.rng.Unit(); }
double Hill(Draw& draw) { return 1 - std::fabs(1 - 2 * draw.Progress()); }

// A sample at multiples of `step` sees only the extreme values.
Distribution DeceivesSamples(int64_t step) {
  return Ordered("high at multiples of " + std::to_string(step), [step](Draw& d) {
    return d.index % step == 0 ? 0.9 + 0.1 * d.rng.Unit() : 0.9 * d.rng.Unit();
  });
}

// Extreme values just where the CPU back end samples a slice of up to 2^23 elements, so that its
// first band misses. This repeats SampleCount and Scramble of steps/kth_value/selector.cc.
Distribution DeceivesTheCpu(bool high) {
  return Ordered(high ? "high where sampled" : "low where sampled", [high](Draw& d) {
    const double root = std::cbrt(static_cast<double>(d.length));
    const int64_t stratum = d.length / (static_cast<int64_t>(0.15 * root * root) + 1);
    const uint64_t mixed = static_cast<uint64_t>(d.index / stratum) * 0x9E3779B97F4A7C15;
    const uint64_t jitter = (((mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93) >> 32) * stratum >> 32;
    const bool sampled = static_cast<uint64_t>(d.index % stratum) == jitter;
    return sampled ? (high ? 0.9 : 0) + 0.1 * d.rng.Unit() : 0.1 + 0.8 * d.rng.Unit();
  });
}

// An integer tensor takes NaN as 0, and an infinity as the end of its range.
std::vector<Distribution> Patterns() {
  return {
      Ordered("random", Random),
      Ordered("rising", [](Draw& d) { return d.Progress(); }),
      Ordered("falling", [](Draw& d) { return 1 - d.Progress(); }),
      Ordered("rising, then falling", Hill),
      Values({7}),
      OneOf({-3, 5}),
      OneOf({-2, -1, 1, 2, 3, 100, 101}),
      OneOf({-1, -0.0, 0, -0.0, 0, 1}),
      Mix(Ordered("random", Random), OneOf({0, -0.0}), 0.01),
      Mix(Ordered("random", Random), Values({kNan, -kNan}), 0.1),
      Mix(Ordered("random", Random), Values({kNan, -kNan}), 0.99),
      Values({kNan}),
      Formula("one late NaN", [](Draw& d) { return d.index == d.length - 2 ? kNan : Random(d); }),
      OneOf({-kInf, kInf, kInf, 1}),
      Specials(),
      AnyBits(),
      {"equal but for the lowest bits",
       [](Draw& d) { return Element{Encode(d.dtype, -1e4).low ^ (d.rng.Bits() & 0x1FF)}; }},
      // The median is alone between two crowds, so that no sample is likely to hold it.
      Ordered("two crowds",
              [](Draw& d) {
                if (d.index == d.length - 1) return 0.5;
                return (d.index % 2 == 0 ? 0 : 0.99) + 0.01 * d.rng.Unit();
              }),
      DeceivesSamples(2),
      DeceivesTheCpu(true),
      DeceivesTheCpu(false),
  };
}

class Selection : public OperatorTest {
 protected:
  Case Of(const Distribution& data, const Shape& shape, int64_t dim, const DTypes& dtypes = {}) {
    Case c = Any(shape, dim, dtypes);
    c.tensor(0).data = data;
    return c;
  }

  const std::vector<Distribution> patterns_ = Patterns();
};
FOR_OPERATORS(Family, Selection, "aclnnNanMedian", "aclnnMedian", "aclnnNanMedianDim",
              "aclnnMedianDim", "aclnnKthvalue");

TEST_P(Selection, EveryShortLength) {
  for (int64_t length = 1; length <= 70; ++length) {
    for (const Distribution& pattern : patterns_) {
      const int64_t slices = traits_.takes_dim ? rng_.Pick({1, 3, 19}) : 1;
      Verify(rng_.Chance(0.5) ? Of(pattern, {slices, length}, 1)
                              : Of(pattern, {length, slices}, 0));
    }
  }
}

TEST_P(Selection, EveryPatternInEveryDType) {
  for (const Distribution& pattern : patterns_) {
    for (const aclDataType dtype : first_dtypes_) {
      Verify(Of(pattern, {2, 100 + rng_.Below(900)}, 1, {dtype}));
      Case c = Of(pattern, {1000 + rng_.Below(9000)}, 0, {dtype});
      if (rng_.Chance(0.3)) ArrangeAtRandom(c, rng_);
      Verify(c);
    }
  }
}

TEST_P(Selection, MediumLengths) {
  for (const Distribution& pattern : patterns_) {
    Verify(Of(pattern, {20000 + rng_.Below(60000)}, 0));
    Verify(Of(pattern, {3001, 5}, 0));
  }
}

// The operators share their kernels, so each takes a random part of the patterns.
TEST_P(Selection, LongLengths) {
  for (const Distribution& pattern : patterns_) {
    if (rng_.Chance(0.15)) Verify(Of(pattern, {620003}, 0));
  }
  Verify(Of(rng_.Pick(patterns_), {620003, 2}, 0));
}

TEST_P(Selection, ManySlices) {
  Verify(Of(patterns_[0], {70001, 3}, 1));
  Verify(Of(rng_.Pick(patterns_), {5, 50021}, 0));
}

TEST_P(Selection, SlicesInLanes) {
  for (const Distribution& pattern : patterns_) {
    Verify(Of(pattern, {70 + rng_.Below(300), 1 + rng_.Below(16), 1 + rng_.Below(2)}, 1));
  }
}

TEST_P(Selection, LongSlicesSideBySide) {
  Verify(Of(rng_.Pick(patterns_), {8200, 19}, 0));
  Verify(Of(rng_.Pick(patterns_), {131100, 4}, 0));
}

// The smallest shapes at which a GPU divides a line among part of a warp, a block or several
// blocks.
class Digits : public OperatorTest {};
FOR_OPERATORS(Grid, Digits, "aclnnNanMedian", "aclnnMedian", "aclnnNanMedianDim", "aclnnMedianDim",
              "aclnnKthvalue");

TEST_P(Digits, ShortLongAndSegmentedLines) {
  const Distribution ties = OneOf({-1, -0.0, 0, 0, -0.0, 1});
  const Distribution holes = Mix(AnyBits(), Values({kNan}), 0.2);
  for (const aclDataType dtype : first_dtypes_) {
    for (const Shape& shape : {Shape{2, 15}, {70, 40}, {1, 512}, {6, 513}, {2, 32771}}) {
      Case c = Any(shape, 1, {dtype});
      c.tensor(0).data = rng_.Pick({ties, holes, AnyBits()});
      if (rng_.Chance(0.4)) ArrangeAtRandom(c, rng_);
      Verify(c);
    }
  }
}

// On a large GPU these are few enough to be segmented, but too many for one turn of the scratch.
TEST(Grid, ManySegmentedLines) { Verify(CaseOf("aclnnMedianDim", {ACL_INT8}, {65, 32771}, {}, 1)); }

// A large GPU cuts this into more segments than a block has threads.
TEST(Grid, ManySegmentsOfALine) {
  Verify(CaseOf("aclnnNanMedian", {ACL_FLOAT}, {300007}, {OneOf({-1, -0.0, 0, 0, -0.0, 1})}));
}

constexpr char kNanMedian[] = "aclnnNanMedian";

void MedianIs(aclDataType dtype, int64_t length, const Distribution& data, Real median) {
  VerifyGives(CaseOf(kNanMedian, {dtype}, {length}, {data}), {median});
}

TEST(NanMedian, EveryPatternInALargeTensor) {
  Rng rng(1);
  for (const Distribution& pattern : Patterns()) {
    const aclDataType dtype = rng.Pick({ACL_FLOAT, ACL_FLOAT, ACL_INT32, ACL_INT64, ACL_BF16});
    Verify(CaseOf(kNanMedian, {dtype}, {655360}, {pattern}));
  }
}

TEST(NanMedian, MillionsOfElements) {
  const Distribution random = Ordered("random", Random);
  Verify(CaseOf(kNanMedian, {ACL_FLOAT}, {3000017}, {Mix(random, Values({kNan}), 0.1)}));
  Case padded = CaseOf(kNanMedian, {ACL_INT64}, {1500, 1001}, {random});
  padded.tensor(0).strides = {1003, 1};
  Verify(padded);
}

TEST(NanMedian, OrdersThatSlowAQuickselect) {
  constexpr int64_t kLength = 1 << 20;
  constexpr int64_t kHalf = kLength / 2;
  const auto pattern = [](const char* name, int64_t (*value)(int64_t)) {
    return Formula(name, [value](Draw& d) { return static_cast<double>(value(d.index)); });
  };
  MedianIs(ACL_FLOAT, kLength, Values({7}), 7);
  MedianIs(ACL_FLOAT, kLength, pattern("rising", [](int64_t i) { return i; }), kHalf - 1);
  MedianIs(ACL_FLOAT, kLength, pattern("falling", [](int64_t i) { return -i; }), -kHalf);
  MedianIs(ACL_FLOAT, kLength,
           pattern("hill", [](int64_t i) { return i < kHalf ? i : kLength - 1 - i; }), 262143);
}

TEST(NanMedian, ComparesIntegersAsIntegers) {
  constexpr uint64_t kBig = uint64_t{1} << 53;
  MedianIs(ACL_INT64, 3, BitPatterns({kBig, kBig + 1, kBig + 2}), kBig + 1);
  MedianIs(ACL_UINT8, 3, Values({1, 200, 255}), 200);
}

TEST(NanMedian, TakesTheLowerMiddle) {
  MedianIs(ACL_FLOAT, 4, Values({1, 2, 3, 4}), 2);
  MedianIs(ACL_INT8, 2, Values({-85, -56}), -85);
  MedianIs(ACL_INT64, 2, Values({-kInf, kInf}), INT64_MIN);
}

TEST(NanMedian, SkipsEveryNanButNoInfinity) {
  MedianIs(ACL_FLOAT, 3, Values({kNan}), kNan);
  MedianIs(ACL_FLOAT, 3, Values({kInf, kNan, kNan}), kInf);
  MedianIs(ACL_FLOAT, 2, Values({-kInf, kInf}), -kInf);
  MedianIs(ACL_FLOAT, 6,
           BitPatterns({0xFFC00000, 0x7F800001, 0xFFFFFFFF, 0x3F800000, 0x40000000, 0x40400000}),
           2);
}

TEST(NanMedian, ZerosAreOrderedByPosition) {
  MedianIs(ACL_FLOAT, 3, Values({0, -0.0, 0}), -0.0);
  MedianIs(ACL_FLOAT, 3, Values({-0.0, 0, -0.0}), 0);
}

TEST(NanMedian, Diagonal) {
  Case c = CaseOf(kNanMedian, {ACL_FLOAT}, {3}, {Values({1, 2, 3})});
  c.tensor(0).strides = {4};
  VerifyGives(c, {2});
}

TEST(NanMedian, Scalar) { VerifyGives(CaseOf(kNanMedian, {ACL_FLOAT}, {}, {Values({5})}), {5}); }

TEST(SelectionAlongAnAxis, AnEmptyAxisIsRefused) {
  for (const char* op : {"aclnnMedianDim", "aclnnNanMedianDim", "aclnnKthvalue"}) {
    for (const Shape& shape : {Shape{1}, {3, 1}, {0, 1}}) {
      const Refusals refusals(CaseOf(op, {ACL_FLOAT}, shape));
      refusals.Expect("self", [](Case& c) { c.tensor(0).shape.back() = 0; });
      refusals.Finish();
    }
  }
}

TEST(SelectionAlongAnAxis, IndicesFollowPosition) {
  const Distribution rows = Values({2, 2, 2, 2, 1, kNan, 0, kNan, kNan, kNan, kNan, kNan});
  const auto indices = [&rows](const char* op) {
    Case c = CaseOf(op, {ACL_FLOAT}, {3, 4}, {rows});
    if (op == std::string_view("aclnnKthvalue")) c["k"].value = 4;
    const Array found = Verify(c)[1];
    return std::vector<Real>{found[0], found[1], found[2]};
  };
  EXPECT_EQ(indices("aclnnMedianDim"), (std::vector<Real>{1, 1, 0}));
  EXPECT_EQ(indices("aclnnNanMedianDim"), (std::vector<Real>{1, 2, 0}));
  EXPECT_EQ(indices("aclnnKthvalue"), (std::vector<Real>{3, 3, 3}));
}

}  // namespace
}  // namespace foothill::test
