// Operands are compared with their allocations, whether or not the checker is on.
#include <optional>
#include <random>

#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_median.h"
#include "fixture.h"

namespace foothill::test {
namespace {

constexpr aclError kRefused = ACL_ERROR_RT_PARAM_INVALID;

class BoundsTest : public RuntimeTest {
 protected:
  // The checker words the refusal itself.
  static testing::AssertionResult Refuses(aclError code, std::string_view text) {
    return Refused("aclnnInplaceZero", code, kRefused, {"selfRef", Checking() ? "report" : text});
  }

  aclError Zero(void* data, int64_t length, int64_t stride = 1, int64_t offset = 0) {
    const aclError code = LaunchZero(NewView(data, {length}, {stride}, offset), stream_);
    if (code == ACL_SUCCESS) Finish(stream_);
    return code;
  }
};

TEST_F(BoundsTest, AStrideOrAnOffsetCannotLeadToAnotherBlock) {
  Draws({"out-of-bounds"});
  const Floats ones(4, 1);
  const Buffer first(ones);
  const Buffer second(ones);
  for (const auto& [from, to] : {std::pair(&first, &second), std::pair(&second, &first)}) {
    const int64_t distance = (to->at(0) - from->at(0)) / 4;
    const char* text = distance > 0 ? "past the end of its allocation" : "before the start";
    EXPECT_TRUE(Refuses(Zero(from->get(), 2, distance), text));
    EXPECT_TRUE(Refuses(Zero(from->get(), 1, 1, distance), text));
  }
  EXPECT_EQ(first.ReadFloats(), ones);
  EXPECT_EQ(second.ReadFloats(), ones);
}

TEST_F(BoundsTest, AnOffsetCannotLeadIntoTheBlockOfAnotherOperand) {
  Draws({"out-of-bounds"});
  const Floats ones(4, 1);
  const Buffer in(ones);
  const Buffer other(ones);
  const int64_t distance = (in.at(0) - other.at(0)) / 4;
  aclOpExecutor* const executor = PlanNot(NewTensor(in), NewView(other.get(), {4}, {1}, distance));
  EXPECT_EQ(aclnnLogicalNot(nullptr, 0, executor, stream_), kRefused);
  EXPECT_OK(aclDestroyAclOpExecutor(executor));
  EXPECT_EQ(in.ReadFloats(), ones);
}

TEST_F(BoundsTest, AViewRunsExactlyIfItFitsInThePaddedBlock) {
  Draws({"out-of-bounds"});
  std::mt19937 random(1);
  const auto draw = [&](int64_t low, int64_t high) {
    return std::uniform_int_distribution<int64_t>(low, high)(random);
  };
  const Buffer block(64);
  constexpr int64_t kPadded = 24;  // elements
  for (int round = 0; round < 300; ++round) {
    const int64_t length = draw(1, 9);
    const int64_t stride = draw(1, 4) * (round % 2 == 0 ? 1 : -1);
    const int64_t start = draw(0, 15);
    const int64_t offset = draw(-8, 16);
    const int64_t first = start + offset;
    const int64_t last = first + (length - 1) * stride;
    const bool fits = std::min(first, last) >= 0 && std::max(first, last) < kPadded;
    EXPECT_EQ(Zero(block.at(4 * start), length, stride, offset), fits ? ACL_SUCCESS : kRefused);
  }
  EXPECT_EQ(Zero(block.get(), 2, -(int64_t{1} << 60)), kRefused);
}

TEST_F(BoundsTest, AFreedBlockNeverLeadsToOtherData) {
  Draws({"use-after-free"});
  for (const size_t size : {size_t{16}, size_t{64} << 10, kLarge}) {
    Buffer block(size);
    void* stale = block.get();
    block.Free();
    const std::vector<Bytes> others(OnCpu() ? 8 : 0, Bytes(size, 1));
    EXPECT_TRUE(Refuses(Zero(stale, static_cast<int64_t>(size / 4)), "freed"));
    // CUDA takes the addresses back, so there a copy cannot tell them from the host's.
    if (!OnCpu()) continue;
    Bytes host(size, 2);
    EXPECT_REFUSED(aclrtMemset(stale, size, 0, size), kRefused, "freed");
    EXPECT_REFUSED(aclrtMemcpy(host.data(), size, stale, size, ACL_MEMCPY_DEVICE_TO_HOST), kRefused,
                   "freed");
    EXPECT_REFUSED(
        aclrtMemcpyAsync(stale, size, host.data(), size, ACL_MEMCPY_HOST_TO_DEVICE, stream_),
        kRefused, "freed");
    for (const Bytes& other : others) EXPECT_TRUE(other == Bytes(size, 1));
  }
}

TEST_F(BoundsTest, FreedHostBlocksAndReservationsAreKnownToo) {
  Draws({"use-after-free"});
  void* host = nullptr;
  ASSERT_OK(aclrtMallocHost(&host, 64));
  EXPECT_OK(aclrtFreeHost(host));
  EXPECT_TRUE(Refuses(Zero(host, 1), "freed"));
  EXPECT_TRUE(Refuses(Zero(Destroyed(NewReservation(kGranule)), 1), "freed"));
}

TEST_F(BoundsTest, ALaunchOrAReplayNeedsAllItsAddressesMapped) {
  Draws({"out-of-bounds", "use-after-free"});
  const Owned range = NewReservation(2 * kGranule);
  const Owned physical = NewPhysical(kGranule);
  Owned mapping = NewMapping(range, 0, kGranule, physical);
  EXPECT_OK(Zero(range.get(), kGranule / 4));
  EXPECT_TRUE(Refuses(Zero(range.get(), kGranule / 4 + 1), "not mapped"));

  const Owned graph =
      Capture(stream_, [&] { EXPECT_OK(LaunchZero(NewTensor({4}, range.get()), stream_)); });
  mapping.reset();
  EXPECT_EQ(aclmdlRIExecuteAsync(graph.get(), stream_), kRefused);
  mapping = NewMapping(range, 0, kGranule, physical);
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
  Finish(stream_);
}

TEST_F(BoundsTest, TheWorkspaceIsCheckedToo) {
  if (!OnCpu()) GTEST_SKIP() << "only the CPU asks for one";
  Draws({"out-of-bounds"});
  const Buffer in(kLarge);
  const Buffer out(4);
  const Buffer workspace(16);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  ASSERT_OK(
      aclnnNanMedianGetWorkspaceSize(NewTensor(in).get(), NewTensor(out).get(), &size, &executor));
  ASSERT_GT(size, 1024);
  EXPECT_REFUSED(aclnnNanMedian(workspace.get(), size, executor, stream_), kRefused, "workspace");
  EXPECT_OK(aclDestroyAclOpExecutor(executor));
}

TEST_F(BoundsTest, ATensorMustStayWithinItsRegisteredRange) {
  Draws({"out-of-bounds"});
  Floats host(8, 1);
  void* lent = nullptr;
  ASSERT_OK(aclrtHostRegister(host.data(), 16, ACL_HOST_REGISTER_MAPPED, &lent));
  EXPECT_TRUE(Refuses(Zero(lent, 5), "past the end of its registered range"));
  EXPECT_OK(Zero(lent, 4));
  EXPECT_OK(aclrtHostUnregister(lent));
  EXPECT_EQ(host, (Floats{0, 0, 0, 0, 1, 1, 1, 1}));
}

TEST_F(BoundsTest, LiveBlocksNeverShareAByte) {
  std::mt19937 random(2);
  std::vector<std::optional<Buffer>> blocks(40);
  for (int round = 0; round < 1000; ++round) {
    const auto index = static_cast<uint8_t>(random() % blocks.size());
    std::optional<Buffer>& block = blocks[index];
    ASSERT_TRUE(!block || block->Holds(index)) << round;
    block.emplace(1 + (random() % (size_t{3} << 20) >> random() % 20));
    EXPECT_OK(aclrtMemset(block->get(), block->size(), index, block->size()));
  }
}

TEST_F(BoundsTest, OnlyTheCpuBorrowsOrdinaryHostMemory) {
  if (Checking()) GTEST_SKIP() << "the checker wants such memory registered";
  Floats lent(4, 1);
  EXPECT_EQ(Zero(lent.data(), 4), OnCpu() ? ACL_SUCCESS : kRefused);
  EXPECT_EQ(lent, Floats(4, OnCpu() ? 0 : 1));
  const Buffer block(Floats{1});
  const auto distance = static_cast<int64_t>(reinterpret_cast<uintptr_t>(block.get()) -
                                             reinterpret_cast<uintptr_t>(lent.data()));
  EXPECT_TRUE(Refuses(Zero(lent.data(), 2, distance / 4), "reaches beyond"));
  EXPECT_EQ(block.ReadFloats(), Floats{1});
}

}  // namespace
}  // namespace foothill::test
