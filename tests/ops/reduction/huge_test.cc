#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "harness/device_arguments.h"

namespace foothill::test {
namespace {

Real NanMedianOf(const DeviceBuffer& self, aclDataType dtype) {
  const DeviceBuffer out(SizeOf(dtype));
  Launch(CaseOf("aclnnNanMedian", {dtype}, {self.size() / SizeOf(dtype)}),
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

}  // namespace
}  // namespace foothill::test
