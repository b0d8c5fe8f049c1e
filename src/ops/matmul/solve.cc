#include "aclnnop/aclnn_triangular_solve.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"

namespace foothill {

FOOTHILL_CPU_OPERATOR(aclnnTriangularSolve, In(b, kRealTypes), In(a, kRealTypes), Bool(upper),
                      Bool(transpose), Bool(unitDiagonal), Out(x, kRealTypes),
                      Out(aCopy, kRealTypes)) {
  FOOTHILL_TRY(CheckRank(b, 2, kMaxRank));
  FOOTHILL_TRY(CheckRank(a, 2, kMaxRank));
  const int64_t order = b.shape[b.shape.rank - 2];
  const int last = a.shape.rank - 1;
  if (a.shape[last - 1] != order || a.shape[last] != order) {
    return Invalid("a has shape ", a.shape, "; expected matrices of ", order, " by ", order,
                   ", since b has shape ", b.shape);
  }
  Shape stack;
  FOOTHILL_TRY(StackShape(b, a, order, b.shape[b.shape.rank - 1], &stack));
  FOOTHILL_TRY(CheckShape(x, stack, "the broadcast shape of b"));
  FOOTHILL_TRY(CheckShape(aCopy, BroadcastStack(a, stack).shape, "the broadcast shape of a"));
  DType compute_type = DType::kFloat;
  FOOTHILL_TRY(SumTypeOf({a, b}, x, &compute_type));

  if (!x.Empty()) {
    View triangle = transpose ? a.Transpose(last - 1, last) : a;
    const TriangularSolve kind = {upper != transpose, unitDiagonal};
    if (a.dtype != compute_type) FOOTHILL_TRY(plan.AddCopy(triangle, compute_type, &triangle));
    View solution = x;
    const bool dense_rows = x.strides[stack.rank - 1] == 1 || stack[stack.rank - 1] == 1;
    if (x.dtype != compute_type || !dense_rows) {
      FOOTHILL_TRY(plan.AddTemporary("x", compute_type, stack, &solution));
    }
    plan.Add(kind, {BroadcastStack(triangle, stack), BroadcastStack(b, stack)}, {solution});
    if (solution.slot != x.slot) plan.Add(Copy{}, {solution}, {x});
  }
  plan.Add(Copy{}, {BroadcastStack(a, stack)}, {aCopy});
  return {};
}

}  // namespace foothill
