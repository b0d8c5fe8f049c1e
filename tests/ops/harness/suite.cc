#include "harness/suite.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

#include "foothill/foothill.h"
#include "harness/trial.h"

namespace foothill::test {
namespace {

// What CMakeLists.txt tells ctest to report as skipped.
constexpr int kSkipped = 77;

class RowTest : public testing::Test {
 public:
  RowTest(const Row& row, const Sweep& sweep, bool digests)
      : row_(row), sweep_(sweep), digests_(digests) {}

  void TestBody() override {
    if (!BackEndRuns(row_.op)) GTEST_SKIP() << "the back end lacks " << row_.op;
    if (sweep_.Run() == 0) GTEST_SKIP() << "no case applies";
    if (!digests_) return;
    const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
    std::cout << test.test_suite_name() << '.' << test.name() << ' ' << sweep_.digest() << '\n';
  }

 private:
  const Row& row_;
  Sweep sweep_;
  bool digests_;
};

// With digests, these are all that is printed besides them.
class FailurePrinter : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << result.message() << '\n';
  }
};

void AddTests(const Row& row, const Survey& survey, const Options& options) {
  const auto add = [&](const std::string& suite, const std::string& name, const Trial& trial) {
    const Sweep sweep(row, survey, trial, options);
    if (sweep.empty()) return;
    testing::RegisterTest(suite.c_str(), name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
                          [&row, sweep, &options]() -> testing::Test* {
                            return new RowTest(row, sweep, options.digests);
                          });
  };
  if (row.is_example) return add(row.op, row.name, DenseTrial());
  const auto add_all = [&](std::span<const Trial> trials) {
    for (const Trial& trial : trials) add(row.op, std::string(row.name) + '/' + trial.name, trial);
  };
  add_all(ValidTrials());
  add_all(OverlapTrials());
  if (options.digests) return;
  add_all(RepeatTrials());
  add_all(RefusalTrials());
  add(std::string("Grid/") + row.op, row.name, GridTrial());
}

// Surveying every row takes seconds, so a row is left out if the start of its tests' names already
// differs from each of the filter's patterns.
bool MayBeChosen(const Row& row) {
  const std::string filter = GTEST_FLAG_GET(filter);
  std::istringstream patterns(filter.starts_with('-') ? "*" : filter.substr(0, filter.find('-')));
  for (std::string pattern; std::getline(patterns, pattern, ':');) {
    const std::string start = pattern.substr(0, pattern.find_first_of("*?."));
    if (std::string_view(row.op).starts_with(start)) return true;
    if ((std::string("Grid/") + row.op).starts_with(start)) return true;
  }
  return false;
}

bool ParseFlag(std::string_view flag, Options& options) {
  const int64_t number = std::atoll(flag.data() + flag.find('=') + 1);
  if (flag.starts_with("--cases=") && number > 0) {
    options.max_cases = number;
  } else if (flag.starts_with("--share=") && number > 0) {
    options.share = number;
  } else if (flag.starts_with("--float-mode=") && number >= 0 &&
             number <= static_cast<int>(FloatMode::kFlushAndTrap)) {
    options.float_mode = static_cast<FloatMode>(number);
  } else if (flag == "--exhaustive") {
    options.exhaustive = true;
  } else if (flag == "--digests") {
    options.digests = true;
  } else {
    return false;
  }
  return true;
}

}  // namespace

int RunTests(int argc, char** argv, bool with_rows) {
  testing::InitGoogleTest(&argc, argv);
  Options options;
  for (const std::string_view flag : std::span(argv + 1, argc - 1)) {
    if (ParseFlag(flag, options)) continue;
    std::cerr << "Bad flag " << flag << "; expected --cases=N, --share=N, --exhaustive, "
              << "--digests, --float-mode=N or one of GoogleTest's\n";
    return EXIT_FAILURE;
  }

  const aclError started = aclInit(nullptr);
  if (started != ACL_SUCCESS || aclrtSetDevice(0) != ACL_SUCCESS) {
    std::cerr << RecentError() << '\n';
    return started == ACL_ERROR_RT_NO_DEVICE ? kSkipped : EXIT_FAILURE;
  }
  // FOOTHILL_ISA is only a cap, so a machine without that set would quietly test a lower one.
  const char* wanted = std::getenv("FOOTHILL_ISA");
  const std::string_view used = foothillGetInstructionSet();
  std::cout << "Back end " << foothillGetBackendName() << ", instruction set " << used << '\n';
  if (wanted != nullptr && wanted != used) {
    std::cout << "Skipped: this machine lacks " << wanted << '\n';
    return kSkipped;
  }

  std::deque<Survey> surveys;
  for (const Row& row : Rows()) {
    if (with_rows && MayBeChosen(row)) AddTests(row, surveys.emplace_back(row), options);
  }
  if (options.digests) {
    if (GTEST_FLAG_GET(filter) == "*") GTEST_FLAG_SET(filter, "acl*");
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailurePrinter);
  }
  return RUN_ALL_TESTS();
}

}  // namespace foothill::test
