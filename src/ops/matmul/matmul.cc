#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_matmul.h"
#include "aclnnop/aclnn_mm.h"
#include "aclnnop/aclnn_mv.h"
#include "api/catalog.h"
#include "ops/matmul/factors.h"
#include "plan/checks.h"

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
Status PlanMatmul(Plan& plan, const View& left, const View& right, const View& out) {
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
  plan.Add(product, {a, b}, {c});
  return {};
}

// What sets the operators apart. A rank of 0 stands for any from 1 on.
struct MatmulForm {
  const char* name;
  const char* right_name;
  int left_rank;
  int right_rank;
};

aclnnStatus MatmulPhaseOne(const MatmulForm& form, const aclTensor* self, const aclTensor* right,
                           aclTensor* out, int8_t cube_math_type, uint64_t* workspace_size,
                           aclOpExecutor** executor) {
  const auto check_rank = [](const View& view, int rank) {
    return rank == 0 ? CheckRankIn(view, 1, kMaxRank) : CheckRankIn(view, rank, rank);
  };
  return PhaseOne(form.name,
                  {In("self", self, kFactorTypes),
                   In(form.right_name, right, kFactorTypes).Adapted(AcceptUntiledNz),
                   Out("out", out, kFactorTypes)},
                  workspace_size, executor,
                  [&](Plan& plan, const View& a, const View& b, const View& c) {
                    FOOTHILL_TRY(CheckCubeMathType(cube_math_type));
                    FOOTHILL_TRY(check_rank(a, form.left_rank));
                    FOOTHILL_TRY(check_rank(b, form.right_rank));
                    return PlanMatmul(plan, a, b, c);
                  });
}

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnMmGetWorkspaceSize(const aclTensor* self, const aclTensor* mat2, aclTensor* out,
                                    int8_t cubeMathType, uint64_t* workspaceSize,
                                    aclOpExecutor** executor) {
  return MatmulPhaseOne({"aclnnMm", "mat2", 2, 2}, self, mat2, out, cubeMathType, workspaceSize,
                        executor);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnMm, kFactorTypes)

aclnnStatus aclnnBatchMatMulGetWorkspaceSize(const aclTensor* self, const aclTensor* mat2,
                                             aclTensor* out, int8_t cubeMathType,
                                             uint64_t* workspaceSize, aclOpExecutor** executor) {
  return MatmulPhaseOne({"aclnnBatchMatMul", "mat2", 3, 3}, self, mat2, out, cubeMathType,
                        workspaceSize, executor);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnBatchMatMul, kFactorTypes)

aclnnStatus aclnnMatmulGetWorkspaceSize(const aclTensor* self, const aclTensor* mat2,
                                        aclTensor* out, int8_t cubeMathType,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return MatmulPhaseOne({"aclnnMatmul", "mat2", 0, 0}, self, mat2, out, cubeMathType, workspaceSize,
                        executor);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnMatmul, kFactorTypes)

aclnnStatus aclnnMvGetWorkspaceSize(const aclTensor* self, const aclTensor* vec, aclTensor* out,
                                    int8_t cubeMathType, uint64_t* workspaceSize,
                                    aclOpExecutor** executor) {
  return MatmulPhaseOne({"aclnnMv", "vec", 2, 1}, self, vec, out, cubeMathType, workspaceSize,
                        executor);
}
FOOTHILL_OPERATOR_ON("cpu", aclnnMv, kFactorTypes)
