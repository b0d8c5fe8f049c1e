#include "aclnnop/aclnn_softmax_cross_entropy_with_logits.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

Status PlanCrossEntropy(Plan& plan, const View& logits, const View& labels, const View& loss,
                        const View& gradient) {
  if (logits.shape.rank != 2) {
    return Invalid("features has shape ", logits.shape, "; expected rank 2");
  }
  FOOTHILL_TRY(CheckSameShape(labels, logits));
  FOOTHILL_TRY(CheckShape(loss, logits.shape.Without(1), "one element for each row of features"));
  FOOTHILL_TRY(CheckSameShape(gradient, logits));
  if (logits.Empty()) {
    plan.Add(Fill{Scalar::Real(0)}, {}, {loss});
    return {};
  }
  DType compute_type = DType::kFloat;
  for (const View& view : plan.arguments) {
    if (view.dtype == DType::kDouble) compute_type = DType::kDouble;
  }
  plan.Add(CrossEntropy{compute_type}, {logits, labels}, {gradient, loss});
  return {};
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnSoftmaxCrossEntropyWithLogitsGetWorkspaceSize(const aclTensor* features,
                                                               const aclTensor* labels,
                                                               aclTensor* loss, aclTensor* backprop,
                                                               uint64_t* workspaceSize,
                                                               aclOpExecutor** executor) {
  return PhaseOne("aclnnSoftmaxCrossEntropyWithLogits",
                  {In("features", features, kRealTypes), In("labels", labels, kRealTypes),
                   Out("loss", loss, kRealTypes), Out("backprop", backprop, kRealTypes)},
                  workspaceSize, executor, PlanCrossEntropy);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnSoftmaxCrossEntropyWithLogits, kRealTypes)
