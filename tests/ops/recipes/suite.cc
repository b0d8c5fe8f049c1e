// Turns recipes into tests.

#include <gtest/gtest.h>

#include <iostream>
#include <sstream>
#include <string>

#include "harness/child.h"
#include "recipes/recipe.h"

namespace foothill::test::recipes {
namespace {

std::deque<Recipe>& Recipes() {
  static std::deque<Recipe> all;
  return all;
}

class TrialTest : public testing::Test {
 public:
  TrialTest(const Recipe& recipe, Trial trial) : recipe_(recipe), trial_(trial) {}
  void TestBody() override { Try(recipe_, trial_); }

 private:
  const Recipe& recipe_;
  Trial trial_;
};

// Runs only in the children of the next test.
TEST(RecipeThreads, DISABLED_PrintDigests) {
  for (const Recipe& recipe : Recipes()) {
    if (recipe.is_example) continue;
    std::cout << "digest " << recipe.op << ' ' << recipe.name << ' ' << Try(recipe, Trial::kDigest)
              << '\n';
  }
}

std::string DigestsWith(int threads) {
  std::istringstream lines(
      OutputOfChild(threads, "--gtest_also_run_disabled_tests --gtest_filter=*PrintDigests"));
  std::string digests;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("digest ")) digests += line + '\n';
  }
  return digests;
}

TEST(RecipeThreads, AnyCountGivesTheSameBits) {
  const std::string one = DigestsWith(1);
  ASSERT_FALSE(one.empty());
  EXPECT_EQ(DigestsWith(3), one);
}

void AddTest(const Recipe& recipe, const char* suffix, Trial trial) {
  testing::RegisterTest(
      recipe.op, (recipe.name + std::string(suffix)).c_str(), nullptr, nullptr, __FILE__, __LINE__,
      [&recipe, trial]() -> testing::Test* { return new TrialTest(recipe, trial); });
}

}  // namespace

bool Register(const Recipe& recipe) noexcept {
  const Recipe& kept = Recipes().emplace_back(recipe);
  AddTest(kept, "", Trial::kDense);
  if (recipe.is_example) return true;
  AddTest(kept, "/Layouts", Trial::kLayouts);
  AddTest(kept, "/Overlap", Trial::kOverlap);
  AddTest(kept, "/Large", Trial::kLarge);
  AddTest(kept, "/Refusals", Trial::kRefusals);
  return true;
}

}  // namespace foothill::test::recipes
