#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "harness/device_arguments.h"
#include "harness/fixture.h"

namespace foothill::test {
namespace {

// A shape with `columns` slices of `length`, and the dim that they run along.
struct Slices {
  Shape shape;
  int64_t dim;
};

Slices LastAxis(int64_t length, int64_t columns) { return {{columns, length}, 1}; }
Slices FirstAxis(int64_t length, int64_t columns) { return {{length, columns}, 0}; }
Slices MiddleAxis(int64_t length, int64_t columns) { return {{2, length, columns}, 1}; }

class AlongAxis : public OperatorTest {
 protected:
  Case On(const Slices& slices, const DTypes& dtypes = {}) {
    return Any(slices.shape, slices.dim, dtypes);
  }
};
FOR_OPERATORS(Family, AlongAxis, "aclnnSoftmax", "aclnnLogSoftmax", "aclnnSoftmaxBackward",
              "aclnnLogSoftmaxBackward");

TEST_P(AlongAxis, EveryShortLength) {
  for (int64_t length = 1; length <= 130; ++length) {
    for (const aclDataType dtype : first_dtypes_) {
      Verify(On(LastAxis(length, dtype == ACL_FLOAT ? 17 : 3), {dtype}));
    }
    for (const int64_t columns : {1, 2, 3, 17, rng_.Pick({64, 100})}) {
      Verify(On(rng_.Pick({LastAxis, FirstAxis, FirstAxis, MiddleAxis})(length, columns)));
    }
  }
}

TEST_P(AlongAxis, ManyColumns) {
  for (const int64_t length : {1, 2, 3, 4, 7, 8, 16, 33, 64}) {
    Verify(On(LastAxis(length, 1031)));
    Verify(On(rng_.Pick({FirstAxis, MiddleAxis})(length, rng_.Pick({1024, 1031}))));
  }
  Verify(On(FirstAxis(3, 70001)));
  Verify(On(FirstAxis(499, 1031)));
}

TEST_P(AlongAxis, MediumLengths) {
  for (const int64_t length : {499, 1024, 4097, 17011}) {
    for (const aclDataType dtype : first_dtypes_) Verify(On(LastAxis(length, 2), {dtype}));
    for (const int64_t columns : {2, 3, 17, 64, 100}) {
      if (length * columns < 300000) Verify(On(FirstAxis(length, columns)));
    }
    Verify(On(MiddleAxis(length, 3)));
  }
}

TEST_P(AlongAxis, LongLengths) {
  for (const aclDataType dtype : first_dtypes_) Verify(On(LastAxis(151936, 1), {dtype}));
  Verify(On(LastAxis(300007, 2)));
  Verify(On(FirstAxis(300007, 2)));
  Verify(On(MiddleAxis(70001, 3)));
  Verify(On(LastAxis((1 << 20) + 3, 1), {ACL_FLOAT}));
  for (const Layout layout : {Layout::kStride2, Layout::kReversed}) {
    Case c = On(LastAxis(151936, 1));
    ArrangeAll(c, layout, rng_);
    Verify(c);
  }
  Case in_place = On(LastAxis(300007, 1), {rng_.Pick({ACL_FLOAT, ACL_BF16})});
  in_place.last_tensor().buffer = in_place.Tensors().end()[-2]->buffer;
  Verify(in_place);
}

// Equal terms round the same way each time, so the error of a plain sum grows with the length.
TEST_P(AlongAxis, SumsDoNotDrift) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    for (const Slices& slices :
         {LastAxis(1000, 2), FirstAxis(1000, 17), LastAxis(100003, 1), FirstAxis(30011, 3)}) {
      Case c = On(slices, {dtype});
      c.tensor(0).data = Formula("one large, then equal", [](Draw& draw) {
        return draw.index == 0 ? 9.0 : 0.1 * static_cast<double>(1 + draw.slice);
      });
      c.tensor(1).data = Values({-0.3});
      Verify(c);
    }
  }
}

TEST_P(AlongAxis, ColumnsOfAnOutputAbove32MiB) {
  VerifyRepeated(On({{1, 64, 1040}, 1}, {ACL_FLOAT}), 130);
}

TEST_P(AlongAxis, ExtremeLinesThatAreSummedInParts) {
  const auto verify = [&](const Slices& slices, aclDataType dtype) {
    Case c = Any(slices.shape, slices.dim, {dtype});
    MakeExtreme(c, rng_);
    if (rng_.Chance(0.3)) c.last_tensor().buffer = 0;
    Verify(c);
  };
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    for (int round = 0; round < 6; ++round) verify(FirstAxis(1100, 17), dtype);
    for (int round = 0; round < 2; ++round) verify(FirstAxis(4200, 17), dtype);
    verify(LastAxis(270001, 1), dtype);
  }
}

