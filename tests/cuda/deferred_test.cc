// Failures that the GPU finds after later work has been queued. Nothing runs here until a test
// waits for it, so the host never knows of a failure in advance.

#include <algorithm>
#include <array>
#include <cstring>

#include "aclnnop/aclnn_index_select.h"
#include "emulated_gpu.h"

namespace foothill::test {
namespace {

constexpr aclError kBadIndex = ACL_ERROR_RT_AICORE_EXCEPTION;

class CudaDeferred : public RuntimeTest {
 protected:
  CudaDeferred() { KeepGpuBusy(); }

  void Fail(aclrtStream stream) const { EXPECT_OK(bad_.Launch(out_, stream)); }

  // A launch that can fail and does not. It sets `out_` to 4.
  void Succeed(aclrtStream stream) const {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    EXPECT_OK(aclnnIndexSelectGetWorkspaceSize(NewTensor(table_).get(), 0,
                                               NewView(index_.get(), {1}, {1}, 0, ACL_INT32).get(),
                                               NewTensor(out_).get(), &size, &executor));
    EXPECT_OK(aclnnIndexSelect(nullptr, size, executor, stream));
  }

  static Owned NewStoppingStream() {
    Owned stream = NewStream();
    EXPECT_OK(aclrtSetStreamFailureMode(stream.get(), ACL_STOP_ON_FAILURE));
    return stream;
  }

  static void HandOver(const Owned& from, const Owned& to) {
    EXPECT_OK(aclrtStreamWaitEvent(to.get(), Recorded(from.get()).get()));
  }

  // Queues every kind of copy and fill behind a launch that fails or not, and checks the targets.
  void CopyAndFillBehind(bool fails) const;

