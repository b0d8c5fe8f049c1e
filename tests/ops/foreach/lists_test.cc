// What a row cannot say about lists: their lengths, and which of their entries may share memory.

#include <gtest/gtest.h>

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "aclnnop/aclnn_foreach_sqrt.h"
#include "harness/device.h"
#include "harness/view.h"

namespace foothill::test {
namespace {

// Lists of views of FLOAT elements in one buffer.
class Lists : public testing::Test {
 protected:
  using Views = std::vector<View>;

  std::shared_ptr<aclTensorList> List(const Views& views) const {
    std::vector<aclTensor*> tensors;
    for (const View& view : views) {
      tensors.push_back(aclCreateTensor(view.shape.data(), view.shape.size(), view.dtype,
                                        view.strides.data(), view.offset, ACL_FORMAT_ND,
                                        view.shape.data(), view.shape.size(), memory_.data()));
    }
    return {aclCreateTensorList(tensors.data(), tensors.size()), aclDestroyTensorList};
  }

  // The message of a refusal, or else "".
  std::string Plan(const Views& x, const Views& out) const {
    uint64_t size = 0;
    aclOpExecutor* executor = nullptr;
    const aclnnStatus status =
        aclnnForeachSqrtGetWorkspaceSize(List(x).get(), List(out).get(), &size, &executor);
    if (status != ACL_SUCCESS) return RecentError();
    Must(aclDestroyAclOpExecutor(executor));
    return "";
  }

  void ExpectRefusal(const Views& x, const Views& out, const std::string& words) const {
    const std::string message = Plan(x, out);
    EXPECT_NE(message.find(words), std::string::npos) << message;
  }

  static Views Columns(int64_t rows, int64_t columns) {
    Views views;
    for (int64_t i = 0; i < columns; ++i) views.push_back({ACL_FLOAT, {rows}, {columns}, i});
    return views;
  }

  DeviceBuffer memory_{1 << 20};
};

TEST_F(Lists, HaveOneLengthThatIsNotZero) {
  ExpectRefusal(Columns(2, 3), Columns(2, 2), "out has length 2; expected 3, the length of x");
  ExpectRefusal({}, {}, "x is empty");
}

TEST_F(Lists, AMessageNamesTheEntry) {
  const Views valid = Columns(2, 200);
  Views spoilt = valid;
  spoilt[130].dtype = ACL_UINT16;
  ExpectRefusal(spoilt, valid, "x[130] has dtype UINT16");
  spoilt = valid;
  spoilt[3].shape = {1};
  ExpectRefusal(valid, spoilt, "out[3] has shape (1); expected (2), the shape of x[3]");
}

// To compare each pair of these would take minutes.
TEST_F(Lists, ManyOutputsMayInterleave) {
  Views columns = Columns(4, 50000);
  EXPECT_EQ(Plan(columns, columns), "");
  columns[7].offset = 50000 + 31000;
  ExpectRefusal(columns, columns, "out[31000] shares memory with out[7]");
}

TEST_F(Lists, AreRefusedExactlyIfTwoOutputsShareAnElement) {
  Rng rng(1);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    const int64_t pitch = 30 + rng.Below(300);
    Views views(2 + rng.Below(14));
    std::set<int64_t> places;
    for (View& view : views) {
      const int64_t stride = rng.Pick({pitch, pitch, pitch, -pitch, 2 * pitch, pitch + 1});
      view = {ACL_FLOAT, {3, 2}, {stride, rng.Pick({1, -1, 3})}, 3 * pitch + rng.Below(2 * pitch)};
      for (int i = 0; i < 6; ++i) {
        places.insert(view.offset + i / 2 * view.strides[0] + i % 2 * view.strides[1]);
      }
    }
    const bool distinct = places.size() == 6 * views.size();
    ASSERT_EQ(Plan(views, views).empty(), distinct) << "round " << round;
    refused += distinct ? 0 : 1;
  }
  EXPECT_GT(refused, 200);
  EXPECT_LT(refused, 1800);
}

}  // namespace
}  // namespace foothill::test
