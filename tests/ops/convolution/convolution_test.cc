#include <gtest/gtest.h>

#include "aclnnop/aclnn_convolution.h"
#include "harness/row.h"

namespace foothill::test {
namespace {

TEST(Convolution, ReadsOutputPaddingOnlyIfTransposed) {
  const int64_t ones[] = {1, 1, 1};
  const int64_t zero = 0;
  aclTensor* const tensor =
      aclCreateTensor(ones, 3, ACL_FLOAT, nullptr, 0, ACL_FORMAT_ND, ones, 3, nullptr);
  aclIntArray* const one = aclCreateIntArray(ones, 1);
  aclIntArray* const none = aclCreateIntArray(&zero, 1);
  // The handle of a tensor is no array, so reading it fails.
  const auto* const unreadable = reinterpret_cast<const aclIntArray*>(tensor);
  uint64_t size = 0;
  aclOpExecutor* executor = nullptr;
  const auto plan = [&](bool transposed, const aclIntArray* output_padding) {
    return aclnnConvolutionGetWorkspaceSize(tensor, tensor, nullptr, one, none, one, transposed,
                                            output_padding, 1, tensor, 0, &size, &executor);
  };
  EXPECT_EQ(plan(true, nullptr), ACLNN_ERR_PARAM_NULLPTR);
  ASSERT_EQ(plan(false, unreadable), ACL_SUCCESS);
  EXPECT_EQ(aclDestroyAclOpExecutor(executor), ACL_SUCCESS);
  aclDestroyIntArray(one);
  aclDestroyIntArray(none);
  aclDestroyTensor(tensor);
}

}  // namespace
}  // namespace foothill::test
