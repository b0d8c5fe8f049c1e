// The runtime within the limits that ulimit sets.
#include <sys/resource.h>
#include <unistd.h>

#include <fstream>

#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"
#include "process.h"

namespace foothill::test {
namespace {

constexpr size_t kMiB = size_t{1} << 20;

void SetLimit(int resource, rlim_t bytes) {
  rlimit limit{};
  ASSERT_EQ(getrlimit(resource, &limit), 0);
  limit.rlim_cur = bytes;
  ASSERT_EQ(setrlimit(resource, &limit), 0);
}

TEST(LimitsTest, PhysicalMemoryIsUsedAgainAndStopsAtTheFileSizeLimit) {
  InNewProcess({}, [] {
    SetLimit(RLIMIT_FSIZE, 8 * kGranule);
    for (int round = 0; round < 40; ++round) ASSERT_NE(NewPhysical(kGranule), nullptr);

    // Every other granule is freed, and the gaps together hold a larger allocation.
    std::vector<Owned> singles;
    singles.reserve(8);
    for (int i = 0; i < 8; ++i) singles.push_back(NewPhysical(kGranule));
    const aclrtPhysicalMemProp properties = PhysicalProperties();
    aclrtDrvMemHandle more = nullptr;
    EXPECT_REFUSED(aclrtMallocPhysical(&more, 1, &properties, 0), 207001, "ulimit -f");
    for (int i = 0; i < 8; i += 2) singles[i].reset();
    const Owned range = NewReservation(5 * kGranule);
    const Owned spread = NewMapping(range, 0, 4 * kGranule, NewPhysical(4 * kGranule));
    const Owned single = NewMapping(range, 4 * kGranule, kGranule, singles[1]);
    const auto granule = [&](int i) { return static_cast<char*>(range.get()) + i * kGranule; };
    for (int i = 0; i < 5; ++i) EXPECT_OK(aclrtMemset(granule(i), kGranule, i, kGranule));
    for (int i = 0; i < 5; ++i) EXPECT_TRUE(Download(granule(i), kGranule) == Bytes(kGranule, i));
  });
}

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // which map terabytes
class AddressSpaceTest : public testing::Test {
 protected:
  void SetUp() override {
    if (*EMULATOR != 0) GTEST_SKIP() << "the emulator ignores the limit";
  }

  static size_t Mapped() { return Usage(0); }
  static size_t Resident() { return Usage(1); }

  static size_t Usage(int field) {
    size_t pages[2] = {};
    std::ifstream("/proc/self/statm") >> pages[0] >> pages[1];
    return pages[field] * sysconf(_SC_PAGESIZE);
  }
};

TEST_F(AddressSpaceTest, AStreamTakesLittleOfIt) {
  InNewProcess({}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    const Buffer sum(Floats{0});
    const Buffer one(Floats{1});
    std::vector<Owned> streams;
    const size_t before = Mapped();
    for (int i = 0; i < 200; ++i) {
      LaunchAdd(sum, one, streams.emplace_back(NewStream()).get());
      Finish(streams.back().get());
    }
    EXPECT_LT(Mapped() - before, 200 * kMiB / 2);
    EXPECT_EQ(sum.ReadFloats(), Floats{200});
  });
}

TEST_F(AddressSpaceTest, DeviceMemoryCanFillALimitAndLeavesItToTheHostAgain) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    SetLimit(RLIMIT_AS, Mapped() + 512 * kMiB);
    for (const size_t size : {kMiB / 10, kMiB, 2 * kMiB, 100 * kMiB, 9 * kMiB, 440 * kMiB}) {
      std::vector<Owned> blocks;
      for (size_t total = size; total <= 440 * kMiB; total += size) {
        void* block = nullptr;
        ASSERT_OK(aclrtMalloc(&block, size, ACL_MEM_MALLOC_HUGE_FIRST));
        blocks.emplace_back(block, aclrtFree);
      }
    }
    void* more = nullptr;
    EXPECT_REFUSED(aclrtMalloc(&more, 600 * kMiB, ACL_MEM_MALLOC_HUGE_FIRST), 207001, "refused");
    EXPECT_NO_THROW(Bytes().reserve(400 * kMiB));
  });
}

TEST_F(AddressSpaceTest, AStalePointerIsStillKnownUnderALimit) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    SetLimit(RLIMIT_AS, Mapped() + 256 * kMiB);
    void* stale = nullptr;
    ASSERT_OK(aclrtMalloc(&stale, 150 * kMiB, ACL_MEM_MALLOC_HUGE_FIRST));
    EXPECT_OK(aclrtFree(stale));
    Bytes other;
    other.reserve(150 * kMiB);
    EXPECT_EQ(LaunchZero(NewTensor({1024}, stale), nullptr), 107000);
  });
}

TEST_F(AddressSpaceTest, TheMemoryOfSmallBlocksServesOtherSizesAndIsReturned) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, [] {
    ASSERT_OK(aclrtSetDevice(0));
    const size_t before = Resident();
    for (size_t size = 600; size < 3400; size += 300) {
      std::vector<Buffer> blocks;
      while (blocks.size() * size < 12 * kMiB) blocks.emplace_back(size);
    }
    EXPECT_LT(Resident() - before, 48 * kMiB);
  });
}

TEST_F(AddressSpaceTest, AReplayThatLacksItsTemporaryHasNoEffect) {
  InNewProcess({{"FOOTHILL_CHECK", "0"}}, [] {
    UseTheWorker();
    constexpr int64_t kCount = 16 * kMiB;
    const Buffer counter(Floats{0});
    const Buffer one(Floats{1});
    const Buffer data(4 * (kCount + 1));
    const Owned graph = Capture(nullptr, [&] {
      LaunchAdd(counter, one, nullptr);
      // The two overlap, so the launch needs a temporary.
      aclOpExecutor* shift =
          PlanNot(NewTensor({kCount}, data.get()), NewTensor({kCount}, data.at(4)));
      EXPECT_OK(aclnnLogicalNot(nullptr, 0, shift, nullptr));
    });
    SetLimit(RLIMIT_AS, Mapped() + 16 * kMiB);
    EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), nullptr), 207001, "out of memory");
    SetLimit(RLIMIT_AS, RLIM_INFINITY);
    EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), nullptr));
    Finish(nullptr);
    EXPECT_EQ(counter.ReadFloats(), Floats{1});
    EXPECT_EQ(data.ReadFloats().back(), 1);
  });
}
#endif

}  // namespace
}  // namespace foothill::test
