// Outputs that share a byte are refused, and outputs that only interleave are not.

#include <gtest/gtest.h>

#include <memory>
#include <set>

#include "aclnnop/aclnn_copy.h"
#include "aclnnop/aclnn_kthvalue.h"
#include "harness/device.h"
#include "harness/view.h"

namespace foothill::test {
namespace {

// Views of INT64 elements in one buffer.
class OutputOverlap : public testing::Test {
 protected:
  static constexpr int64_t kElements = 128;

  OutputOverlap() { Write({40, 60, 50, 7, 9, 8}); }

  void Write(const Shape& values) { memory_.Write(0, values.data(), std::ssize(values) * 8); }
  Shape Read(int64_t first, int64_t count) const {
    Must(aclrtSynchronizeStream(SharedStream()));
    Shape values(count);
    memory_.Read(first * 8, values.data(), count * 8);
    return values;
  }
  uint8_t* At(int64_t element) const { return memory_.data() + element * 8; }

  aclTensor* Tensor(const Shape& shape, const Shape& strides, void* data) {
    aclTensor* tensor = aclCreateTensor(shape.data(), shape.size(), ACL_INT64, strides.data(), 0,
                                        ACL_FORMAT_ND, &kElements, 1, data);
    tensors_.emplace_back(tensor, aclDestroyTensor);
    return tensor;
  }

  // The middle element of each of the first rows of three.
  aclnnStatus PlanKthvalue(int64_t rows, aclTensor* values, aclTensor* indices) {
    return aclnnKthvalueGetWorkspaceSize(Tensor({rows, 3}, {3, 1}, At(0)), 2, 1, false, values,
                                         indices, &workspace_size_, &executor_);
  }
  aclnnStatus LaunchKthvalue() { return aclnnKthvalue(nullptr, 0, executor_, SharedStream()); }

  DeviceBuffer memory_{kElements * 8};
  std::vector<std::shared_ptr<aclTensor>> tensors_;
  uint64_t workspace_size_ = 0;
  aclOpExecutor* executor_ = nullptr;
};

TEST_F(OutputOverlap, OneTensorForValuesAndIndicesIsRefused) {
  aclTensor* both = Tensor({1}, {1}, At(8));
  ASSERT_EQ(PlanKthvalue(1, both, both), ACLNN_ERR_PARAM_INVALID);
  EXPECT_NE(std::string(aclGetRecentErrMsg()).find("indicesOut shares memory with valuesOut"),
            std::string::npos);
}

TEST_F(OutputOverlap, InterleavedOutputsAreWritten) {
  Must(PlanKthvalue(2, Tensor({2}, {2}, At(8)), Tensor({2}, {-2}, At(11))));
  Must(LaunchKthvalue());
  EXPECT_EQ(Read(8, 4), (Shape{50, 2, 8, 2}));
}

TEST_F(OutputOverlap, EachLaunchChecksItsOwnAddresses) {
  aclTensor* values = Tensor({2}, {2}, nullptr);
  aclTensor* indices = Tensor({2}, {2}, nullptr);
  Must(PlanKthvalue(2, values, indices));
  Must(aclSetOutputTensorAddr(executor_, 0, values, At(8)));
  Must(aclSetOutputTensorAddr(executor_, 1, indices, At(10)));
  ASSERT_EQ(LaunchKthvalue(), ACLNN_ERR_PARAM_INVALID);
  Must(aclrtSynchronizeStream(SharedStream()));
  EXPECT_TRUE(memory_.IsPoison(64, 64));
  Must(aclSetOutputTensorAddr(executor_, 1, indices, At(9)));
  Must(LaunchKthvalue());
  EXPECT_EQ(Read(8, 4), (Shape{50, 2, 8, 2}));
}

TEST_F(OutputOverlap, AnOutputIsRefusedExactlyIfTwoOfItsElementsCoincide) {
  constexpr int64_t kStart = 80;
  Rng rng(1);
  Shape numbers;
  while (numbers.size() < 27) numbers.push_back(std::ssize(numbers));
  Write(numbers);
  for (int round = 0; round < 500; ++round) {
    const Shape shape = {1 + rng.Below(3), 1 + rng.Below(3), 1 + rng.Below(3)};
    const Shape strides = {rng.Below(15) - 7, rng.Below(15) - 7, rng.Below(15) - 7};
    Shape places;
    for (int64_t i = 0; i < Count(shape); ++i) {
      places.push_back(kStart + i / shape[2] / shape[1] * strides[0] +
                       i / shape[2] % shape[1] * strides[1] + i % shape[2] * strides[2]);
    }
    const bool distinct = std::set(places.begin(), places.end()).size() == places.size();
    ASSERT_EQ(
        aclnnInplaceCopyGetWorkspaceSize(Tensor(shape, strides, At(kStart)),
                                         Tensor(shape, {shape[1] * shape[2], shape[2], 1}, At(0)),
                                         &workspace_size_, &executor_),
        distinct ? ACL_SUCCESS : ACLNN_ERR_PARAM_INVALID)
        << Describe(shape) << " with strides " << Describe(strides);
    if (!distinct) continue;
    Must(aclnnInplaceCopy(nullptr, 0, executor_, SharedStream()));
    const Shape found = Read(0, kElements);
    for (int64_t i = 0; i < Count(shape); ++i) ASSERT_EQ(found[places[i]], i);
  }
}

}  // namespace
}  // namespace foothill::test