  const BadSelect bad_{};
  const Buffer table_{Floats{3, 4}};
  const Buffer index_{Floats{std::bit_cast<float>(1)}};
  const Buffer out_{Floats{9}};
  const Buffer sum_{Floats{1}};
  const Owned first_ = NewStoppingStream();
  const Owned second_ = NewStoppingStream();
};

void CudaDeferred::CopyAndFillBehind(bool fails) const {
  constexpr size_t kSize = 64;
  const Bytes pattern = Pattern(kSize);
  const Buffer source(kSize), words(kSize), bytes(kSize), rows(kSize), filled(kSize);
  const Buffer uploaded(kSize), shifted(kSize), fetched(kSize);
  const Owned pinned = NewPinned(kSize);
  std::memset(pinned.get(), 0, kSize);
  ASSERT_OK(aclrtSetDevice(1));
  const Buffer far_source(kSize), far_target(kSize), far_filled(kSize);
  ASSERT_OK(aclrtSetDevice(0));
  for (const Buffer* buffer : {&source, &shifted, &far_source}) {
    ASSERT_OK(aclrtMemcpy(buffer->get(), kSize, pattern.data(), kSize, ACL_MEMCPY_HOST_TO_DEVICE));
  }
  aclrtStream stream = first_.get();
  const auto copy = [&](void* to, const void* from, size_t count) {
    EXPECT_OK(aclrtMemcpyAsync(to, count, from, count, ACL_MEMCPY_DEFAULT, stream));
  };
  {
    const NoWaits no_waits;
    fails ? Fail(stream) : Succeed(stream);
    words.CopyFrom(source, stream);
    copy(bytes.at(1), source.at(2), 3);
    EXPECT_OK(aclrtMemcpy2dAsync(rows.get(), 16, source.get(), 24, 8, 2,
                                 ACL_MEMCPY_DEVICE_TO_DEVICE, stream));
    filled.Fill(0x9A, stream);
    EXPECT_OK(aclrtMemsetAsync(filled.at(1), 3, 0xF1, 3, stream));
    copy(uploaded.get(), pattern.data(), kSize);
    copy(shifted.at(1), shifted.get(), kSize - 1);
    copy(pinned.get(), source.get(), kSize);
    fetched.CopyFrom(far_source, stream);
    far_target.CopyFrom(source, stream);
    far_filled.Fill(5, stream);
  }
  EXPECT_EQ(aclrtSynchronizeStream(stream), fails ? kBadIndex : ACL_SUCCESS);

  const Bytes zeros(kSize);
  const auto changed = [&](Bytes start, std::initializer_list<std::array<int, 3>> moves) {
    for (const auto& [to, from, count] : moves) std::copy_n(&pattern[from], count, &start[to]);
    return start;
  };
  Bytes fills(kSize, 0x9A);
  std::fill_n(&fills[1], 3, 0xF1);
  for (const Buffer* whole : {&words, &uploaded, &fetched, &far_target}) {
    EXPECT_EQ(whole->Read(), fails ? zeros : pattern);
  }
  EXPECT_EQ(Download(pinned.get(), kSize), fails ? zeros : pattern);
  EXPECT_EQ(bytes.Read(), fails ? zeros : changed(zeros, {{1, 2, 3}}));
  EXPECT_EQ(rows.Read(), fails ? zeros : changed(zeros, {{0, 0, 8}, {16, 24, 8}}));
  EXPECT_EQ(shifted.Read(), fails ? pattern : changed(pattern, {{1, 0, kSize - 1}}));
  EXPECT_EQ(filled.Read(), fails ? zeros : fills);
  EXPECT_TRUE(far_filled.Holds(fails ? 0 : 5));
}

TEST_F(CudaDeferred, ALaunchThatCanFailDoesNotWait) {
  {
    const NoWaits no_waits;
    for (int round = 0; round < 1500; ++round) Succeed(first_.get());
    HandOver(first_, second_);
    LaunchAdd(sum_, out_, second_.get());
  }
  Finish(second_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{5});
}

TEST_F(CudaDeferred, TheOutputsOfWorkBehindAnUnknownFailureAreSpoiled) {
  const Buffer earlier(Floats{2});
  const Buffer elsewhere(Floats{2});
  const Owned side = NewStream();
  Succeed(stream_);
  LaunchAdd(earlier, earlier, stream_);
  Fail(stream_);
  LaunchAdd(sum_, out_, stream_);
  EXPECT_OK(aclrtStreamWaitEvent(side.get(), Recorded(stream_).get()));
  elsewhere.CopyFrom(sum_, side.get());
  float value = 0;
  for (const Buffer* spoiled : {&out_, &sum_, &elsewhere}) {
    EXPECT_REFUSED(aclrtMemcpy(&value, 4, spoiled->get(), 4, ACL_MEMCPY_DEVICE_TO_HOST), kBadIndex,
                   "index holds 7");
  }
  EXPECT_EQ(earlier.ReadFloats(), Floats{4});
  EXPECT_EQ(aclrtSynchronizeDevice(), kBadIndex);
  EXPECT_EQ(elsewhere.ReadFloats(), Floats{5});
}

TEST_F(CudaDeferred, AStoppingStreamSkipsEveryCopyAndFill) { CopyAndFillBehind(true); }

TEST_F(CudaDeferred, AStoppingStreamRunsEveryCopyAndFillIfNothingFails) {
  CopyAndFillBehind(false);
}

TEST_F(CudaDeferred, AStagedUploadIsSkippedToo) {
  Emulate("little-pinned-memory");
  const Buffer target(100);
  const Bytes pattern = Pattern(target.size());
  Fail(first_.get());
  EXPECT_OK(Upload(target, pattern.data(), first_.get()));
  EXPECT_EQ(aclrtSynchronizeStream(first_.get()), kBadIndex);
  EXPECT_TRUE(target.Holds(0));
  Succeed(first_.get());
  EXPECT_OK(Upload(target, pattern.data(), first_.get()));
  Finish(first_.get());
  EXPECT_EQ(target.Read(), pattern);
}

TEST_F(CudaDeferred, AFailureStopsAChainOfStreamsOnTwoGpus) {
  ASSERT_OK(aclrtSetDevice(1));
  const Owned far = NewStoppingStream();
  const Buffer far_sum(Floats{1});
  {
    const NoWaits no_waits;
    LaunchAdd(far_sum, far_sum, far.get());
    Fail(first_.get());
    HandOver(first_, second_);
    LaunchAdd(sum_, sum_, second_.get());
    HandOver(second_, far);
    LaunchAdd(far_sum, far_sum, far.get());
  }
  EXPECT_REFUSED(aclrtSynchronizeStream(far.get()), kBadIndex, "index holds 7");
  EXPECT_EQ(far_sum.ReadFloats(), Floats{2});
  EXPECT_EQ(aclrtSynchronizeStream(second_.get()), kBadIndex);
  EXPECT_EQ(aclrtSynchronizeStream(first_.get()), kBadIndex);
  EXPECT_EQ(sum_.ReadFloats(), Floats{1});
}

TEST_F(CudaDeferred, AFailureBehindTheRecordDoesNotReachTheWaiter) {
  Succeed(first_.get());
  const Owned event = Recorded(first_.get());
  Fail(first_.get());
  EXPECT_OK(aclrtStreamWaitEvent(second_.get(), event.get()));
  LaunchAdd(sum_, out_, second_.get());
  EXPECT_EQ(aclrtSynchronizeStream(first_.get()), kBadIndex);
  Finish(second_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{5});
}

// The GPU comes to the waits of the later streams only after the report.
TEST_F(CudaDeferred, WorkAfterAReportRunsThoughItsStreamLagsBehind) {
  const Owned third = NewStoppingStream();
  const Buffer other(Floats{1});
  Fail(first_.get());
  HandOver(first_, second_);
  HandOver(second_, third);
  LaunchAdd(sum_, sum_, third.get());
  EXPECT_EQ(aclrtSynchronizeStream(first_.get()), kBadIndex);
  Succeed(second_.get());
  LaunchAdd(other, out_, second_.get());
  HandOver(second_, third);
  LaunchAdd(sum_, other, third.get());
  EXPECT_EQ(aclrtSynchronizeStream(third.get()), kBadIndex);
  EXPECT_EQ(aclrtSynchronizeStream(second_.get()), kBadIndex);
  EXPECT_EQ(sum_.ReadFloats(), Floats{6});
}

TEST_F(CudaDeferred, AStreamReportsItsOwnEarlierFailureBeforeAnInheritedOne) {
  EXPECT_OK(aclrtMemset(index_.get(), 4, 0xFF, 4));
  Succeed(second_.get());
  Fail(first_.get());
  HandOver(first_, second_);
  EXPECT_REFUSED(aclrtSynchronizeStream(first_.get()), kBadIndex, "index holds 7");
  EXPECT_REFUSED(aclrtSynchronizeStream(second_.get()), kBadIndex, "index holds -1");
}

TEST_F(CudaDeferred, ANewStreamKnowsNothingOfADestroyedOnesFailure) {
  aclrtStream doomed = NewStoppingStream().release();
  Fail(doomed);
  EXPECT_EQ(aclrtDestroyStream(doomed), kBadIndex);
  Succeed(first_.get());
  LaunchAdd(sum_, out_, first_.get());
  Finish(first_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{5});
}

TEST_F(CudaDeferred, AReceiptThatCannotBeQueuedIsReported) {
  const int64_t before = Count("cudaLaunchKernelEx");
  Succeed(first_.get());
  FailCall("cudaLaunchKernelEx", 701, static_cast<int>(Count("cudaLaunchKernelEx") - before) - 1);
  Succeed(first_.get());
  EXPECT_REFUSED(aclrtSynchronizeStream(first_.get()), 507000, "CUDA error 701");
  LaunchAdd(sum_, out_, first_.get());
  Finish(first_.get());
  EXPECT_EQ(sum_.ReadFloats(), Floats{5});
}

}  // namespace
}  // namespace foothill::test
