// Stands in for the operator suite in recovery_test.py. PLANTED names the tests that misbehave,
// and each test adds its name to the file that JOURNAL names.

#include <gtest/gtest.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>

namespace {

bool lost = false;  // as CUDA is to a process after a kernel's fault

void Behave() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string name = std::string(test.test_suite_name()) + "." + test.name();
  std::ofstream(std::getenv("JOURNAL"), std::ios::app) << name << '\n';
  const auto planted = [&](const char* fault) {
    return std::string(std::getenv("PLANTED")).find(name + "=" + fault) != std::string::npos;
  };
  ASSERT_FALSE(lost) << "an earlier test's fault";
  if (planted("crash")) std::raise(SIGKILL);
  if (planted("hang")) pause();
  if (planted("race")) std::cout << "========= Error: Race reported in map.cu:7\n" << std::flush;
  if (planted("exit")) std::atexit([] { _exit(9); });
  lost = planted("fault");
  EXPECT_FALSE(lost) << "an illegal address in " << name;
}

TEST(Grid, First) { Behave(); }
TEST(Grid, Second) { Behave(); }
TEST(aclnnAbs, First) { Behave(); }
TEST(aclnnAbs, Second) { Behave(); }
TEST(aclnnCpuOnly, First) { Behave(); }
TEST(aclnnNeg, First) { Behave(); }
TEST(aclnnNeg, Second) { Behave(); }

}  // namespace
