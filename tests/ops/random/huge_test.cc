#include <gtest/gtest.h>

#include "harness/verify.h"
#include "random/exponential.h"

namespace foothill::test {
namespace {

TEST(Huge, ExponentialBeyond32Bits) { VerifyLongFill(Fill(ACL_BF16, {kBeyond32Bits}, 1, 0)); }

}  // namespace
}  // namespace foothill::test
