// The harness must notice a fault. Here it is given rows that misdescribe their operator.

#include <gtest/gtest.h>

#include <stdexcept>

#include "harness/verify.h"
#include "references.h"

namespace foothill::test {
namespace {

TEST(Harness, NoticesOneWrongValue) {
  Operator logit = Find("aclnnLogit");
  logit.reference = Elementwise([](const Point& point) {
    Expected expected = Logit(point);
    if (point.index == 99) expected.value += 2.5 * expected.tolerance;
    return expected;
  });
  Case c = PlainCase(logit, {ACL_FLOAT}, {100});
  c.data[0] = Uniform(0.1, 0.9);
  EXPECT_NO_THROW(Execute(c));
  EXPECT_THROW(Verify(c), std::runtime_error);
  EXPECT_THROW(VerifyRepeated(c, 250), std::runtime_error);
}

TEST(Harness, NoticesAWriteOutsideTheOutputs) {
  Operator median = Find("aclnnMedianDim");
  const Case c = PlainCase(median, {ACL_FLOAT}, {1});
  EXPECT_NO_THROW(Execute(c));
  median.tensors[2].role = Role::kIn;
  Case indices_as_input = c;
  indices_as_input.data[2] = Values({-1});
  EXPECT_THROW(Execute(indices_as_input), std::runtime_error);
}

TEST(Harness, TellsSpecialValuesApart) {
  EXPECT_FALSE(Matches(-0.0, {0}, ACL_FLOAT));
  EXPECT_FALSE(Matches(kNan, {1, 1}, ACL_FLOAT));
  EXPECT_FALSE(Matches(kInf, {kNan}, ACL_FLOAT));
  EXPECT_FALSE(Matches(kInf, {65504, 16}, ACL_FLOAT16));
  EXPECT_TRUE(Matches(kInf, {65520, 16}, ACL_FLOAT16));
}

}  // namespace
}  // namespace foothill::test
