#include "aclnnop/aclnn_logsoftmax.h"
#include "aclnnop/aclnn_logsoftmax_backward.h"
#include "aclnnop/aclnn_softmax.h"
#include "aclnnop/aclnn_softmax_backward.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

constexpr DTypeSet kSoftmaxTypes = kFloatTypes | DTypeSet{DType::kDouble};

aclnnStatus Forward(const char* name, Softmax::Form form, const aclTensor* self, int64_t dim,
                    aclTensor* out, uint64_t* workspace_size, aclOpExecutor** executor) {
  return PhaseOne(name, {In("self", self, kSoftmaxTypes), Out("out", out, kSoftmaxTypes)},
                  workspace_size, executor, [&](Plan& plan, const View& x, const View& y) {
                    int axis = 0;
                    FOOTHILL_TRY(ResolveAxis(dim, x, &axis));
                    FOOTHILL_TRY(CheckSameShape(y, x));
                    plan.Add(Softmax{form, axis}, {x.AtLeast1D()}, {y.AtLeast1D()});
                    return Status();
                  });
}

aclnnStatus Backward(const char* name, Softmax::Form form, const aclTensor* grad_output,
                     const aclTensor* output, int64_t dim, aclTensor* out, uint64_t* workspace_size,
                     aclOpExecutor** executor) {
  return PhaseOne(name,
                  {In("gradOutput", grad_output, kSoftmaxTypes),
                   In("output", output, kSoftmaxTypes), Out("out", out, kSoftmaxTypes)},
                  workspace_size, executor,
                  [&](Plan& plan, const View& g, const View& y, const View& dx) {
                    int axis = 0;
                    FOOTHILL_TRY(ResolveAxis(dim, g, &axis));
                    FOOTHILL_TRY(CheckSameShape(y, g));
                    FOOTHILL_TRY(CheckSameShape(dx, g));
                    plan.Add(Softmax{form, axis}, {g.AtLeast1D(), y.AtLeast1D()}, {dx.AtLeast1D()});
                    return Status();
                  });
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnSoftmaxGetWorkspaceSize(const aclTensor* self, int64_t dim, aclTensor* out,
                                         uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Forward("aclnnSoftmax", Softmax::Form::kForward, self, dim, out, workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnSoftmax, kSoftmaxTypes)

aclnnStatus aclnnLogSoftmaxGetWorkspaceSize(const aclTensor* self, int64_t dim, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return Forward("aclnnLogSoftmax", Softmax::Form::kLogForward, self, dim, out, workspaceSize,
                 executor);
}
FOOTHILL_OPERATOR(aclnnLogSoftmax, kSoftmaxTypes)

aclnnStatus aclnnSoftmaxBackwardGetWorkspaceSize(const aclTensor* gradOutput,
                                                 const aclTensor* output, int64_t dim,
                                                 aclTensor* out, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return Backward("aclnnSoftmaxBackward", Softmax::Form::kBackward, gradOutput, output, dim, out,
                  workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnSoftmaxBackward, kSoftmaxTypes)

aclnnStatus aclnnLogSoftmaxBackwardGetWorkspaceSize(const aclTensor* gradOutput,
                                                    const aclTensor* output, int64_t dim,
                                                    aclTensor* out, uint64_t* workspaceSize,
                                                    aclOpExecutor** executor) {
  return Backward("aclnnLogSoftmaxBackward", Softmax::Form::kLogBackward, gradOutput, output, dim,
                  out, workspaceSize, executor);
}
FOOTHILL_OPERATOR(aclnnLogSoftmaxBackward, kSoftmaxTypes)
