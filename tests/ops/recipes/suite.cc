// Turns recipes into tests.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <string>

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

// OpenMP reads its thread count once, so each count needs a process.
std::string DigestsWith(int threads) {
  const std::string command = "OMP_NUM_THREADS=" + std::to_string(threads) + " /proc/" +
                              std::to_string(getpid()) +
                              "/exe --gtest_also_run_disabled_tests --gtest_filter=*PrintDigests";
  FILE* child = popen(command.c_str(), "r");
  if (child == nullptr) throw std::runtime_error("could not start " + command);
  std::string digests, all;
  for (char line[256]; std::fgets(line, sizeof line, child) != nullptr; all += line) {
    if (std::string_view(line).starts_with("digest ")) digests += line;
  }
  if (pclose(child) != 0) throw std::runtime_error(command + " failed:\n" + all);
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