// The smallest shapes at which a GPU divides a slice among part of a warp, a block or several
// blocks.
class Teams : public OperatorTest {};
FOR_OPERATORS(Grid, Teams, "aclnnSoftmax", "aclnnLogSoftmax", "aclnnSoftmaxBackward",
              "aclnnLogSoftmaxBackward");

TEST_P(Teams, Rows) {
  for (const aclDataType dtype : first_dtypes_) {
    for (const Shape& shape : {Shape{700, 8}, {9, 136}, {3, 2056}, {1, 16384}, {1, 32776}}) {
      Case c = Any(shape, 1, {dtype});
      Verify(c);
      if (shape[1] > 2056) continue;
      ArrangeAll(c, Layout::kMisaligned, rng_);
      Verify(c);
    }
  }
  Verify(Any({2, 4099}, 1));
  Verify(Any({1, 32771}, 1));
}

TEST_P(Teams, Columns) {
  for (const Shape& shape : {Shape{5, 700}, {100, 35}, {500, 35}, {1000, 19}, {2050, 19}}) {
    Verify(Any(shape, 0, {ACL_FLOAT}));
    Verify(Any(shape, 0));
  }
  Verify(Any({520, 260}, 0, {ACL_DOUBLE}));
}

// A large GPU cuts these into more segments than a column has threads.
TEST(Grid, ManySegmentsOfAColumn) {
  Verify(CaseOf("aclnnSoftmax", {ACL_FLOAT}, {9001, 33}, {}, 0));
}

class Forward : public AlongAxis {};
FOR_OPERATORS(Family, Forward, "aclnnSoftmax", "aclnnLogSoftmax");

// Each of these breaks some way of finding the maximum and the sum in one pass, or of skipping it.
std::vector<Distribution> AwkwardScores() {
  return {
      Formula("slowly rising", [](Draw& d) { return 3 * d.Progress(); }),
      Formula("steeply rising", [](Draw& d) { return 300 * d.Progress() - 100; }),
      Formula("falling", [](Draw& d) { return -120 * d.Progress(); }),
      Formula("a last peak", [](Draw& d) { return d.index + 1 == d.length ? 95 : d.rng.Unit(); }),
      Formula("masked at first", [](Draw& d) { return d.Progress() < 0.9 ? -kInf : d.rng.Unit(); }),
      Formula("low at first", [](Draw& d) { return d.Progress() < 0.6 ? -1e30 : d.rng.Unit(); }),
      Formula("slices far apart",
              [](Draw& d) { return static_cast<double>(d.slice % 3 - 1) * 900 + d.rng.Unit(); }),
      Formula("one far ahead", [](Draw& d) { return d.index == d.length / 2 ? 40 : d.rng.Unit(); }),
      Formula("rising by leaps",
              [](Draw& d) {
                return 25 * std::floor(9 * d.Progress()) + (d.index + 1 == d.length ? 60 : 0);
              }),
      OneOf({-30, -30, -30, 2}),
      Uniform(-110, 0),
      Uniform(-800, 800),
      Uniform(30000, 30010),
      Uniform(-3e38, 3e38),
  };
}

TEST_P(Forward, AwkwardScores) {
  for (const Distribution& scores : AwkwardScores()) {
    for (const Slices& slices : {LastAxis(7, 40), LastAxis(1000, 3), FirstAxis(200, 19),
                                 LastAxis(20011, 1), FirstAxis(5003, 3)}) {
      for (const aclDataType dtype : {ACL_FLOAT, rng_.Pick({ACL_FLOAT16, ACL_BF16, ACL_DOUBLE})}) {
        Case c = On(slices, {dtype});
        c.tensor(0).data = scores;
        Verify(c);
      }
    }
    Case longest = On(rng_.Pick({LastAxis(300007, 1), FirstAxis(151936, 2)}), {ACL_FLOAT});
    longest.tensor(0).data = scores;
    Verify(longest);
  }
}

