// A GPU sorts tiles of slices, and merges them if there are several.

#include <gtest/gtest.h>

#include "harness/verify.h"

namespace foothill::test {
namespace {

TEST(Grid, SeveralTilesOfSlices) {
  Verify(CaseOf("aclnnUniqueDim", {ACL_INT32}, {4500, 2}, {}, 0));
}

}  // namespace
}  // namespace foothill::test
