#include <algorithm>

#include "aclnnop/aclnn_tril.h"
#include "aclnnop/aclnn_triu.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

Status PlanTriangle(Plan& plan, const View& self, Triangle triangle, const View& out) {
  FOOTHILL_TRY(CheckRank(self, 2, kMaxRank));
  FOOTHILL_TRY(CheckResult(out, self, self.shape, "the shape of self"));
  const int rank = self.shape.rank;
  triangle.diagonal = std::clamp(triangle.diagonal, -self.shape[rank - 2], self.shape[rank - 1]);
  plan.Add(triangle, {self}, {out});
  return {};
}

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnTrilGetWorkspaceSize(const aclTensor* self, int64_t diagonal, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnTril", {In("self", self, kAnyType), Out("out", out, kAnyType)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanTriangle(plan, x, {.upper = false, .diagonal = diagonal}, y);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnTril, kAnyType)

aclnnStatus aclnnTriuGetWorkspaceSize(const aclTensor* self, int64_t diagonal, aclTensor* out,
                                      uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnTriu", {In("self", self, kAnyType), Out("out", out, kAnyType)},
                  workspaceSize, executor, [&](Plan& plan, const View& x, const View& y) {
                    return PlanTriangle(plan, x, {.upper = true, .diagonal = diagonal}, y);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnTriu, kAnyType)

aclnnStatus aclnnInplaceTriuGetWorkspaceSize(aclTensor* selfRef, int64_t diagonal,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceTriu", {InOut("selfRef", selfRef, kAnyType)}, workspaceSize,
                  executor, [&](Plan& plan, const View& self) {
                    return PlanTriangle(plan, self, {.upper = true, .diagonal = diagonal}, self);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnInplaceTriu, kAnyType)
