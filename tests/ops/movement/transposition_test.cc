// A GPU transposes in tiles if both sides are long enough.

#include <gtest/gtest.h>

#include "harness/verify.h"

namespace foothill::test {
namespace {

TEST(Grid, TilesOfATransposition) {
  for (const aclDataType dtype : {ACL_INT8, ACL_FLOAT16, ACL_FLOAT, ACL_INT64}) {
    Case c = CaseOf("aclnnCast", {dtype, dtype}, {3, 70, 45});
    c.tensor(0).strides = {70 * 45, 1, 70};
    Verify(c);
  }
}

}  // namespace
}  // namespace foothill::test
