// Runs part of a test in a process of its own.
#pragma once

#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <functional>
#include <iostream>
#include <utility>

#include "fixture.h"

namespace foothill::test {

using Environment = std::initializer_list<std::pair<const char*, const char*>>;

// An unusual status, so that nothing else that ends the process can pass for it.
inline constexpr int kPassed = 42;

// A death test's child prints no failures by itself.
inline int Verdict() {
  const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  return result.Failed() ? 1 : kPassed;
}

// Runs `body` in a process that has not used the runtime, and whose stderr must match `log`.
inline void InNewProcess(Environment environment, const std::function<void()>& body,
                         const char* log = "^$") {
  const auto run = [&] {
    for (const auto& [name, value] : environment) setenv(name, value, 1);
    body();
    std::exit(Verdict());
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(kPassed), log);
}

inline void InForkedChild(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    body();
    _exit(Verdict());
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_TRUE(testing::ExitedWithCode(kPassed)(status)) << status;
}

inline uint32_t DeviceCount() {
  uint32_t count = 99;
  EXPECT_OK(aclrtGetDeviceCount(&count));
  return count;
}

inline void UseTheWorker() {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(kLarge);
  LaunchNot(buffer, buffer, nullptr);
  Finish(nullptr);
  EXPECT_TRUE(buffer.ReadFloats() == Floats(kLarge / sizeof(float), 1));
}

}  // namespace foothill::test
