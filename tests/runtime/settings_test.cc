// The environment variables and aclInit's file.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <utility>

#include "fixture.h"
#include "foothill/foothill.h"
#include "process.h"

namespace foothill::test {
namespace {

aclError InitWith(const std::string& text) {
  const std::string path = testing::TempDir() + "foothill-" + std::to_string(getpid()) + ".json";
  std::ofstream(path) << text;
  const aclError code = aclInit(path.c_str());
  std::filesystem::remove(path);
  return code;
}

TEST(SettingsTest, TheConfigFileIsChecked) {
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

TEST(SettingsTest, TheDefaultDeviceBindsThreadsThatHaveNone) {
  InNewProcess({{"FOOTHILL_DEVICES", "3"}}, [] {
    ASSERT_OK(InitWith(R"({"defaultDevice": {"default_device": "2"}})"));
    std::thread([] {
      int32_t id = -1;
      EXPECT_OK(aclrtGetDevice(&id));
      EXPECT_EQ(id, 2);
    }).join();
  });
}

TEST(SettingsTest, TheEnvironmentSetsTheDeviceCount) {
  InNewProcess({{"FOOTHILL_DEVICES", ""}, {"FOOTHILL_BACKEND", "cpu"}},
               [] { EXPECT_EQ(DeviceCount(), 1); });
  for (const auto& row :
       {std::pair{"3,1,0", 3U}, {"", 0U}, {"1,x,2", 1U}, {"0,4,1", 1U}, {"2,2", 1U}, {"-1", 0U}}) {
    InNewProcess({{"FOOTHILL_DEVICES", "4"}, {"ASCEND_RT_VISIBLE_DEVICES", row.first}}, [&] {
      EXPECT_EQ(DeviceCount(), row.second) << row.first;
      EXPECT_REFUSED(aclrtSetDevice(static_cast<int32_t>(row.second)), 107001, "deviceId is");
    });
  }
}

TEST(SettingsTest, EachLocalRankOfAJobGetsADevice) {
  const auto expect = [](Environment environment, uint32_t count) {
    InNewProcess(environment, [&] { EXPECT_EQ(DeviceCount(), count); });
  };
  expect({{"LOCAL_WORLD_SIZE", "3"}}, 3);
  expect({{"LOCAL_WORLD_SIZE", "3"}, {"FOOTHILL_DEVICES", "2"}}, 2);
  expect({{"LOCAL_WORLD_SIZE", "2"}, {"ASCEND_RT_VISIBLE_DEVICES", "6,7"}}, 2);
  expect({{"LOCAL_WORLD_SIZE", "auto"}}, 1);
}

TEST(SettingsTest, ABadVariableFailsCallsUntilItIsMended) {
  for (const auto& row : Environment{{"FOOTHILL_DEVICES", "0"},
                                     {"FOOTHILL_DEVICES", "65"},
                                     {"FOOTHILL_DEVICES", "2x"},
                                     {"FOOTHILL_DEVICES", "99999999999"},
                                     {"FOOTHILL_THREADS", "0"},
                                     {"FOOTHILL_THREADS", "1025"},
                                     {"FOOTHILL_THREADS", "all"},
                                     {"FOOTHILL_BACKEND", "npu"},
                                     {"FOOTHILL_ISA", "sse9"},
                                     {"FOOTHILL_MEMORY", "-1"},
                                     {"FOOTHILL_MEMORY", "1.5"},
                                     {"FOOTHILL_MEMORY", "1,5G"},
                                     {"FOOTHILL_MEMORY", "inf"},
                                     {"FOOTHILL_MEMORY", "nan"},
                                     {"FOOTHILL_MEMORY", "1GG"},
                                     {"FOOTHILL_MEMORY", "M"},
                                     {"FOOTHILL_MEMORY", "99999999999T"},
                                     {"FOOTHILL_CHECK", "all"},
                                     {"FOOTHILL_CHECK", "off,nan"},
                                     {"FOOTHILL_CHECK", "1,-races"},
                                     {"FOOTHILL_CHECK", "1,"},
                                     {"FOOTHILL_TRACE", "/no/such/trace.json"},
                                     {"FOOTHILL_TRACE", "/dev/null"},
                                     {"FOOTHILL_TRACE", "1"},
                                     {"FOOTHILL_TRACE", "on"},
                                     {"FOOTHILL_TRACE", "True"},
                                     {"ASCEND_LAUNCH_BLOCKING", "2"},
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

TEST(SettingsTest, NamesFollowTheEnvironment) {
  InNewProcess({{"FOOTHILL_SOC_NAME", "Ascend310P3"}, {"FOOTHILL_ISA", "baseline"}}, [] {
    EXPECT_STREQ(aclrtGetSocName(), "Ascend310P3");
    EXPECT_STREQ(foothillGetInstructionSet(), LOWEST_ISA);
  });
}

TEST(SettingsTest, BlockingLaunchesFinishBeforeTheyReturn) {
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

TEST(SettingsTest, TheMemoryCapHoldsForEachDevice) {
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

TEST(SettingsTest, TheLogLevelFiltersLines) {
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

TEST(SettingsTest, ABlankConfigFileCountsAsEmpty) {
  InNewProcess({}, [] {
    for (const char* text : {"\n", "\r\n", " \t\n\n", "\xEF\xBB\xBF", "\xEF\xBB\xBF\r\n"}) {
      EXPECT_OK(InitWith(text));
      EXPECT_OK(aclFinalize());
    }
    EXPECT_OK(InitWith("\xEF\xBB\xBF{\"defaultDevice\": {\"default_device\": \" 0 \"}}\r\n"));
    EXPECT_OK(aclrtSynchronizeDevice());
  });
}

TEST(SettingsTest, AConfigFileInUtf16IsToldToBeUtf8) {
  InNewProcess({}, [] {
    using namespace std::string_literals;
    for (const std::string& text : {"\xFF\xFE{\0}\0"s, "\xFE\xFF\0{\0}"s, "{\0}\0"s}) {
      EXPECT_TRUE(Refused("aclInit", InitWith(text), 100006, {"expected a JSON file in UTF-8"}));
    }
  });
}

TEST(SettingsTest, AConfigFileHasAtMostOneMebibyte) {
  InNewProcess({}, [] {
    const std::string largest = std::string(1 << 19, '[') + std::string(1 << 19, ']');
    EXPECT_TRUE(Refused("aclInit", InitWith(largest + ' '), 100006, {"at most 1 MiB"}));
    EXPECT_OK(InitWith(largest));
  });
}

TEST(SettingsTest, SpacesMaySurroundTheVisibleDevices) {
  for (const char* list : {"0, 1", " 1 ,2 ", "2,0\r"}) {
    InNewProcess({{"FOOTHILL_DEVICES", "4"}, {"ASCEND_RT_VISIBLE_DEVICES", list}},
                 [&] { EXPECT_EQ(DeviceCount(), 2) << list; });
  }
  InNewProcess(
      {{"ASCEND_RT_VISIBLE_DEVICES", "0,7"}, {"ASCEND_GLOBAL_LOG_LEVEL", "2"}},
      [] { EXPECT_EQ(DeviceCount(), 1); }, "WARNING.*ASCEND_RT_VISIBLE_DEVICES ends at \"7\"");
}

// How many reports a second free draws.
uint64_t ReportsOfASecondFree() {
  Buffer buffer(8);
  void* address = buffer.get();
  buffer.Free();
  EXPECT_NE(aclrtFree(address), ACL_SUCCESS);
  uint64_t count = 0;
  EXPECT_OK(foothillTakeReports("use-after-free", &count));
  return count;
}

TEST(SettingsTest, WhiteSpaceAroundAValueIsIgnored) {
  const std::string trace = testing::TempDir() + "foothill-" + std::to_string(getpid()) + ".trace";
  InNewProcess(
      {{"FOOTHILL_BACKEND", "cpu\r"},
       {"FOOTHILL_DEVICES", " 3\r"},
       {"FOOTHILL_ISA", "baseline \r"},
       {"FOOTHILL_MEMORY", "4M\r"},
       {"FOOTHILL_CHECK", "1, -leak\r"},
       {"FOOTHILL_TRACE", (trace + "\r").c_str()},
       {"FOOTHILL_SOC_NAME", "Ascend310P3\r"},
       {"ASCEND_LAUNCH_BLOCKING", "1 "},
       {"ASCEND_GLOBAL_LOG_LEVEL", "3\r"}},
      [] {
        ASSERT_OK(aclrtSetDevice(2));
        EXPECT_STREQ(aclrtGetSocName(), "Ascend310P3");
        EXPECT_STREQ(foothillGetInstructionSet(), LOWEST_ISA);
        EXPECT_EQ(FreeBytes(), 4 << 20);
        EXPECT_EQ(ReportsOfASecondFree(), 1);
      },
      "^foothill: use-after-free");
  EXPECT_TRUE(std::filesystem::remove(trace));
}

TEST(SettingsTest, WordsMayBeInAnyCaseAndSwitchesHaveTheirUsualNames) {
  for (const auto& row :
       {std::pair{"true", 1U}, {"On", 1U}, {"YES", 1U}, {"false", 0U}, {"OFF", 0U}, {"no", 0U}}) {
    InNewProcess(
        {{"FOOTHILL_BACKEND", "CPU"},
         {"FOOTHILL_ISA", "Baseline"},
         {"FOOTHILL_CHECK", row.first},
         {"ASCEND_LAUNCH_BLOCKING", row.first}},
        [&] {
          ASSERT_OK(aclrtSetDevice(0));
          EXPECT_STREQ(foothillGetInstructionSet(), LOWEST_ISA);
          EXPECT_EQ(ReportsOfASecondFree(), row.second) << row.first;
        },
        "");
  }
}

TEST(SettingsTest, TheMemoryCapTakesTheUsualUnits) {
  for (const auto& row : {std::pair{"64m", 65536U},
                          {"64MB", 65536U},
                          {"64 MiB", 65536U},
                          {"0.0625G", 65536U},
                          {"1.5M", 1536U},
                          {"2048B", 2U}}) {
    InNewProcess({{"FOOTHILL_MEMORY", row.first}}, [&] {
      ASSERT_OK(aclrtSetDevice(0));
      EXPECT_EQ(FreeBytes(), row.second << 10) << row.first;
    });
  }
}

TEST(SettingsTest, TheToolkitsVersionCanBeSet) {
  for (const auto& row : {std::pair{" 8.2.rc1\r", "8.2.RC1 8 2 RC1 "},
                          {"8.5.0.alpha001", "8.5.0.alpha001 8 5 0 alpha001"}}) {
    InNewProcess({{"FOOTHILL_CANN_VERSION", row.first}}, [&] {
      aclCANNPackageVersion v;
      ASSERT_OK(aclsysGetCANNVersion(ACL_PKG_NAME_CANN, &v));
      EXPECT_EQ(std::string(v.version) + ' ' + v.majorVersion + ' ' + v.minorVersion + ' ' +
                    v.releaseVersion + ' ' + v.patchVersion,
                row.second);
    });
  }
  for (const char* bad : {"9", "9.1", "9.1.0.", "9.1.0 beta", "v9.1.0"}) {
    InNewProcess({{"FOOTHILL_CANN_VERSION", bad}}, [] {
      EXPECT_REFUSED(aclInit(nullptr), 100000, "FOOTHILL_CANN_VERSION", "9.1.0");
    });
  }
}

TEST(SettingsTest, TheTracerCanBeSwitchedOff) {
  for (const char* word : {"0", "off", "False"}) {
    InNewProcess({{"FOOTHILL_TRACE", word}}, [] {
      std::string folder = testing::TempDir() + "foothill-XXXXXX";
      std::filesystem::current_path(mkdtemp(folder.data()));
      EXPECT_OK(aclrtSetDevice(0));
      EXPECT_EQ(std::filesystem::remove_all(folder), 1);  // the folder alone
    });
  }
}

}  // namespace
}  // namespace foothill::test
