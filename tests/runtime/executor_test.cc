#include <numeric>

#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_median.h"
#include "aclnnop/aclnn_softmax.h"
#include "fixture.h"
#include "foothill/foothill.h"

namespace foothill::test {
namespace {

class ExecutorTest : public RuntimeTest {
 protected:
  aclnnStatus Launch(aclOpExecutor* executor) {
    return aclnnLogicalNot(nullptr, 0, executor, stream_);
  }

  const Floats result_ = {1, 0, 1};
  const Buffer in_{Floats{0, 5, 0}};
  const Buffer out_{Floats{7, 7, 7}};
  const Buffer spare_{Floats{7, 7, 7}};
  const Tensor self_ = NewTensor(in_);
  const Tensor target_ = NewTensor(out_);
  uint64_t size_ = 99;
  aclOpExecutor* executor_ = nullptr;
};

TEST_F(ExecutorTest, PhaseOneNamesItselfAndWritesBothResults) {
  const Tensor matrix = NewTensor({1, 3}, in_.get());
  executor_ = reinterpret_cast<aclOpExecutor*>(&size_);
  EXPECT_REFUSED(aclnnSoftmaxGetWorkspaceSize(matrix.get(), 2, matrix.get(), &size_, &executor_),
                 161002, "dim is 2", "-2..1");
  EXPECT_EQ(size_, 0);
  EXPECT_EQ(executor_, nullptr);
}

TEST_F(ExecutorTest, PhaseOneLooksForNullsFirst) {
  Draws({"handle"});
  aclTensor* good = self_.get();
  aclTensor* stale = Destroyed(NewTensor(in_));
  EXPECT_REFUSED(aclnnLogicalNotGetWorkspaceSize(stale, nullptr, &size_, &executor_), 161001,
                 "out is null");
  EXPECT_REFUSED(aclnnLogicalNotGetWorkspaceSize(stale, good, nullptr, &executor_), 161001,
                 "workspaceSize is null");
  EXPECT_REFUSED(aclnnLogicalNotGetWorkspaceSize(stale, good, &size_, nullptr), 161001,
                 "executor is null");
  EXPECT_REFUSED(aclnnLogicalNotGetWorkspaceSize(stale, good, &size_, &executor_), 107000,
                 "self is 0x", "already destroyed");
}

TEST_F(ExecutorTest, EqualCallsKeepTheirOwnTensorsWhileOtherPlansComeAndGo) {
  const Tensor other = NewTensor(spare_);
  aclOpExecutor* const first = PlanNot(self_, target_);
  aclOpExecutor* const second = PlanNot(target_, other);
  for (int64_t length = 1; length < 5000; ++length) {
    const Tensor unbound = NewTensor({length}, nullptr);
    ASSERT_OK(aclDestroyAclOpExecutor(PlanNot(unbound, unbound)));
  }
  EXPECT_OK(Launch(first));
  EXPECT_OK(Launch(second));
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), result_);
  EXPECT_EQ(spare_.ReadFloats(), (Floats{0, 1, 0}));
}

TEST_F(ExecutorTest, ALaunchUsesUpAnOrdinaryExecutor) {
  Draws({"handle"});
  executor_ = PlanNot(self_, target_);
  EXPECT_OK(Launch(executor_));
  aclOpExecutor* next = PlanNot(self_, NewTensor(spare_));
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, executor_, stream_), 107000, "already launched");
  EXPECT_REFUSED(aclDestroyAclOpExecutor(executor_), 107000, "already launched");
  EXPECT_REFUSED(aclSetAclOpExecutorRepeatable(executor_), 107000, "already launched");
  EXPECT_OK(Launch(next));
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), result_);
  EXPECT_EQ(spare_.ReadFloats(), result_);
}

TEST_F(ExecutorTest, ANewAddressOfADescriptorServesOnlyLaterPlans) {
  executor_ = PlanNot(self_, target_);
  EXPECT_OK(aclSetRawTensorAddr(target_.get(), spare_.get()));
  EXPECT_OK(Launch(executor_));
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), result_);
  EXPECT_EQ(spare_.ReadFloats(), Floats(3, 7));
  EXPECT_OK(Launch(PlanNot(self_, target_)));
  Finish(stream_);
  EXPECT_EQ(spare_.ReadFloats(), result_);
  EXPECT_REFUSED(aclSetRawTensorAddr(nullptr, spare_.get()), 161001, "tensor is null");
}

TEST_F(ExecutorTest, ARefusedLaunchKeepsTheExecutor) {
  const Tensor unbound = NewTensor({3}, nullptr);
  executor_ = PlanNot(self_, unbound);
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, nullptr, stream_), 161001, "executor is null");
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, executor_, &size_), 107000, "stream is 0x");
  EXPECT_REFUSED(aclnnLogit(nullptr, 0, executor_, stream_), 161002,
                 "planned by aclnnLogicalNotGetWorkspaceSize", "aclnnLogitGetWorkspaceSize");
  EXPECT_REFUSED(aclnnLogicalNot(nullptr, 0, executor_, stream_), 161001, "out has a null data");
  EXPECT_OK(aclSetTensorAddr(executor_, 1, unbound.get(), out_.get()));
  EXPECT_OK(Launch(executor_));
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), result_);
}

TEST_F(ExecutorTest, AnUnlaunchedExecutorCanBeDestroyed) {
  Draws({"handle"});
  executor_ = PlanNot(self_, target_);
  EXPECT_OK(aclDestroyAclOpExecutor(executor_));
  EXPECT_EQ(Launch(executor_), 107000);
  EXPECT_OK(aclDestroyAclOpExecutor(nullptr));
  EXPECT_REFUSED(aclSetAclOpExecutorRepeatable(nullptr), 161001, "executor is null");
}

