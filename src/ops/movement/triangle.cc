#include <algorithm>

#include "aclnnop/aclnn_tril.h"
#include "aclnnop/aclnn_triu.h"
#include "api/operator.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

Status PlanTriangle(PlanBuilder& plan, const View& self, Triangle triangle, const View& out) {
  FOOTHILL_TRY(CheckRank(self, 2, kMaxRank));
  FOOTHILL_TRY(CheckResult(out, self, self.shape, "the shape of self"));
  const int rank = self.shape.rank;
  triangle.diagonal = std::clamp(triangle.diagonal, -self.shape[rank - 2], self.shape[rank - 1]);
  plan.Add(triangle, {self}, {out});
  return {};
}

}  // namespace

FOOTHILL_OPERATOR(aclnnTril, In(self, kAnyType), Int(diagonal), Out(out, kAnyType)) {
  return PlanTriangle(plan, self, {.upper = false, .diagonal = diagonal}, out);
}

FOOTHILL_OPERATOR(aclnnTriu, In(self, kAnyType), Int(diagonal), Out(out, kAnyType)) {
  return PlanTriangle(plan, self, {.upper = true, .diagonal = diagonal}, out);
}

FOOTHILL_OPERATOR(aclnnInplaceTriu, InOut(selfRef, kAnyType), Int(diagonal)) {
  return PlanTriangle(plan, selfRef, {.upper = true, .diagonal = diagonal}, selfRef);
}

FOOTHILL_OPERATOR(aclnnInplaceTril, InOut(selfRef, kAnyType), Int(diagonal)) {
  return PlanTriangle(plan, selfRef, {.upper = false, .diagonal = diagonal}, selfRef);
}

}  // namespace foothill::movement
