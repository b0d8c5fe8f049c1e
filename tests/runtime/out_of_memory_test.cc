#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <functional>
#include <string>

#include "aclnnop/aclnn_logical_not.h"
#include "failing_new.h"
#include "fixture.h"
#include "foothill/foothill.h"

#define SURVIVES(call) Survives(#call, [&] { return call; })
#define SURVIVES_AS(handle, call) \
  Survives(#call, [&] { return ((handle) = (call)) != nullptr ? ACL_SUCCESS : LastError(); })

namespace foothill::test {
namespace {

aclError LastError() { return aclrtGetLastError(ACL_RT_THREAD_LEVEL); }

void Count(void* counter) { ++*static_cast<int*>(counter); }

// The parameter says whether memory stays exhausted after the first failure in a call.
class OutOfMemoryTest : public testing::TestWithParam<bool> {
 protected:
  // Makes the call's first allocation fail, then its second, and so on until it succeeds.
  void Survives(const char* text, const std::function<aclError()>& call) {
    for (int number = 0;; ++number) {
      aclError code = ACL_SUCCESS;
      bool struck = false;
      {
        const AllocationFailure failure(number, GetParam());
        code = call();
        struck = failure.happened();
      }
      if (!struck) {
        EXPECT_OK(code) << text;
        return;
      }
      ASSERT_TRUE(Refused(text, code, 207001, {"out of memory"})) << text << ", " << number;
      ++refusals_;
    }
  }

  void Start();
  void UseDescriptors();
  void UseStream(aclrtStream stream, bool stalled);
  void UseVirtualMemory(aclrtStream stream);
  void UseGraph(aclrtStream stream);
  void UseEverything();

  int refusals_ = 0;
};

void OutOfMemoryTest::Start() {
  const std::string path = testing::TempDir() + "foothill-" + std::to_string(getpid()) + ".json";
  std::ofstream(path) << R"({"defaultDevice": {"default_device": "0"}, "other": [[1], {"a": 2}]})";
  SURVIVES(aclInit(path.c_str()));
  std::filesystem::remove(path);
  SURVIVES(aclrtSetDevice(0));
}

void OutOfMemoryTest::UseDescriptors() {
  int64_t size = 3;
  aclTensor* tensor = nullptr;
  aclTensorList* list = nullptr;
  aclScalar* scalar = nullptr;
  aclIntArray* array = nullptr;
  aclDataBuffer* buffer = nullptr;
  int64_t* sizes = nullptr;
  uint64_t rank = 0;
  SURVIVES_AS(tensor,
              aclCreateTensor(&size, 1, ACL_INT8, &size, 0, ACL_FORMAT_ND, &size, 1, &size));
  SURVIVES_AS(list, aclCreateTensorList(&tensor, 1));
  SURVIVES_AS(scalar, aclCreateScalar(&size, ACL_INT64));
  SURVIVES_AS(array, aclCreateIntArray(&size, 1));
  SURVIVES_AS(buffer, aclCreateDataBuffer(&size, 8));
  SURVIVES(aclGetViewShape(tensor, &sizes, &rank));
  delete[] sizes;
  SURVIVES(aclDestroyTensorList(list));
  SURVIVES(aclDestroyScalar(scalar));
  SURVIVES(aclDestroyIntArray(array));
  SURVIVES(aclDestroyDataBuffer(buffer));
}

void OutOfMemoryTest::UseStream(aclrtStream stream, bool stalled) {
  const Floats values = {0, 5, 0, 7};
  void* data = nullptr;
  void* large = nullptr;
  void* host = nullptr;
  aclrtEvent event = nullptr;
  SURVIVES(aclrtMalloc(&data, 16, ACL_MEM_MALLOC_HUGE_FIRST));
  SURVIVES(aclrtMalloc(&large, kLarge, ACL_MEM_MALLOC_HUGE_FIRST));
  SURVIVES(aclrtMallocHost(&host, 16));
  SURVIVES(aclrtCreateEventWithFlag(&event, ACL_EVENT_EXTERNAL));
  SURVIVES(aclrtMemset(large, kLarge, 0, kLarge));
  if (stalled) SURVIVES(aclrtStreamWaitEvent(stream, event));
  SURVIVES(aclrtMemsetAsync(large, kLarge, 1, kLarge, nullptr));
  SURVIVES(aclrtMemcpyAsync(data, 16, values.data(), 16, ACL_MEMCPY_HOST_TO_DEVICE, stream));

  // The two overlap, so the launch needs a temporary. It would not survive running twice.
  const Tensor in = NewTensor({3}, data);
  const Tensor out = NewTensor({3}, static_cast<float*>(data) + 1);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  SURVIVES(aclnnLogicalNotGetWorkspaceSize(in.get(), out.get(), &size, &executor));
  SURVIVES(aclnnLogicalNot(nullptr, 0, executor, stream));
  SURVIVES(aclrtMemcpyAsync(host, 16, data, 16, ACL_MEMCPY_DEVICE_TO_HOST, stream));

  int calls = 0;
  SURVIVES(aclrtLaunchCallback(Count, &calls, ACL_CALLBACK_BLOCK, stream));
  SURVIVES(aclrtFree(data));
  SURVIVES(aclrtFree(large));
  // Issuing held commands is the subject of the next test.
  EXPECT_OK(aclrtRecordEvent(event, nullptr));
  EXPECT_OK(aclrtProcessReport(-1));
  SURVIVES(aclrtRecordEvent(event, stream));
  SURVIVES(aclrtSynchronizeDevice());
  EXPECT_EQ(aclrtProcessReport(0), 507012);
  EXPECT_EQ(calls, 1);
  EXPECT_EQ(Floats(static_cast<float*>(host), static_cast<float*>(host) + 4), (Floats{0, 1, 0, 1}));
  SURVIVES(aclrtFreeHost(host));
  SURVIVES(aclrtDestroyEvent(event));
}

void OutOfMemoryTest::UseVirtualMemory(aclrtStream stream) {
  const aclrtPhysicalMemProp properties = PhysicalProperties();
  Bytes host = {1, 2, 3, 4, 0, 0, 0, 0};
  void* lent = nullptr;
  void* address = nullptr;
  aclrtDrvMemHandle handle = nullptr;
  SURVIVES(aclrtReserveMemAddress(&address, kGranule, 0, nullptr, 1));
  SURVIVES(aclrtMallocPhysical(&handle, kGranule, &properties, 0));
  SURVIVES(aclrtMapMem(address, kGranule, 0, handle, 0));
  SURVIVES(aclrtHostRegister(&host[4], 4, ACL_HOST_REGISTER_MAPPED, &lent));
  SURVIVES(foothillRegisterBuffer(host.data(), 4));
  SURVIVES(aclrtMemcpy2d(address, 8, host.data(), 2, 2, 2, ACL_MEMCPY_HOST_TO_DEVICE));
  SURVIVES(aclrtMemcpy2dAsync(lent, 2, address, 8, 2, 2, ACL_MEMCPY_DEVICE_TO_HOST, stream));
  SURVIVES(foothillUnregisterBuffer(host.data(), 4));
  SURVIVES(aclrtHostUnregister(lent));
  EXPECT_EQ(host, (Bytes{1, 2, 3, 4, 1, 2, 3, 4}));
  SURVIVES(aclrtUnmapMem(address));
  SURVIVES(aclrtFreePhysical(handle));
  SURVIVES(aclrtReleaseMemAddress(address));
}

void OutOfMemoryTest::UseGraph(aclrtStream stream) {
  const Buffer values(Floats{0, 5});
  const Buffer buffer(8);
  const Owned event = NewEvent();
  const Owned other = NewStream();
  aclOpExecutor* executor = PlanNot(NewTensor(buffer), NewTensor(buffer));
  aclmdlRI graph = nullptr;
  SURVIVES(aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL));
  SURVIVES(aclrtMemcpyAsync(buffer.get(), 8, values.get(), 8, ACL_MEMCPY_DEVICE_TO_DEVICE, stream));
  SURVIVES(aclrtRecordEvent(event.get(), stream));
  SURVIVES(aclrtStreamWaitEvent(other.get(), event.get()));
  SURVIVES(aclnnLogicalNot(nullptr, 0, executor, other.get()));
  SURVIVES(aclmdlRICaptureEnd(stream, &graph));
  // A replay that is cut short says so with a code of its own. This graph may then run again.
  for (int number = 0;; ++number) {
    EXPECT_OK(aclrtMemset(buffer.get(), 8, 1, 8));
    aclError code = ACL_SUCCESS;
    {
      const AllocationFailure failure(number, GetParam());
      code = aclmdlRIExecuteAsync(graph, stream);
    }
    if (code == ACL_SUCCESS) break;
    ASSERT_EQ(code, buffer.Holds(1) ? 207001 : ACL_ERROR_RT_INTERNAL_ERROR);
  }
  SURVIVES(aclmdlRIDestroy(graph));
  EXPECT_EQ(buffer.ReadFloats(), (Floats{1, 0}));
}

void OutOfMemoryTest::UseEverything() {
  Start();
  aclrtContext context = nullptr;
  aclrtStream stream = nullptr;
  SURVIVES(aclrtCreateContext(&context, 0));
  SURVIVES(aclrtCreateStream(&stream));
  SURVIVES(aclrtSubscribeReport(pthread_self(), stream));
  UseDescriptors();
  UseStream(stream, false);
  UseStream(stream, true);
  UseVirtualMemory(stream);
  UseGraph(stream);
  SURVIVES(aclrtDestroyStream(stream));
  SURVIVES(aclrtDestroyContext(context));
  SURVIVES(aclrtSetDevice(0));
  // The null stream may hold a marker of its latest work, depending on timing. New work drops it.
  Buffer(1).Fill(0, nullptr);
  SURVIVES(aclFinalize());
}

TEST_P(OutOfMemoryTest, EveryFailureIsReportedLeaksNothingAndCanBeRetried) {
  UseEverything();  // also builds what the library keeps for good
  const int64_t live = LiveAllocations();
  const size_t free = FreeBytes();
  UseEverything();
  EXPECT_EQ(LiveAllocations(), live);
  EXPECT_EQ(FreeBytes(), free);
  EXPECT_GT(refusals_, 100);
}

TEST_P(OutOfMemoryTest, AFailureOfHeldWorkIsReportedByTheNextWaitAndNothingHangs) {
  ASSERT_OK(aclrtSetDevice(0));
  const Buffer buffer(kLarge);
  bool struck = true;
  for (int number = 0; struck; ++number) {
    const Owned stream = NewStream();
    const Owned event = NewEvent();
    int calls = 0;
    EXPECT_OK(aclrtSubscribeReport(pthread_self(), stream.get()));
    Hold hold(stream.get());
    LaunchNot(buffer, buffer, stream.get());
    for (int round = 0; round < 8; ++round) {
      EXPECT_OK(aclrtLaunchCallback(Count, &calls, ACL_CALLBACK_NO_BLOCK, stream.get()));
      EXPECT_OK(aclrtRecordEvent(event.get(), stream.get()));
    }
    {
      const AllocationFailure failure(number, GetParam());
      hold.Release();
      struck = failure.happened();
    }
    const Owned follower = NewStream();
    EXPECT_OK(aclrtStreamWaitEvent(follower.get(), event.get()));
    for (aclrtStream waited : {follower.get(), stream.get()}) {
      EXPECT_EQ(aclrtSynchronizeStream(waited), struck ? 207001 : ACL_SUCCESS) << number;
      EXPECT_OK(aclrtSynchronizeStream(waited));
    }
    EXPECT_OK(aclrtSynchronizeEvent(event.get()));
    while (calls < 8) ASSERT_OK(aclrtProcessReport(-1));
  }
}

TEST_P(OutOfMemoryTest, ARefusalThatCannotBeWordedIsStillARefusal) {
  aclError code = ACL_SUCCESS;
  {
    const AllocationFailure failure(0, GetParam());
    code = aclrtGetRunMode(nullptr);
  }
  EXPECT_TRUE(Refused("aclrtGetRunMode", code, 207001, {"out of memory"}));
}

// The checker needs far more memory than the calls do, so it must not be what fails them.
TEST(CheckerOutOfMemoryTest, TheProgramGoesOnAndTheCheckFails) {
  if (*EMULATOR != 0) GTEST_SKIP() << "GoogleTest cannot start this program in the emulator";
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    setenv("FOOTHILL_CHECK", "1", 1);
    aclrtSetDevice(0);
    const Buffer buffer(8);
    aclError code = ACL_SUCCESS;
    {
      const AllocationFailure failure(0, false);
      code = aclrtMemset(buffer.get(), 8, 1, 8);
    }
    if (code == ACL_SUCCESS && buffer.Holds(1)) std::fputs("filled\n", stderr);
    std::exit(0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(66), "checker has stopped.*filled");
}

INSTANTIATE_TEST_SUITE_P(OnceOrLasting, OutOfMemoryTest, testing::Bool());

}  // namespace
}  // namespace foothill::test
