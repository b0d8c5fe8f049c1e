#include "aclnnop/aclnn_softmax_cross_entropy_with_logits.h"
#include "api/operator.h"
#include "plan/widest_argument_type.h"

namespace foothill {

FOOTHILL_OPERATOR(aclnnSoftmaxCrossEntropyWithLogits, In(features, kRealTypes),
                  In(labels, kRealTypes), Out(loss, kRealTypes), Out(backprop, kRealTypes)) {
  if (features.shape.rank != 2) {
    return Invalid("features has shape ", features.shape, "; expected rank 2");
  }
  FOOTHILL_TRY(CheckSameShape(labels, features));
  FOOTHILL_TRY(CheckShape(loss, features.shape.Without(1), "one element for each row of features"));
  FOOTHILL_TRY(CheckSameShape(backprop, features));
  if (features.Empty()) {
    plan.Add(Fill{Scalar::Real(0)}, {}, {loss});
    return {};
  }
  plan.Add(CrossEntropy{WidestArgumentType(plan)}, {features, labels}, {backprop, loss});
  return {};
}

}  // namespace foothill
