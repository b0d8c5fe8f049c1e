#include "aclnnop/aclnn_rotary_position_embedding.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

Status CheckBroadcastsTo(const View& table, const View& x) {
  const int added = x.shape.rank - table.shape.rank;
  bool fits = added >= 0;
  for (int axis = 0; fits && axis < table.shape.rank; ++axis) {
    fits = table.shape[axis] == 1 || table.shape[axis] == x.shape[added + axis];
  }
  if (fits) return {};
  return Invalid(table.name, " has shape ", table.shape, "; expected one that broadcasts to ",
                 x.shape, ", the shape of ", x.name);
}

Status PlanRotary(Plan& plan, int64_t mode, const View& x, const View& cos, const View& sin,
                  const View& out) {
  if (mode != 0 && mode != 1) {
    return Invalid("mode is ", mode,
                   "; expected 0 (halves) or 1 (pairs), since 2 (quarter) and 3 (interleave-half) "
                   "are not supported");
  }
  if (x.shape.rank == 0 || x.shape[x.shape.rank - 1] % 2 != 0) {
    return Invalid("x has shape ", x.shape, "; expected a last axis of even length");
  }
  FOOTHILL_TRY(CheckBroadcastsTo(cos, x));
  FOOTHILL_TRY(CheckBroadcastsTo(sin, x));
  FOOTHILL_TRY(CheckSameShape(out, x));
  plan.Add(Rope{mode == 1}, {x, cos.BroadcastTo(x.shape), sin.BroadcastTo(x.shape)}, {out});
  return {};
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnRotaryPositionEmbeddingGetWorkspaceSize(const aclTensor* x, const aclTensor* cos,
                                                         const aclTensor* sin, int64_t mode,
                                                         const aclTensor* out,
                                                         uint64_t* workspaceSize,
                                                         aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnRotaryPositionEmbedding",
      {In("x", x, kRealTypes), In("cos", cos, kRealTypes).With(Usage::kMayOverrun),
       In("sin", sin, kRealTypes).With(Usage::kMayOverrun), Out("out", out, kRealTypes)},
      workspaceSize, executor,
      [&](Plan& plan, const auto&... views) { return PlanRotary(plan, mode, views...); });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnRotaryPositionEmbedding, kRealTypes)
