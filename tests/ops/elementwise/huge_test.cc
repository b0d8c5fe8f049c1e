#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iostream>
#include <numeric>
#include <vector>

#include "harness/device_arguments.h"
#include "harness/verify.h"
#include "unary/logit.h"

namespace foothill::test {
namespace {

// Being odd, it puts other values at indices that are equal in their low 32 bits.
constexpr int64_t kPeriod = 65521;

TEST(Huge, LogitBeyond32Bits) {
  Case in_place = CaseOf("aclnnLogit", {ACL_FLOAT16}, {kPeriod});
  in_place["eps"].value = -1;
  in_place.tensor(1).buffer = 0;
  VerifyRepeated(in_place, kBeyond32Bits);
}

TEST(Huge, LogicalOrBeyond32Bits) {
  VerifyRepeated(CaseOf("aclnnLogicalOr", {ACL_BOOL}, {kPeriod}), kBeyond32Bits);
}

TEST(Huge, LogitOfEveryFloat) {
  constexpr int64_t kChunk = 1 << 20;
  Case c = CaseOf("aclnnLogit", {ACL_FLOAT}, {kChunk});
  c["eps"].value = -1;
  std::vector<uint32_t> bits(kChunk);
  std::vector<float> results(kChunk);
  DeviceBuffer input(c.tensor(0).Reach());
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
      const Bounded right = Logit(x, -1, ACL_FLOAT);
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
