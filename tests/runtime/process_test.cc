// What happens once in a process: the environment, start, end and fork.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <string>
#include <utility>

#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"
#include "foothill/foothill.h"

namespace foothill::test {
namespace {

using Environment = std::initializer_list<std::pair<const char*, const char*>>;

// An unusual status, so that nothing else that ends the process can pass for it.
constexpr int kPassed = 42;

// A death test's child prints no failures by itself.
int Verdict() {
  const auto& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
  for (int i = 0; i < result.total_part_count(); ++i) std::cerr << result.GetTestPartResult(i);
  return result.Failed() ? 1 : kPassed;
}

// Runs `body` in a process that has not used the runtime, and whose stderr must match `log`.
void InNewProcess(Environment environment, const std::function<void()>& body,
                  const char* log = "^$") {
  const auto run = [&] {
    for (const auto& [name, value] : environment) setenv(name, value, 1);
    body();
    std::exit(Verdict());
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(kPassed), log);
}

void InForkedChild(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    body();
    _exit(Verdict());
  }
  int status = 0;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_TRUE(testing::ExitedWithCode(kPassed)(status)) << status;
}

uint32_t DeviceCount() {
  uint32_t count = 99;
  EXPECT_OK(aclrtGetDeviceCount(&count));
  return count;
}

void UseTheWorker() {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(kLarge);
  LaunchNot(buffer, buffer, nullptr);
  Finish(nullptr);
  EXPECT_TRUE(buffer.ReadFloats() == Floats(kLarge / sizeof(float), 1));
}

// The lines of /proc/PID/status that say where a thread runs and which signals it blocks.
std::pair<std::string, std::string> CoresAndSignals(const std::filesystem::path& thread) {
  std::pair<std::string, std::string> found;
  std::ifstream status(thread / "status");
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("Cpus_allowed:")) found.first = line;
    if (line.starts_with("SigBlk:")) found.second = line.substr(line.find('\t'));
  }
  return found;
}

TEST(Worker, TakesNeitherItsCallersCoreNorTheProgramsSignals) {
  if (*EMULATOR != 0) GTEST_SKIP() << "the emulator handles signals itself";
  InNewProcess({}, [] {
    const std::string all_cores = CoresAndSignals("/proc/self").first;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    UseTheWorker();
    int workers = 0;
    for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task")) {
      std::string name;
      std::ifstream(thread.path() / "comm") >> name;
      if (name != "foothill-cpu") continue;
      ++workers;
      const auto [cores, signals] = CoresAndSignals(thread);
      EXPECT_EQ(cores, all_cores);
      EXPECT_EQ(std::stoull(signals, nullptr, 16) >> (SIGTERM - 1) & 1, 1);
    }
    EXPECT_GT(workers, 0);
  });
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // which map terabytes
TEST(Worker, MakesDoWithTheThreadsThatTheSystemAllows) {
  if (*EMULATOR != 0) GTEST_SKIP() << "the emulator ignores the limit";
  InNewProcess({}, [] {
    // Room for the stack of one thread.
    constexpr size_t kStack = size_t{2} << 30;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, kStack);
    ASSERT_EQ(pthread_setattr_default_np(&attributes), 0);
    const rlimit limit = {kStack * 3 / 2, kStack * 3 / 2};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
    UseTheWorker();
  });
}
#endif

aclError InitWith(const char* text) {
  const std::string path = testing::TempDir() + "foothill-" + std::to_string(getpid()) + ".json";
  std::ofstream(path) << text;
  const aclError code = aclInit(path.c_str());
  std::filesystem::remove(path);
  return code;
}

TEST(ProcessTest, InitAndFinalizeAlternate) {
  InNewProcess({}, [] {
    EXPECT_OK(aclInit(nullptr));
    EXPECT_REFUSED(aclInit(nullptr), 100002, "already initialized");
    UseTheWorker();
    EXPECT_OK(aclFinalize());
    EXPECT_REFUSED(aclFinalize(), 100037, "already finalized");
    EXPECT_OK(aclInit(""));
    UseTheWorker();
  });
}

TEST(ProcessTest, TheConfigFileIsChecked) {
  InNewProcess({}, [] {
    EXPECT_REFUSED(aclInit("/no/such/file.json"), 100003, "/no/such/file.json", "No such file");
    EXPECT_REFUSED(aclInit("/"), 100003, "directory");
    EXPECT_TRUE(Refused("aclInit", InitWith("{\"a\": "), 100006, {"line 1", "JSON"}));
    EXPECT_TRUE(Refused("aclInit", InitWith(R"({"defaultDevice": {"default_device": [0]}})"),
                        100008, {"default_device is \"[...]\""}));
    EXPECT_TRUE(Refused("aclInit", InitWith(R"({"defaultDevice": {"default_device": 1}})"), 107001,
                        {"default_device is 1", "0..0"}));
    for (const char* text : {"", "{}", R"({"dump": {"default_device": 5, "list": [null, 1.5]}})"}) {
      EXPECT_OK(InitWith(text));
      EXPECT_EQ(aclrtSynchronizeDevice(), 107002);
      EXPECT_OK(aclFinalize());
    }
  });
}

