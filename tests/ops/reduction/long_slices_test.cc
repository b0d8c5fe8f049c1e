// A GPU cuts the slices of a reduction into parts if they are long and few.

#include <gtest/gtest.h>

#include "harness/verify.h"

namespace foothill::test {
namespace {

TEST(Grid, ManyPartsOfASlice) {
  for (const char* op : {"aclnnReduceSum", "aclnnArgMax"}) {
    for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE, ACL_INT64}) {
      Verify(CaseOf(op, {dtype}, {2, 25013}, {}, 1));
      Verify(CaseOf(op, {dtype}, {1013, 35}, {}, 0));
    }
  }
}

}  // namespace
}  // namespace foothill::test
