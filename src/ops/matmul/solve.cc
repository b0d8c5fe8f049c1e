#include "aclnnop/aclnn_triangular_solve.h"
#include "api/catalog.h"
#include "ops/matmul/factors.h"
#include "plan/checks.h"

namespace foothill {
namespace {

Status PlanSolve(Plan& plan, TriangularSolve kind, bool transpose, const View& b, const View& a,
                 const View& x, const View& a_copy) {
  FOOTHILL_TRY(CheckRankIn(b, 2, kMaxRank));
  FOOTHILL_TRY(CheckRankIn(a, 2, kMaxRank));
  const int64_t order = b.shape[b.shape.rank - 2];
  const int last = a.shape.rank - 1;
  if (a.shape[last - 1] != order || a.shape[last] != order) {
    return Invalid("a has shape ", a.shape, "; expected matrices of ", order, " by ", order,
                   ", since b has shape ", b.shape);
  }
  Shape stack;
  FOOTHILL_TRY(StackShape(b, a, order, b.shape[b.shape.rank - 1], &stack));
  FOOTHILL_TRY(CheckShape(x, stack, "the broadcast shape of b"));
  FOOTHILL_TRY(CheckShape(a_copy, BroadcastStack(a, stack).shape, "the broadcast shape of a"));
  DType compute_type = DType::kFloat;
  FOOTHILL_TRY(SumTypeOf({a, b}, x, &compute_type));

  if (!x.Empty()) {
    View triangle = transpose ? a.Transpose(last - 1, last) : a;
    kind.upper = kind.upper != transpose;
    if (a.dtype != compute_type) {
      const View stored = triangle;
      FOOTHILL_TRY(plan.AddTemporary("a", compute_type, stored.shape, &triangle));
      plan.Add(Copy{}, {stored}, {triangle});
    }
    View solution = x;
    const bool dense_rows = x.strides[stack.rank - 1] == 1 || stack[stack.rank - 1] == 1;
    if (x.dtype != compute_type || !dense_rows) {
      FOOTHILL_TRY(plan.AddTemporary("x", compute_type, stack, &solution));
    }
    plan.Add(kind, {BroadcastStack(triangle, stack), BroadcastStack(b, stack)}, {solution});
    if (solution.slot != x.slot) plan.Add(Copy{}, {solution}, {x});
  }
  plan.Add(Copy{}, {BroadcastStack(a, stack)}, {a_copy});
  return {};
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnTriangularSolveGetWorkspaceSize(const aclTensor* b, const aclTensor* a, bool upper,
                                                 bool transpose, bool unitDiagonal, aclTensor* x,
                                                 aclTensor* aCopy, uint64_t* workspaceSize,
                                                 aclOpExecutor** executor) {
  return PhaseOne(
      "aclnnTriangularSolve",
      {In("b", b, kRealTypes), In("a", a, kRealTypes), Out("x", x, kRealTypes),
       Out("aCopy", aCopy, kRealTypes)},
      workspaceSize, executor,
      [&](Plan& plan, const View& sides, const View& matrix, const View& solution,
          const View& copy) {
        return PlanSolve(plan, {upper, unitDiagonal}, transpose, sides, matrix, solution, copy);
      });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnTriangularSolve, kRealTypes)