TEST_P(Forward, OneBadValueSpoilsOnlyItsSlice) {
  for (const Slices& slices : {LastAxis(5, 40), LastAxis(67, 70), FirstAxis(67, 70),
                               LastAxis(40009, 3), FirstAxis(10007, 4)}) {
    for (const double bad : {kNan, kInf}) {
      Case c = On(slices);
      c.tensor(0).data = Formula("a bad value in every second slice", [bad](Draw& d) {
        const bool here = d.slice % 2 == 0 && d.index == (d.length - 1 + d.slice / 2) % d.length;
        if (here) return bad;
        return d.slice % 4 == 2 ? -kInf : d.rng.Unit();
      });
      Verify(c);
    }
  }
}

constexpr char kSoftmax[] = "aclnnSoftmax";
// The bound for the scores below, which lie within 17 of their maximum.
constexpr double kError = 33 * 0x1p-23;

// One slice along the last axis, and two along the first.
void VerifyBothAxes(aclDataType dtype, int64_t length, const Distribution& scores,
                    const std::vector<Real>& slice, double error = 0) {
  VerifyGives(CaseOf(kSoftmax, {dtype}, {1, length}, {scores}, 1), slice, error);
  std::vector<Real> both = slice;
  if (slice.size() > 1) {
    both.resize(length, slice.back());
    both.insert(both.end(), slice.begin(), slice.end());
  }
  VerifyGives(CaseOf(kSoftmax, {dtype}, {length, 2}, {scores}, 0), both, error);
}

TEST(Softmax, Long16BitSums) {
  VerifyBothAxes(ACL_FLOAT16, 4096, Values({0}), {0x1p-12});
  VerifyBothAxes(ACL_BF16, 512, Values({0}), {0x1p-9});
}

// Adding 1 to a FLOAT has no effect from 2^24 on.
TEST(Softmax, MoreTermsThanAFloatCanCount) {
  constexpr int64_t kLength = 1 << 25;
  for (const Slices& slices : {LastAxis(kLength, 1), FirstAxis(kLength, 2)}) {
    Case c = CaseOf(kSoftmax, {ACL_FLOAT}, slices.shape, {}, slices.dim);
    c.tensor(1).buffer = 0;
    DeviceBuffer buffer(c.tensor(0).Reach());
    Must(aclrtMemset(buffer.data(), buffer.size(), 0, buffer.size()));
    Launch(c, {buffer.data()});
    const std::vector<float> right(1 << 16, 0x1p-25F);
    std::vector<float> found(right.size());
    const int64_t bytes = std::ssize(found) * SizeOf(ACL_FLOAT);
    for (int64_t at = 0; at < buffer.size(); at += bytes) {
      buffer.Read(at, found.data(), bytes);
      if (std::memcmp(found.data(), right.data(), bytes) != 0) Fail(c, "a result is not 2^-25");
    }
  }
}

TEST(Softmax, ManySmallTermsAfterALargeOne) {
  const Distribution scores =
      Formula("0, then -17", [](Draw& d) { return d.index == 0 ? 0 : -17; });
  VerifyBothAxes(ACL_FLOAT, 1 << 20, scores, {0.9583957, 3.9676985e-8}, kError);
}

TEST(Softmax, ManyLongColumns) {
  Verify(CaseOf(kSoftmax, {ACL_FLOAT}, {151936, 17}, {}, 0));
  Verify(CaseOf(kSoftmax, {ACL_BF16}, {1024, 1031}, {}, 0));
}

TEST(Softmax, MaskedPrefix) {
  std::vector<Real> right(4094, 0);
  right.insert(right.end(), {0.5, 0.5});
  const Distribution scores =
      Formula("-inf, 0, 0", [](Draw& d) { return d.index < 4094 ? -kInf : 0; });
  VerifyBothAxes(ACL_FLOAT, 4096, scores, right);
}

TEST(Softmax, RowsWithoutAnAnswer) {
  const Distribution rows = Values({-kInf, -kInf, -kInf, kInf, 0, 1, 0, -kInf, 0, kNan, 0, -kInf});
  VerifyGives(CaseOf(kSoftmax, {ACL_FLOAT}, {4, 3}, {rows}),
              {kNan, kNan, kNan, kNan, kNan, kNan, 0.5, 0, 0.5, kNan, kNan, kNan});
}

TEST(Softmax, ExtremeScores) {
  VerifyBothAxes(ACL_FLOAT, 2, Values({-1e30}), {0.5});
  VerifyBothAxes(ACL_FLOAT, 2, Values({3e38, -3e38}), {1, 0});
  VerifyBothAxes(ACL_FLOAT, 3, Values({1000, 1001, 1002}), {0.09003057, 0.24472847, 0.66524096},
                 kError);
}