TEST(ProcessTest, TheDefaultDeviceBindsThreadsThatHaveNone) {
  InNewProcess({{"FOOTHILL_DEVICES", "3"}}, [] {
    ASSERT_OK(InitWith(R"({"defaultDevice": {"default_device": "2"}})"));
    std::thread([] {
      int32_t id = -1;
      EXPECT_OK(aclrtGetDevice(&id));
      EXPECT_EQ(id, 2);
    }).join();
  });
}

TEST(ProcessTest, TheEnvironmentSetsTheDeviceCount) {
  InNewProcess({{"FOOTHILL_DEVICES", ""}, {"FOOTHILL_BACKEND", "cpu"}},
               [] { EXPECT_EQ(DeviceCount(), 1); });
  for (const auto& row : {std::pair{"3,1,0", 3U},
                          {"", 0U},
                          {"1,x,2", 1U},
                          {"1 ,2", 1U},
                          {"0,4,1", 1U},
                          {"2,2", 1U},
                          {"-1", 0U}}) {
    InNewProcess({{"FOOTHILL_DEVICES", "4"}, {"ASCEND_RT_VISIBLE_DEVICES", row.first}}, [&] {
      EXPECT_EQ(DeviceCount(), row.second) << row.first;
      EXPECT_REFUSED(aclrtSetDevice(static_cast<int32_t>(row.second)), 107001, "deviceId is");
    });
  }
}

TEST(ProcessTest, ABadVariableFailsCallsUntilItIsMended) {
  for (const auto& row : Environment{{"FOOTHILL_DEVICES", "0"},
                                     {"FOOTHILL_DEVICES", "65"},
                                     {"FOOTHILL_DEVICES", "2x"},
                                     {"FOOTHILL_DEVICES", "99999999999"},
                                     {"FOOTHILL_BACKEND", "npu"},
                                     {"FOOTHILL_ISA", "sse9"},
                                     {"FOOTHILL_MEMORY", "-1"},
                                     {"FOOTHILL_MEMORY", "1.5G"},
                                     {"FOOTHILL_MEMORY", "M"},
                                     {"FOOTHILL_MEMORY", "99999999999T"},
                                     {"FOOTHILL_CHECK", "yes"},
                                     {"FOOTHILL_CHECK", "1,-races"},
                                     {"FOOTHILL_CHECK", "1,"},
                                     {"FOOTHILL_TRACE", "/no/such/trace.json"},
                                     {"FOOTHILL_TRACE", "/dev/null"},
                                     {"ASCEND_LAUNCH_BLOCKING", "yes"},
                                     {"ASCEND_GLOBAL_LOG_LEVEL", "5"}}) {
    InNewProcess({row}, [&] {
      EXPECT_REFUSED(aclInit(nullptr), 100000, row.first, row.second, "expected");
      EXPECT_REFUSED(aclrtSetDevice(0), 100000, row.first);
      EXPECT_NULL(foothillGetInstructionSet(), row.first);
      unsetenv(row.first);
      EXPECT_OK(aclInit(nullptr));
    });
  }
}

TEST(ProcessTest, NamesFollowTheEnvironment) {
  InNewProcess({{"FOOTHILL_SOC_NAME", "Ascend310P3"}, {"FOOTHILL_ISA", "baseline"}}, [] {
    EXPECT_STREQ(aclrtGetSocName(), "Ascend310P3");
    EXPECT_STREQ(foothillGetInstructionSet(), LOWEST_ISA);
  });
}

TEST(ProcessTest, BlockingLaunchesFinishBeforeTheyReturn) {
  InNewProcess({{"ASCEND_LAUNCH_BLOCKING", "1"}}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    const Buffer buffer(kLarge);
    for (int round = 0; round < 5; ++round) {
      LaunchNot(buffer, buffer, nullptr);
      EXPECT_TRUE(IsIdle(nullptr));
    }
    const Owned graph = Capture(nullptr, [&] { LaunchNot(buffer, buffer, nullptr); });
    EXPECT_EQ(buffer.ReadFloats()[0], 1);
    EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), nullptr));
    EXPECT_TRUE(IsIdle(nullptr));
    EXPECT_EQ(buffer.ReadFloats()[0], 0);
  });
}

