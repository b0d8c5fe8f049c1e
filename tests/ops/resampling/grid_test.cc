// A GPU has a kernel for each gradient of a grid sample, and the row draws which are wanted.

#include <gtest/gtest.h>

#include "harness/verify.h"

namespace foothill::test {
namespace {

TEST(Grid, BothGradientsOfASample) {
  for (const aclDataType dtype : {ACL_FLOAT, ACL_DOUBLE}) {
    for (uint64_t seed = 0; seed < 8; ++seed) {
      Verify(DrawCase(FindRow("aclnnGridSampler2DBackward"), {.seed = seed, .dtypes = {dtype}}));
    }
  }
}

}  // namespace
}  // namespace foothill::test
