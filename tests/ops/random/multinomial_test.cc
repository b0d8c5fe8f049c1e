#include <gtest/gtest.h>

#include "harness/verify.h"
#include "random/statistics.h"

namespace foothill::test {
namespace {

// Draws two samples from each of many equal rows, and compares the counts of the ordered pairs with
// their probabilities.
double MisfitOfPairs(bool replacement) {
  constexpr int64_t kRows = 20000;
  const std::vector<double> weights = {1, 4, 2, 3};
  Case c = CaseOf("aclnnMultinomial", {ACL_FLOAT}, {kRows, 4}, {Values(weights)});
  c["numSamples"].value = 2;
  c["replacement"].value = replacement ? 1 : 0;
  c["out"].Reshape({kRows, 2});
  const Array out = Execute(c)[0];
  int64_t found[4][4] = {};
  for (int64_t i = 0; i < kRows; ++i) {
    ++found[static_cast<int>(out[2 * i])][static_cast<int>(out[2 * i + 1])];
  }

  std::vector<double> counts;
  std::vector<double> chances;
  for (int first = 0; first < 4; ++first) {
    for (int second = 0; second < 4; ++second) {
      if (!replacement && first == second) {
        EXPECT_EQ(found[first][second], 0);
        continue;
      }
      counts.push_back(static_cast<double>(found[first][second]));
      chances.push_back(weights[first] / 10 * weights[second] /
                        (replacement ? 10 : 10 - weights[first]));
    }
  }
  return Misfit(counts, chances);
}

TEST(Multinomial, PairsHaveTheirProbabilities) {
  EXPECT_LT(MisfitOfPairs(true), kMostMisfit);
  EXPECT_LT(MisfitOfPairs(false), kMostMisfit);
}

}  // namespace
}  // namespace foothill::test
