#include <gtest/gtest.h>

#include "harness/verify.h"

namespace foothill::test {
namespace {

constexpr char kOr[] = "aclnnLogicalOr";
constexpr char kInplaceOr[] = "aclnnInplaceLogicalOr";

TEST(Logical, OnlyZeroIsFalse) {
  const Distribution self = BitPatterns({0x7FC00000, 0x80000000, 1, 0x7F800000, 0x3F000000});
  VerifyGives(CaseOf(kOr, {ACL_FLOAT, ACL_FLOAT, ACL_BOOL}, {5}, {self, Values({0})}),
              {1, 0, 1, 1, 1});
}

TEST(Logical, EitherPartMakesAComplexValueTrue) {
  const auto imaginary = [](double value) { return Encode(ACL_FLOAT, value).low << 32; };
  const Distribution self = BitPatterns({imaginary(5), 0, 0x8000000080000000, imaginary(1e-30)});
  VerifyGives(CaseOf(kOr, {ACL_COMPLEX64, ACL_COMPLEX64, ACL_BOOL}, {4}, {self, Values({0})}),
              {1, 0, 0, 1});
}

TEST(Logical, AnyNonzeroBoolByteIsTrue) {
  const std::vector<Distribution> bytes = {Values({0, 2, 128, 255, 0}), Values({0, 1, 128, 0, 4})};
  VerifyGives(CaseOf(kOr, {ACL_BOOL}, {5}, bytes), {0, 1, 1, 1, 1});
  VerifyGives(CaseOf("aclnnLogicalAnd", {ACL_BOOL}, {5}, bytes), {0, 1, 1, 0, 0});
  VerifyGives(CaseOf("aclnnLogicalXor", {ACL_BOOL}, {5}, bytes), {0, 0, 0, 1, 1});
}

TEST(Logical, EachInputIsTestedInItsOwnDType) {
  for (const char* op : {kOr, kInplaceOr}) {
    for (Case c :
         {CaseOf(op, {ACL_UINT8, ACL_INT64, ACL_BOOL}, {1}, {Values({0}), Values({256})}),
          CaseOf(op, {ACL_FLOAT16, ACL_DOUBLE, ACL_BOOL}, {1}, {Values({0}), Values({1e-10})})}) {
      VerifyGives(c, {1});
      c.tensor(1).Reshape({});
      VerifyGives(c, {1});
    }
  }
}

TEST(Logical, StoresOneInTheOutputDType) {
  for (const aclDataType out : {ACL_DOUBLE, ACL_COMPLEX64}) {
    VerifyGives(CaseOf(kOr, {ACL_BF16, ACL_BF16, out}, {2}, {Values({190, 0}), Values({0})}),
                {1, 0});
  }
}

TEST(Logical, InPlaceReadsTheOldValuesOfAShiftedView) {
  for (const int64_t stride : {1, 2}) {
    Case c = CaseOf(kInplaceOr, {ACL_FLOAT}, {4}, {Values({0}), Values({1, 0, 0, 0})});
    c.tensor(0).strides = c.tensor(1).strides = {stride};
    c.tensor(0).offset = stride;
    c.tensor(1).buffer = 0;
    VerifyGives(c, {1, 0, 0, 0});
  }
}

// The result goes to a temporary, and is copied from there.
TEST(Grid, AnOutputThatOverlapsItsInput) {
  for (const aclDataType dtype : {ACL_BOOL, ACL_FLOAT16, ACL_FLOAT, ACL_DOUBLE}) {
    Case c = CaseOf("aclnnLogicalNot", {dtype}, {6007});
    c.tensor(1).buffer = 0;
    c.tensor(1).offset = 1;
    Verify(c);
  }
}

}  // namespace
}  // namespace foothill::test
