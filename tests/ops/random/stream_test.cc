// The rows show that the operators follow their formulas. These tests show that the formulas give
// the right distributions, and that keys behave as their users need.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <set>
#include <string>

#include "harness/device_arguments.h"
#include "harness/verify.h"
#include "random/statistics.h"

namespace foothill::test {
namespace {

using Settings = std::map<std::string, Real>;

constexpr int64_t kDraws = 40000;

Case KeyedCase(const char* op, aclDataType dtype, Settings settings, int64_t count = kDraws) {
  Case c = CaseOf(op, {dtype}, {count});
  settings.insert({{"seed", 42}, {"offset", 0}});
  for (const auto& [name, value] : settings) c[name].value = value;
  return c;
}

Array Fractions(int64_t seed, int64_t offset, aclDataType dtype = ACL_DOUBLE) {
  return Execute(KeyedCase("aclnnInplaceUniform", dtype,
                           {{"from", 0}, {"to", 1}, {"seed", seed}, {"offset", offset}}))[0];
}

// The misfit of `count` pairs to the uniform distribution on the unit square.
double PairMisfit(int64_t count, const std::function<std::pair<Real, Real>(int64_t)>& pair) {
  constexpr int kSide = 16;
  std::vector<double> counts(size_t{kSide} * kSide);
  for (int64_t i = 0; i < count; ++i) {
    const auto [x, y] = pair(i);
    ++counts.at(static_cast<int>(x * kSide) * kSide + static_cast<int>(y * kSide));
  }
  return Misfit(counts, std::vector<double>(counts.size(), 1.0 / (kSide * kSide)));
}

double NeighbourMisfit(const Array& x, const std::function<Real(Real)>& to_fraction) {
  return PairMisfit(x.size() / 2, [&](int64_t i) {
    return std::pair(to_fraction(x[2 * i]), to_fraction(x[2 * i + 1]));
  });
}

TEST(KeyedStream, UniformNeighboursAreUniformAndIndependent) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    EXPECT_LT(NeighbourMisfit(Fractions(1, 0, dtype), [](Real x) { return x; }), kMostMisfit);
  }
  // The lowest bits of a double are random too.
  EXPECT_LT(NeighbourMisfit(Fractions(2, 0), [](Real x) { return std::fmod(x * 0x1p49, 1); }),
            kMostMisfit);
}

TEST(KeyedStream, NormalNeighboursAreNormalAndIndependent) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    const Array x = Execute(KeyedCase("aclnnInplaceNormal", dtype, {{"mean", 3}, {"std", 2}}))[0];
    EXPECT_LT(NeighbourMisfit(x, [](Real y) { return std::erfc((3 - y) / std::sqrt(8)) / 2; }),
              kMostMisfit);
  }
}

// A remainder of 32 or of 64 bits would make the lowest third of the last two ranges twice as
// likely.
TEST(KeyedStream, IntegersHaveNoBias) {
  for (const Real count : {48.0L, 0x1p64L - 1, 0x3p30L, 0x3p62L}) {
    const Real from = -std::ceil(count / 2);
    const Array x = Execute(
        KeyedCase("aclnnInplaceRandom", ACL_INT64, {{"from", from}, {"to", from + count}}))[0];
    EXPECT_LT(NeighbourMisfit(x, [&](Real y) { return (y - from) / count; }), kMostMisfit);
    EXPECT_LT(NeighbourMisfit(x, [&](Real y) { return std::fmod(y - from, 16) / 16; }),
              kMostMisfit);
  }
}

TEST(KeyedStream, MaskBitsAreIndependentAndDropWithTheirProbability) {
  const Array mask =
      Execute(KeyedCase("aclnnDropoutGenMaskV2", ACL_FLOAT, {{"prob", 0.3}}, 8 * kDraws))[0];
  std::vector<double> counts(256);
  std::vector<double> chances(256, 1);
  for (int64_t i = 0; i < mask.size(); ++i) ++counts[static_cast<int>(mask[i])];
  for (int byte = 0; byte < 256; ++byte) {
    for (int bit = 0; bit < 8; ++bit) chances[byte] *= (byte >> bit & 1) != 0 ? 0.7 : 0.3;
  }
  EXPECT_LT(Misfit(counts, chances), kMostMisfit);
}

