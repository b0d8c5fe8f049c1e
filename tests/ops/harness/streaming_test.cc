// Outputs that outgrow the caches are written with other instructions.

#include "harness/fixture.h"

namespace foothill::test {
namespace {

class Streaming : public OperatorTest {};
FOR_OPERATORS(Family, Streaming, "aclnnLogit", "aclnnLogitGrad", "aclnnSoftmax", "aclnnLogSoftmax",
              "aclnnSoftmaxBackward", "aclnnLogSoftmaxBackward", "aclnnLogicalOr",
              "aclnnLogicalAnd", "aclnnLogicalXor", "aclnnLogicalNot");

TEST_P(Streaming, OutputsAbove32MiB) {
  for (const Layout layout : {Layout::kDense, Layout::kMisaligned}) {
    const bool aligned = layout == Layout::kDense;
    const Shape shape = {7, aligned ? 1024 : 1021};
    const aclDataType any = traits_.broadcasts ? ACL_BOOL : rng_.Pick(first_dtypes_);
    Case c = Any(shape, -1, {aligned ? ACL_FLOAT : any});
    ArrangeAll(c, layout, rng_);
    VerifyRepeated(c, (33 << 20) / SizeOf(c.last_tensor().dtype) / shape[1]);
  }
}

}  // namespace
}  // namespace foothill::test
