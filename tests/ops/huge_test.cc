// Calls that need up to 12 GiB of device memory, or minutes.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

#include "harness/device.h"
#include "harness/verify.h"
#include "long_fill.h"
#include "references.h"

namespace foothill::test {
namespace {

constexpr int64_t kBeyond32Bits = (int64_t{1} << 32) + 5;
// Being odd, it puts other values at indices that are equal in their low 32 bits.
constexpr int64_t kPeriod = 65521;

TEST(Huge, SoftmaxOfMoreThanTwoMillionRows) {
  const Case rows = Example("aclnnSoftmax", {ACL_FLOAT16}, {61, 1024}, {Values({0})}, 1);
  VerifyGives(rows, {0x1p-10});
  VerifyRepeated(rows, 2097153);
}

TEST(Huge, SoftmaxBeyond32Bits) {
  Case in_place = Example("aclnnSoftmax", {ACL_BF16}, {3, 64, 1000}, {}, 1);
  in_place.views[1].buffer = 0;
  VerifyRepeated(in_place, kBeyond32Bits / 64000 + 2);
}

TEST(Huge, LogitBeyond32Bits) {
  Case in_place = Example("aclnnLogit", {ACL_FLOAT16}, {kPeriod}, {});
  in_place.views[1].buffer = 0;
  VerifyRepeated(in_place, kBeyond32Bits);
}

TEST(Huge, LogicalOrBeyond32Bits) {
  VerifyRepeated(Example("aclnnLogicalOr", {ACL_BOOL}, {kPeriod}, {}), kBeyond32Bits);
}

TEST(Huge, ExponentialBeyond32Bits) {
  VerifyLongFill(Example("aclnnSimThreadExponential", {ACL_BF16}, {kBeyond32Bits}, {}));
}

Real NanMedianOf(const DeviceBuffer& self, aclDataType dtype) {
  const DeviceBuffer out(SizeOf(dtype));
  Launch(Example("aclnnNanMedian", {dtype}, {self.size() / SizeOf(dtype)}, {}),
         {self.data(), out.data()});
  Array median(dtype, 1);
  out.Read(0, median.data(), out.size());
  return median[0];
}

TEST(Huge, NanMedianCountsBeyond32Bits) {
  DeviceBuffer self((int64_t{1} << 32) + 1);
  Must(aclrtMemset(self.data(), self.size(), 7, self.size() - 1));
  Must(aclrtMemset(self.data() + self.size() - 1, 1, 9, 1));
  EXPECT_EQ(NanMedianOf(self, ACL_UINT8), 7);
}

// The input is a shuffle of `count` values that start at `lowest` and are `gap` apart.
void VerifyShuffledMedian(aclDataType dtype, int64_t count, int64_t lowest, int64_t gap) {
  constexpr int64_t kJump = 92705099;
  ASSERT_EQ(std::gcd(kJump, count), 1);
  DeviceBuffer self(count * SizeOf(dtype));
  Array chunk(dtype, 1 << 20);
  int64_t rank = 0;
  for (int64_t first = 0; first < count; first += chunk.size()) {
    const int64_t length = std::min(chunk.size(), count - first);
    for (int64_t i = 0; i < length; ++i) {
      chunk.Set(i, {static_cast<uint64_t>(lowest + rank * gap)});
      rank += rank + kJump < count ? kJump : kJump - count;
    }
    self.Write(first * SizeOf(dtype), chunk.data(), length * SizeOf(dtype));
  }
  const int64_t median = lowest + (count - 1) / 2 * gap;
  EXPECT_EQ(NanMedianOf(self, dtype), median);
}

TEST(Huge, NanMedianOf150MillionInt64) {
  VerifyShuffledMedian(ACL_INT64, 150000000, -(int64_t{1} << 60), 40000000001);
}

TEST(Huge, NanMedianOf725MillionInt32) { VerifyShuffledMedian(ACL_INT32, 725000000, INT32_MIN, 5); }

TEST(Huge, LogitOfEveryFloat) {
  constexpr int64_t kChunk = 1 << 20;
  const Case c = Example("aclnnLogit", {ACL_FLOAT}, {kChunk}, {});
  std::vector<uint32_t> bits(kChunk);
  std::vector<float> results(kChunk);
  DeviceBuffer input(c.views[0].Reach());
  const DeviceBuffer out(input.size());
  int64_t wrong = 0;
  double worst = 0;
  uint32_t worst_bits = 0;
  for (int64_t first = 0; first < int64_t{1} << 32; first += kChunk) {
    std::iota(bits.begin(), bits.end(), static_cast<uint32_t>(first));
    input.Write(0, bits.data(), input.size());
    Launch(c, {input.data(), out.data()});
    out.Read(0, results.data(), out.size());
    for (int64_t i = 0; i < kChunk; ++i) {
      const auto x = std::bit_cast<float>(bits[i]);
      if (!(x >= 0 && x <= 1) && std::isnan(results[i])) continue;
      const Expected right = Logit({c.attributes, ACL_FLOAT, i, x, x});
      if (!Matches(results[i], right, ACL_FLOAT)) ++wrong;
      const auto y = static_cast<double>(right.value);
      const double error = std::fabs(results[i] - y) / Ulp(ACL_FLOAT, y);
      if (error > worst) {
        worst = error;
        worst_bits = bits[i];
      }
    }
  }
  std::cout << "The worst error is " << worst << " ULP, at " << std::hexfloat
            << std::bit_cast<float>(worst_bits) << std::defaultfloat << '\n';
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace foothill::test
