#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "api/operator.h"
#include "ops/matmul/complex_product.h"
#include "ops/matmul/factors.h"

namespace foothill {
namespace {

// Matrices that share their right factor become more rows of one, where the strides allow it.
void JoinRows(View& a, View& b, View& c) {
  const int row = c.shape.rank - 2;
  for (int axis = row - 1; axis >= 0; --axis) {
    const int64_t rows = c.shape[row];
    const auto continues = [&](const View& view) {
      return rows == 1 || static_cast<__int128>(view.strides[row]) * rows == view.strides[axis];
    };
    if (c.shape[axis] == 1 || b.strides[axis] != 0 || !continues(a) || !continues(c)) continue;
    for (View* view : {&a, &c}) {
      if (rows == 1) view->strides[row] = view->strides[axis];
      view->shape.sizes[row] *= view->shape[axis];
    }
    for (View* view : {&a, &b, &c}) *view = view->Narrow(axis, 0, 1);
  }
}

// As torch.matmul: a vector is a row on the left and a column on the right.
Status PlanMatmul(PlanBuilder& plan, const View& left, const View& right, const View& out) {
  Matmul product;
  FOOTHILL_TRY(SumTypeOf({left, right}, out, &product.compute_type));
  View a = left.shape.rank == 1 ? left.Unsqueeze(0) : left;
  View b = right.shape.rank == 1 ? right.Unsqueeze(1) : right;
  const int64_t depth = a.shape[a.shape.rank - 1];
  if (b.shape[b.shape.rank - 2] != depth) {
    return Invalid(right.name, " has shape ", right.shape, "; expected ", depth,
                   right.shape.rank == 1 ? " elements" : " rows", ", since ", left.name,
                   " has shape ", left.shape);
  }
  Shape stack;
  FOOTHILL_TRY(StackShape(a, b, a.shape[a.shape.rank - 2], b.shape[b.shape.rank - 1], &stack));
  Shape shape = right.shape.rank == 1 ? stack.Without(stack.rank - 1) : stack;
  if (left.shape.rank == 1) shape = shape.Without(stack.rank - 2);
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the product"));
  if (out.Empty()) return {};

  View c = left.shape.rank == 1 ? out.Unsqueeze(stack.rank - 2) : out;
  if (right.shape.rank == 1) c = c.Unsqueeze(stack.rank - 1);
  a = BroadcastStack(a, stack);
  b = BroadcastStack(b, stack);
  JoinRows(a, b, c);
  if (IsComplex(c)) return AddComplexProduct(plan, a, b, c);
  plan.Add(product, {a, b}, {c});
  return {};
}

}  // namespace

// Every cubeMathType computes in full precision.
FOOTHILL_OPERATOR(aclnnMm, In(self, kFactorTypes), In(mat2, kFactorTypes, AcceptUntiledNz),
                  Out(out, kFactorTypes), Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(self, 2, 2));
  FOOTHILL_TRY(CheckRank(mat2, 2, 2));
  return PlanMatmul(plan, self, mat2, out);
}

FOOTHILL_OPERATOR(aclnnBatchMatMul, In(self, kFactorTypes), In(mat2, kFactorTypes, AcceptUntiledNz),
                  Out(out, kFactorTypes), Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(self, 3, 3));
  FOOTHILL_TRY(CheckRank(mat2, 3, 3));
  return PlanMatmul(plan, self, mat2, out);
}

FOOTHILL_OPERATOR(aclnnMatmul, In(self, kFactorTypes), In(mat2, kFactorTypes, AcceptUntiledNz),
                  Out(out, kFactorTypes), Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(self, 1, kMaxRank));
  FOOTHILL_TRY(CheckRank(mat2, 1, kMaxRank));
  return PlanMatmul(plan, self, mat2, out);
}

FOOTHILL_OPERATOR(aclnnMv, In(self, kFactorTypes), In(vec, kFactorTypes, AcceptUntiledNz),
                  Out(out, kFactorTypes), Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(self, 2, 2));
  FOOTHILL_TRY(CheckRank(vec, 1, 1));
  return PlanMatmul(plan, self, vec, out);
}

}  // namespace foothill