TEST(LogSoftmax, ResultsNearZeroKeepTheirDigits) {
  const Distribution scores = Values({18, 0, 15, 0});
  const std::vector<Real> right = {-1.5229980e-8, -18.000000015, -3.0590227e-7, -15.000000306};
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    VerifyGives(CaseOf("aclnnLogSoftmax", {dtype}, {2, 2}, {scores}), right, 3e-7);
  }
}

// Each of the other exponentials is subnormal. The peak comes first, or after them all.
TEST(LogSoftmax, VanishingTermsAddUp) {
  for (const Slices& slices :
       {LastAxis(1000, 2), FirstAxis(1000, 20), FirstAxis(9000, 20), LastAxis(300007, 1)}) {
    for (const int64_t peak : {int64_t{0}, slices.shape[slices.dim] - 1}) {
      const Distribution scores = Formula("one peak", [peak](Draw& d) {
        return d.index != peak ? 0 : d.dtype == ACL_FLOAT ? 91 : 712;
      });
      for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
        Verify(CaseOf("aclnnLogSoftmax", {dtype}, slices.shape, {scores}, slices.dim));
      }
    }
  }
}

TEST(SoftmaxBackward, ADifferenceThatOverflows) {
  const std::vector<Distribution> data = {Values({0x1.8p127, -0x1.8p127}), Values({0.25, 0.75})};
  VerifyGives(CaseOf("aclnnSoftmaxBackward", {ACL_FLOAT}, {2}, data), {0x1.2p126, -0x1.2p126});
}

TEST(LogSoftmaxBackward, ASumThatOverflows) {
  const std::vector<Distribution> data = {Values({3e38, 3e38}),
                                          Values({std::log(0.25), std::log(0.75)})};
  VerifyGives(CaseOf("aclnnLogSoftmaxBackward", {ACL_FLOAT}, {2}, data), {1.5e38, -1.5e38}, 1e-6);
}

TEST(LogSoftmaxBackward, AnExponentialThatUnderflows) {
  const std::vector<Distribution> data = {Values({0, 1e20}), Values({-100, -1})};
  VerifyGives(CaseOf("aclnnLogSoftmaxBackward", {ACL_FLOAT}, {2}, data),
              {-3.720076e-24, 6.321206e19}, 1e-6);
}

TEST(Softmax, DoubleZerosOfEveryWidth) {
  for (int64_t width = 1; width <= 4096; ++width) {
    Case c = CaseOf(kSoftmax, {ACL_DOUBLE}, {2, width});
    DeviceBuffer buffer(Bytes(2 * c.tensor(0).Reach()));
    Launch(c, {buffer.data(), buffer.data() + buffer.size() / 2});
    std::vector<double> found(2 * width);
    buffer.Read(buffer.size() / 2, found.data(), buffer.size() / 2);
    for (const double y : found) {
      if (std::fabs(y * static_cast<double>(width) - 1) <= 16 * 0x1p-52) continue;
      Fail(c, "a result is not 1/w");
    }
  }
}

TEST(Softmax, OutputWithGaps) {
  Case c = CaseOf(kSoftmax, {ACL_FLOAT}, {2, 3}, {Values({1, 3, 2, 2, 3, 1})}, 0);
  c.tensor(1).strides = {6, 2};
  VerifyGives(c, {0.11920292, 0.88079708, 0.5, 0.5, 0.88079708, 0.11920292}, kError);
}

TEST(Softmax, Scalars) {
  VerifyGives(CaseOf(kSoftmax, {ACL_FLOAT}, {}, {Values({3})}), {1});
  VerifyGives(CaseOf("aclnnLogSoftmax", {ACL_FLOAT}, {}, {Values({3})}), {0});
}

TEST(Softmax, MoreRowsThanAGridHas) {
  VerifyGives(CaseOf(kSoftmax, {ACL_FLOAT}, {131072, 2}, {Values({0})}, 1), {0.5});
}

TEST(Softmax, MessageGivesTheValueAndRangeOfDim) {
  Case c = CaseOf(kSoftmax, {ACL_FLOAT}, {2, 3});
  c["dim"].value = 2;
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_EQ(Descriptors(c, {nullptr, nullptr}).PhaseOne(&size, &executor), 161002);
  const std::string message = aclGetRecentErrMsg();
  for (const char* part : {kSoftmax, "dim", " 2", "-2..1"}) {
    EXPECT_NE(message.find(part), std::string::npos) << message;
  }
}

}  // namespace
}  // namespace foothill::test
