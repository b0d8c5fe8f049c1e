#include <gtest/gtest.h>

#include "harness/verify.h"

namespace foothill::test {
namespace {

TEST(Huge, SoftmaxOfMoreThanTwoMillionRows) {
  const Case rows = CaseOf("aclnnSoftmax", {ACL_FLOAT16}, {61, 1024}, {Values({0})}, 1);
  VerifyGives(rows, {0x1p-10});
  VerifyRepeated(rows, 2097153);
}

TEST(Huge, SoftmaxBeyond32Bits) {
  Case in_place = CaseOf("aclnnSoftmax", {ACL_BF16}, {3, 64, 1000}, {}, 1);
  in_place.tensor(1).buffer = 0;
  VerifyRepeated(in_place, kBeyond32Bits / 64000 + 2);
}

}  // namespace
}  // namespace foothill::test
