#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_logit_grad.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

Status CheckAlike(const View& view, const View& model) {
  FOOTHILL_TRY(CheckSameDType(view, model));
  return CheckSameShape(view, model);
}

Map::Functor LogitFor(double eps) {
  if (!(eps >= 0)) return math::Logit{};  // NaN too
  if (eps > 1) return math::ClampedLogit{2, 2};
  if (eps == 1) return math::ClampedLogit{1, 1};
  const auto low = static_cast<float>(eps);
  return math::ClampedLogit{low, 1 - low};
}

Map::Functor LogitGradFor(double eps) {
  if (!(eps >= 0)) return math::LogitGrad{0, 1, math::kNaN};
  const auto low = static_cast<float>(eps < 2 ? eps : 2);
  return math::LogitGrad{low, 1 - low, 0};
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnLogitGetWorkspaceSize(const aclTensor* input, double eps, const aclTensor* out,
                                       uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnLogit", {In("input", input, kFloatTypes), Out("out", out, kFloatTypes)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    FOOTHILL_TRY(CheckAlike(y, x));
                    plan.Add(Map{LogitFor(eps)}, {x}, {y});
                    return Status();
                  });
}
FOOTHILL_OPERATOR(aclnnLogit, kFloatTypes)

aclnnStatus aclnnLogitGradGetWorkspaceSize(const aclTensor* x, const aclTensor* dy, double eps,
                                           aclTensor* dx, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  return PhaseOne("aclnnLogitGrad",
                  {In("x", x, kFloatTypes), In("dy", dy, kFloatTypes), Out("dx", dx, kFloatTypes)},
                  workspaceSize, executor,
                  [&](Plan& plan, const View& input, const View& gradient, const View& result) {
                    FOOTHILL_TRY(CheckAlike(gradient, input));
                    FOOTHILL_TRY(CheckAlike(result, input));
                    plan.Add(Map{LogitGradFor(eps)}, {input, gradient}, {result});
                    return Status();
                  });
}
FOOTHILL_OPERATOR(aclnnLogitGrad, kFloatTypes)