TEST(KeyedStream, NearbyKeysAreIndependentAndShareNoNumber) {
  const std::pair<int64_t, int64_t> keys[] = {{0, 0},  {0, 1}, {0, 4},  {0, 12},
                                              {0, 24}, {1, 0}, {12, 0}, {0, int64_t{1} << 32}};
  std::vector<Array> fills;
  std::vector<double> all;
  for (const auto& [seed, offset] : keys) {
    const Array x = Fractions(seed, offset);
    for (int64_t i = 0; i < kDraws; ++i) all.push_back(static_cast<double>(x[i]));
    for (const Array& other : fills) {
      EXPECT_LT(PairMisfit(kDraws, [&](int64_t i) { return std::pair(x[i], other[i]); }),
                kMostMisfit);
    }
    fills.push_back(x);
  }
  std::ranges::sort(all);
  EXPECT_EQ(std::ranges::adjacent_find(all), all.end());
}

TEST(KeyedStream, SixteenBitValuesFillTheIntervalButNeverReachItsEnd) {
  for (const aclDataType dtype : {ACL_FLOAT16, ACL_BF16}) {
    const Array x = Verify(KeyedCase("aclnnInplaceUniform", dtype, {{"from", 1}, {"to", 2}}))[0];
    std::set<Real> values;
    for (int64_t i = 0; i < kDraws; ++i) values.insert(x[i]);
    EXPECT_EQ(*values.begin(), 1);
    EXPECT_LT(*values.rbegin(), 2);
    EXPECT_EQ(values.size(), 1 / Ulp(dtype, 1));
  }
}

// The row checks these values only within a bound. This fixes their bits, which must not depend on
// the instruction set or the back end.
TEST(KeyedStream, NormalNumbersHaveTheSameBitsEverywhere) {
  for (const auto& [dtype, right] :
       {std::pair<aclDataType, uint64_t>{ACL_FLOAT, 16253138993356433808U},
        {ACL_DOUBLE, 2455402420632086637U}}) {
    const Array x = Verify(KeyedCase("aclnnInplaceNormal", dtype, {{"mean", 1}, {"std", 3}}))[0];
    uint64_t hash = 0;
    for (const uint8_t byte : x.bytes()) hash = Rng(hash + byte).Bits();
    EXPECT_EQ(hash, right);
  }
}

// Captures the Tensor form, and compares replays for several keys with the plain form.
void ExpectEachReplayToReadTheKey(const std::string& op, Settings settings, const char* output) {
  constexpr int64_t kCount = 1000;
  constexpr int64_t kDelta = 12;
  Case c = KeyedCase((op + "Tensor").c_str(), ACL_FLOAT, settings, kCount);
  c["offsetDelta"].value = kDelta;
  std::deque<DeviceBuffer> buffers;
  for (const int64_t size : BufferSizes(c)) buffers.emplace_back(size);

  const Stream stream;
  uint64_t workspace = 0;
  aclOpExecutor* executor = nullptr;
  aclmdlRI graph = nullptr;
  Must(Descriptors(c, AddressesOf(buffers)).PhaseOne(&workspace, &executor));
  Must(aclmdlRICaptureBegin(stream.get(), ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  Must(c.row->phase_two(nullptr, workspace, executor, stream.get()));
  Must(aclmdlRICaptureEnd(stream.get(), &graph));
  for (const auto& [seed, offset] : {std::pair<int64_t, int64_t>{5, 0}, {5, 24}, {-7, -3}}) {
    buffers[c["seed"].buffer].Write(kGuard, &seed, sizeof(seed));
    buffers[c["offset"].buffer].Write(kGuard, &offset, sizeof(offset));
    Must(aclmdlRIExecuteAsync(graph, stream.get()));
    Must(aclrtSynchronizeStream(stream.get()));
    settings["seed"] = seed;
    settings["offset"] = offset + kDelta;
    const Bytes right = Verify(KeyedCase(op.c_str(), ACL_FLOAT, settings, kCount))[0].bytes();
    Bytes found(right.size());
    buffers[c[output].buffer].Read(kGuard, found.data(), std::ssize(found));
    EXPECT_EQ(found, right);
  }
  Must(aclmdlRIDestroy(graph));
}

TEST(KeyedStream, EachReplayOfAGraphReadsTheKey) {
  ExpectEachReplayToReadTheKey("aclnnInplaceUniform", {{"from", -1}, {"to", 3}}, "selfRef");
  ExpectEachReplayToReadTheKey("aclnnDropoutGenMaskV2", {{"prob", 0.4}}, "mask");
}

TEST(Grid, NarrowAndWideIntegers) {
  for (const Real to : {0x1p32L - 1, 0x1p32L}) {
    Verify(KeyedCase("aclnnInplaceRandom", ACL_INT64, {{"from", 0}, {"to", to}}, 3001));
  }
}

}  // namespace
}  // namespace foothill::test
