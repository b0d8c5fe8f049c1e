#include "aclnnop/aclnn_triangular_solve.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "plan/complex.h"

namespace foothill {

FOOTHILL_CPU_OPERATOR(aclnnTriangularSolve, In(b, kInexactTypes), In(a, kInexactTypes), Bool(upper),
                      Bool(transpose), Bool(unitDiagonal), Out(x, kInexactTypes),
                      Out(aCopy, kInexactTypes)) {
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
  if (IsComplex(x)) compute_type = DType::kComplex128;
  FOOTHILL_TRY(CheckCanStore(a.dtype, aCopy));

  if (!x.Empty()) {
    View triangle = transpose ? a.Transpose(last - 1, last) : a;
    const TriangularSolve kind = {upper != transpose, unitDiagonal};
    FOOTHILL_TRY(ConvertIfNeeded(plan, compute_type, &triangle));
    View sides = b;
    if (IsComplex(x)) FOOTHILL_TRY(ConvertIfNeeded(plan, compute_type, &sides));
    View solution = x;
    const bool dense_rows = x.strides[stack.rank - 1] == 1 || stack[stack.rank - 1] == 1;
    if (x.dtype != compute_type || !dense_rows) {
      FOOTHILL_TRY(plan.AddTemporary("x", compute_type, stack, &solution));
    }
    plan.Add(kind, {BroadcastStack(triangle, stack), BroadcastStack(sides, stack)}, {solution});
    if (solution.slot != x.slot) FOOTHILL_TRY(AddConversion(plan, solution, x));
  }
  return AddConversion(plan, BroadcastStack(a, stack), aCopy);
}

}  // namespace foothill