TEST(ProcessTest, TheMemoryCapHoldsForEachDevice) {
  const auto body = [] {
    ASSERT_OK(aclrtSetDevice(0));
    size_t free = 0;
    size_t total = 0;
    EXPECT_OK(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total));
    EXPECT_EQ(std::pair(free, total), std::pair(2 * kGranule, 2 * kGranule));

    const Owned physical = NewPhysical(kGranule);
    Buffer rest(kGranule - 32);
    const aclrtPhysicalMemProp properties = PhysicalProperties();
    void* more = nullptr;
    EXPECT_EQ(FreeBytes(), 0);
    EXPECT_REFUSED(aclrtMalloc(&more, 1, ACL_MEM_MALLOC_HUGE_FIRST), 207001, "FOOTHILL_MEMORY");
    EXPECT_REFUSED(aclrtMallocPhysical(&more, 1, &properties, 0), 207001, "FOOTHILL_MEMORY");
    EXPECT_OK(aclrtMallocHost(&more, 3 * kGranule));
    EXPECT_OK(aclrtFreeHost(more));
    EXPECT_NE(NewPhysical(2 * kGranule, 1), nullptr);

    // The checker withholds freed memory, but not from a program that needs it.
    rest.Free();
    EXPECT_TRUE(Buffer(kGranule - 32).Holds(0));
    EXPECT_NE(NewPhysical(kGranule), nullptr);
    EXPECT_EQ(FreeBytes(), kGranule);
  };
  InNewProcess({{"FOOTHILL_DEVICES", "2"}, {"FOOTHILL_MEMORY", "4194304"}}, body);
  InNewProcess({{"FOOTHILL_DEVICES", "2"}, {"FOOTHILL_MEMORY", "4M"}, {"FOOTHILL_CHECK", "1"}},
               body);
}

TEST(ProcessTest, TheLogLevelFiltersLines) {
  const auto talk = [] {
    aclAppLog(ACL_ERROR, "f", "a.c", 7, "%d%%", 5);
    aclAppLog(aclLogLevel{9}, nullptr, nullptr, 0, "no level");
    aclAppLog(ACL_ERROR, nullptr, nullptr, 0, nullptr);
    ACL_APP_LOG(ACL_INFO, "detail");
    EXPECT_EQ(aclrtSetDevice(-1), 107001);
    UseTheWorker();
  };
  const char* variable = "ASCEND_GLOBAL_LOG_LEVEL";
  InNewProcess({{variable, "4"}}, talk);
  InNewProcess({}, talk, "^\\[ERROR\\] a.c:7 f: 5%\n$");
  InNewProcess({{variable, "2"}}, talk, "5%\n\\[WARNING\\] foothill: aclrtSetDevice: .*107001.\n$");
  InNewProcess({{variable, "0"}}, talk, "detail.*back end cpu.*aclnnLogicalNot on stream");
}

TEST(ProcessTest, AChildCanStartIfItsParentOnlyCountedDevices) {
  InNewProcess({}, [] {
    EXPECT_EQ(DeviceCount(), 1);
    InForkedChild([] {
      EXPECT_OK(aclInit(nullptr));
      UseTheWorker();
    });
  });
}

TEST(ProcessTest, AChildIsRefusedOnceItsParentHasSetADevice) {
  InNewProcess({}, [] {
    UseTheWorker();
    Buffer buffer(kLarge);
    buffer.Fill(1, nullptr);
    InForkedChild([&] {
      EXPECT_REFUSED(aclrtSetDevice(0), 207000, "fork");
      EXPECT_REFUSED(aclrtSynchronizeStream(nullptr), 207000, "fork");
      EXPECT_REFUSED(aclrtFree(buffer.get()), 207000, "fork");
      EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, nullptr, nullptr), 207000, "fork");
    });
    Finish(nullptr);
    EXPECT_TRUE(buffer.Holds(1));
  });
}

TEST(ProcessTest, ExitLeavesQueuedAndStalledWorkBehind) {
  InNewProcess({}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    static const auto* const buffer = new Buffer(kLarge);
    aclrtStream stalled = NewStream().release();
    EXPECT_OK(aclrtStreamWaitEvent(stalled, NewEvent(ACL_EVENT_EXTERNAL).release()));
    for (int round = 0; round < 100; ++round) {
      LaunchNot(*buffer, *buffer, nullptr);
      buffer->Fill(1, stalled);
    }
  });
}

TEST(ProcessTest, StaticDestructorsMayFreeAfterFinalize) {
  struct Late {
    ~Late() {
      const bool freed = aclDestroyTensor(tensor) == ACL_SUCCESS &&
                         aclrtMemsetAsync(memory, kLarge, 1, kLarge, stream) == 107000 &&
                         aclrtFree(memory) == ACL_SUCCESS &&
                         aclrtDestroyStream(stream) == ACL_SUCCESS &&
                         aclrtFree(memory) == ACL_ERROR_RT_PARAM_INVALID;
      if (freed) std::cerr << aclGetRecentErrMsg();
    }

    aclTensor* tensor = nullptr;
    aclrtStream stream = nullptr;
    void* memory = nullptr;
  };
  const auto body = [] {
    // Made before anything of the library's, and so destroyed after it.
    static Late late;
    EXPECT_OK(aclInit(nullptr));
    EXPECT_OK(aclrtSetDevice(0));
    EXPECT_OK(aclrtMalloc(&late.memory, kLarge, ACL_MEM_MALLOC_HUGE_FIRST));
    late.stream = NewStream().release();
    late.tensor = NewTensor({1}, late.memory).release();
    EXPECT_OK(aclrtResetDevice(0));
    EXPECT_OK(aclFinalize());
  };
  // The checker would report the second free, as tests/observe shows.
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, body, "^aclrtFree: .*already freed");
}

}  // namespace
}  // namespace foothill::test