TEST_F(ExecutorTest, DescriptorsMayGoBeforeTheStreamRuns) {
  Draws({"missing-sync"});
  Hold hold(stream_);
  LaunchNot(in_, out_, stream_);
  const Tensor reuser = NewTensor({1}, spare_.get());
  EXPECT_EQ(out_.ReadFloats(), Floats(3, 7));
  hold.Release();
  EXPECT_OK(aclrtSynchronizeStream(stream_));
  EXPECT_EQ(out_.ReadFloats(), result_);
}

TEST_F(ExecutorTest, PhaseTwoMayComeFromAnotherThread) {
  executor_ = PlanNot(self_, target_);
  std::thread([&] { EXPECT_OK(Launch(executor_)); }).join();
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), result_);
}

TEST_F(ExecutorTest, TheInputAndTheWorkspaceMayBeFreedAfterTheLaunch) {
  Draws({"use-after-free"});
  Floats values((1 << 20) + 1);
  std::iota(values.begin(), values.end(), 0.0F);
  for (const bool stalled : {false, true}) {
    Buffer in(values);
    const Buffer median(sizeof(float));
    ASSERT_OK(aclnnNanMedianGetWorkspaceSize(NewTensor(in).get(), NewTensor(median).get(), &size_,
                                             &executor_));
    ASSERT_EQ(size_ > 0, std::string_view(foothillGetBackendName()) == "cpu");
    Buffer workspace(size_ > 0 ? size_ : 1);
    if (size_ > 0) {
      EXPECT_REFUSED(aclnnNanMedian(nullptr, size_, executor_, stream_), 161001,
                     "workspace is null");
      EXPECT_REFUSED(aclnnNanMedian(workspace.get(), size_ - 1, executor_, stream_), 161002,
                     "workspaceSize is");
    }
    Hold hold(stream_);
    if (!stalled) hold.Release();
    EXPECT_OK(aclnnNanMedian(workspace.get(), size_, executor_, stream_));
    in.Free();
    workspace.Free();
    hold.Release();
    EXPECT_OK(aclrtSynchronizeStream(stream_));
    EXPECT_EQ(median.ReadFloats(), Floats{1 << 19});
  }
}

TEST_F(ExecutorTest, EachLaunchOfARepeatableExecutorKeepsItsAddresses) {
  Tensor from = NewTensor(in_);
  Tensor to = NewTensor(out_);
  executor_ = PlanNot(from, to);
  EXPECT_OK(aclSetAclOpExecutorRepeatable(executor_));
  Hold hold(stream_);
  EXPECT_OK(Launch(executor_));
  EXPECT_OK(aclSetInputTensorAddr(executor_, 0, from.get(), out_.get()));
  EXPECT_OK(aclSetOutputTensorAddr(executor_, 0, to.get(), spare_.get()));
  from.reset();
  to.reset();
  EXPECT_OK(Launch(executor_));
  EXPECT_OK(aclDestroyAclOpExecutor(executor_));
  hold.Release();
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), result_);
  EXPECT_EQ(spare_.ReadFloats(), (Floats{0, 1, 0}));
}

TEST_F(ExecutorTest, TheIndexChoosesAmongTheUsesOfOneTensor) {
  const std::pair<decltype(&aclSetTensorAddr), size_t> outputs[] = {{aclSetTensorAddr, 1},
                                                                    {AclSetTensorAddr, 1},
                                                                    {aclSetOutputTensorAddr, 0},
                                                                    {AclSetOutputTensorAddr, 0}};
  for (const auto& [rebind, index] : outputs) {
    out_.Fill(0, stream_);
    executor_ = PlanNot(target_, target_);
    EXPECT_EQ(rebind(executor_, index + 1, target_.get(), nullptr), 161002);
    EXPECT_OK(AclSetInputTensorAddr(executor_, 0, target_.get(), in_.get()));
    EXPECT_OK(rebind(executor_, index, target_.get(), spare_.get()));
    spare_.Fill(0, stream_);
    EXPECT_OK(Launch(executor_));
    Finish(stream_);
    EXPECT_EQ(spare_.ReadFloats(), result_);
    EXPECT_TRUE(out_.Holds(0));
  }
}

TEST_F(ExecutorTest, RebindingMatchesOnTheTensorAndKeepsItsOffset) {
  const int64_t one = 1;
  aclTensor* last = aclCreateTensor(&one, 1, ACL_FLOAT, &one, 2, ACL_FORMAT_ND, &one, 1, nullptr);
  aclTensorList* list = aclCreateTensorList(&last, 1);
  ASSERT_OK(
      aclnnLogicalNotGetWorkspaceSize(NewTensor({1}, in_.get()).get(), last, &size_, &executor_));
  EXPECT_REFUSED(aclSetTensorAddr(executor_, 1, self_.get(), nullptr), 161002, "tensor is 0x");
  EXPECT_REFUSED(aclSetTensorAddr(executor_, 1, nullptr, nullptr), 161001, "tensor is null");
  EXPECT_REFUSED(aclSetDynamicTensorAddr(executor_, 1, 1, list, nullptr), 161002,
                 "relativeIndex is 1");
  EXPECT_OK(aclSetDynamicTensorAddr(executor_, 5, 0, list, out_.get()));
  EXPECT_OK(Launch(executor_));
  Finish(stream_);
  EXPECT_EQ(out_.ReadFloats(), (Floats{7, 7, 1}));
  EXPECT_OK(aclDestroyTensorList(list));
}

}  // namespace
}  // namespace foothill::test
