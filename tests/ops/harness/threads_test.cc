// The same call gives the same bits on any number of threads.

#include <gtest/gtest.h>

#include <sstream>
#include <string>

#include "harness/child.h"
#include "harness/trial.h"

namespace foothill::test {
namespace {

std::string DigestsOfChild(int threads, FloatMode mode, const std::string& filter) {
  return OutputOfChild(threads, "--digests --float-mode=" + std::to_string(static_cast<int>(mode)) +
                                    " --gtest_filter='" + filter + "'");
}

// The modes vary too, since only a new process starts its threads under the caller's mode.
TEST(Threads, AnyCountGivesTheSameBits) {
  const std::string one = DigestsOfChild(1, FloatMode::kDefault, "acl*/Large");
  ASSERT_NE(one.find("/Large"), std::string::npos);
  EXPECT_EQ(DigestsOfChild(3, FloatMode::kUpward, "acl*/Large"), one);

  std::string filter;
  for (const Row& row : Rows()) {
    if (Survey(row).exhaustive) filter += std::string(row.op) + '.' + row.name + "/Large:";
  }
  const std::string two = DigestsOfChild(2, FloatMode::kDefault, filter);
  ASSERT_NE(two.find("/Large"), std::string::npos);
  EXPECT_EQ(DigestsOfChild(7, FloatMode::kFlushAndTrap, filter), two);
  std::istringstream lines(two);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_NE(one.find(line + '\n'), std::string::npos) << line;
  }
}

}  // namespace
}  // namespace foothill::test
