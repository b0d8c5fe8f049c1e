#include "aclnnop/aclnn_logical_not.h"
#include "fixture.h"

namespace foothill::test {
namespace {

constexpr aclrtHostRegisterType kMapped = ACL_HOST_REGISTER_MAPPED;

using HostRegistrationTest = RuntimeTest;

TEST_F(HostRegistrationTest, CopiesAndOperatorsUseTheMemoryInStreamOrder) {
  const Buffer buffer(8);
  Floats host = {0, 0, 7, 7};
  void* lent = nullptr;
  ASSERT_OK(aclrtHostRegister(host.data(), 16, kMapped, &lent));
  EXPECT_EQ(lent, host.data());
  Hold hold(stream_);
  EXPECT_OK(aclrtMemcpyAsync(buffer.get(), 8, lent, 8, ACL_MEMCPY_HOST_TO_DEVICE, stream_));
  EXPECT_OK(
      aclnnLogicalNot(nullptr, 0, PlanNot(NewTensor(buffer), NewTensor({2}, &host[2])), stream_));
  host[1] = 5;
  hold.Release();
  Finish(stream_);
  EXPECT_EQ(host, (Floats{0, 5, 1, 0}));
  EXPECT_OK(aclrtHostUnregister(host.data()));
}

TEST_F(HostRegistrationTest, FreeingAHostBlockEndsItsRegistrations) {
  void* block = nullptr;
  void* lent = nullptr;
  ASSERT_OK(aclrtMallocHost(&block, 64));
  void* half = static_cast<char*>(block) + 32;
  EXPECT_REFUSED(aclrtHostRegister(half, 33, kMapped, &lent), 107000, "overlap an allocation");
  EXPECT_OK(aclrtHostRegister(half, 32, kMapped, &lent));
  EXPECT_OK(aclrtFreeHost(block));
  EXPECT_REFUSED(aclrtHostUnregister(half), 107000, "starts no registered range");
}

TEST_F(HostRegistrationTest, NoWorkIsLeftWithMemoryThatIsNoLongerRegistered) {
  Draws({"use-after-free"});
  const Buffer buffer(Floats{5});
  float host = 0;
  void* lent = nullptr;
  ASSERT_OK(aclrtHostRegister(&host, 4, ACL_HOST_REGISTER_MAPPED, &lent));
  const Owned graph = Capture(stream_, [&] {
    EXPECT_OK(aclrtMemcpyAsync(lent, 4, buffer.get(), 4, ACL_MEMCPY_DEVICE_TO_HOST, stream_));
  });
  Hold hold(stream_);
  EXPECT_OK(aclmdlRIExecuteAsync(graph.get(), stream_));
  EXPECT_REFUSED(aclrtHostUnregister(&host), 507004, "stalled stream");
  hold.Release();
  EXPECT_OK(aclrtHostUnregister(&host));
  EXPECT_EQ(host, 5);
  EXPECT_REFUSED(aclmdlRIExecuteAsync(graph.get(), stream_), 107000, "no longer registered");
}

TEST_F(HostRegistrationTest, BadArguments) {
  const Buffer buffer(8);
  Bytes host(16);
  void* lent = &lent;
  EXPECT_REFUSED(aclrtHostRegister(nullptr, 8, kMapped, &lent), 100000, "ptr is null");
  EXPECT_EQ(lent, nullptr);
  EXPECT_REFUSED(aclrtHostRegister(host.data(), 0, kMapped, &lent), 100000, "size is 0");
  EXPECT_REFUSED(aclrtHostRegister(host.data(), 8, kMapped, nullptr), 100000, "devPtr is null");
  EXPECT_REFUSED(aclrtHostRegister(host.data(), 8, aclrtHostRegisterType{1}, &lent), 100000,
                 "type is 1");
  EXPECT_REFUSED(aclrtHostRegister(buffer.get(), 8, kMapped, &lent), 107000, "an allocation");
  ASSERT_OK(aclrtHostRegister(&host[4], 8, kMapped, &lent));
  EXPECT_REFUSED(aclrtHostRegister(host.data(), 5, kMapped, &lent), 107000, "a registered range");
  EXPECT_REFUSED(aclrtHostUnregister(&host[5]), 107000, "starts no registered range");
  EXPECT_REFUSED(aclrtHostUnregister(nullptr), 100000, "ptr is null");
  EXPECT_OK(aclrtHostUnregister(&host[4]));
}

}  // namespace
}  // namespace foothill::test
