// The operators that add a scaled tensor to a scaled product.

#include <cmath>
#include <vector>

#include "aclnnop/aclnn_addbmm.h"
#include "aclnnop/aclnn_addmm.h"
#include "aclnnop/aclnn_addmv.h"
#include "aclnnop/aclnn_baddbmm.h"
#include "aclnnop/aclnn_gemm.h"
#include "api/operator.h"
#include "ops/matmul/complex_product.h"
#include "ops/matmul/factors.h"

namespace foothill {
namespace {

// The scalar as it enters a sum of this type.
Status ReadCoefficient(const ScalarArgument& given, DType compute_type, Scalar* coefficient) {
  *coefficient = given;
  if (compute_type != DType::kInt64 || given.kind != Scalar::Kind::kReal) return {};
  if (!(std::fabs(given.real) < 0x1p63)) {
    return Invalid(given.name, " is ", given.real,
                   "; expected a value in the range of INT64, since the tensors hold integers");
  }
  *coefficient = Scalar::Integer(static_cast<int64_t>(given.real));
  return {};
}

Status AddScaledComplexProduct(PlanBuilder& plan, const View& self, const View& a, const View& b,
                               const ScalarArgument& beta, const ScalarArgument& alpha,
                               const View& out) {
  const auto is_zero = [](const ScalarArgument& z) { return z.real == 0 && z.imaginary == 0; };
  const bool multiplies = !is_zero(alpha) && !a.Empty();
  View sums;
  FOOTHILL_TRY(plan.AddTemporary(
      out.name, PromoteTypes(PromoteTypes(a.dtype, b.dtype), ComplexTypeOf(out.dtype)),
      multiplies ? out.shape : Shape(), &sums));
  if (multiplies) {
    FOOTHILL_TRY(AddComplexProduct(plan, a, b, sums));
  } else {
    plan.Add(Fill{}, {}, {sums});
  }
  sums = sums.BroadcastTo(out.shape);
  ComplexProgram p({self, a, b, beta, alpha, out}, out);
  const Complex scaled = multiplies ? p.Load(sums) * p.Load(alpha) : p.Load(sums);
  return p.Map(plan, is_zero(beta) ? scaled : scaled + p.Load(self) * p.Load(beta));
}

// out = beta self + alpha a b, for stacks of matrices that have the leading axes of `out`.
Status AddScaledProduct(PlanBuilder& plan, const View& self, const View& a, const View& b,
                        const ScalarArgument& given_beta, const ScalarArgument& given_alpha,
                        const View& out) {
  FOOTHILL_TRY(CheckBroadcastsTo(self, out));
  if (AnyComplex(self, a, b, given_beta, given_alpha, out))
    return AddScaledComplexProduct(plan, self, a, b, given_beta, given_alpha, out);
  Matmul product;
  FOOTHILL_TRY(SumTypeOf({self, a, b}, out, &product.compute_type));
  const DType type = product.compute_type;
  Scalar beta, alpha;
  FOOTHILL_TRY(ReadCoefficient(given_beta, type, &beta));
  FOOTHILL_TRY(ReadCoefficient(given_alpha, type, &alpha));
  const bool adds = beta.real != 0;
  const bool multiplies = alpha.real != 0 && !a.Empty();
  if (out.Empty() || (!adds && !multiplies)) {
    plan.Add(Fill{}, {}, {out});
    return {};
  }

  const View addend = self.BroadcastTo(out.shape);
  if (multiplies && alpha.real == 1 && (!adds || beta.real == 1)) {
    plan.Add(product, adds ? std::vector{a, b, addend} : std::vector{a, b}, {out});
    return {};
  }
  Program p(type, ComputeTypeOf(type, {beta.real, alpha.real}));
  if (!multiplies) return plan.Map(p, p.Load(addend) * beta, out);
  View sums;
  FOOTHILL_TRY(plan.AddTemporary(out.name, type, out.shape, &sums));
  plan.Add(product, {a, b}, {sums});
  const Value scaled = p.Load(sums) * alpha;
  return plan.Map(p, adds ? scaled + p.Load(addend) * beta : scaled, out);
}

// Checks that `a` and `b` are matrices, or stacks of as many matrices, that can be multiplied.
Status CheckFactors(const View& a, const View& b, int rank) {
  FOOTHILL_TRY(CheckRank(a, rank, rank));
  FOOTHILL_TRY(CheckRank(b, rank, rank));
  Shape expected = a.shape;
  expected.sizes[rank - 2] = a.shape[rank - 1];
  expected.sizes[rank - 1] = b.shape[rank - 1];
  return CheckShape(b, expected, "with a row for each column of the left factor");
}

Status PlanAddmm(PlanBuilder& plan, const View& self, const View& a, const View& b,
                 const ScalarArgument& beta, const ScalarArgument& alpha, const View& out,
                 int rank = 2) {
  FOOTHILL_TRY(CheckFactors(a, b, rank));
  Shape shape = a.shape;
  shape.sizes[rank - 1] = b.shape[rank - 1];
  FOOTHILL_TRY(CheckShape(out, shape, "the shape of the product"));
  return AddScaledProduct(plan, self, a, b, beta, alpha, out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAddmm, In(self, kFactorTypes), In(mat1, kFactorTypes),
                  In(mat2, kFactorTypes, AcceptUntiledNz), Scalar(beta, kMayBeComplex),
                  Scalar(alpha, kMayBeComplex), Out(out, kFactorTypes),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  return PlanAddmm(plan, self, mat1, mat2, beta, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAddmm, InOut(selfRef, kFactorTypes), In(mat1, kFactorTypes),
                  In(mat2, kFactorTypes, AcceptUntiledNz), Scalar(beta, kMayBeComplex),
                  Scalar(alpha, kMayBeComplex), Int(cubeMathType, 0, kLastCubeMathType)) {
  return PlanAddmm(plan, selfRef, mat1, mat2, beta, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnBaddbmm, In(self, kFactorTypes), In(batch1, kFactorTypes),
                  In(batch2, kFactorTypes), Scalar(beta, kMayBeComplex),
                  Scalar(alpha, kMayBeComplex), Out(out, kFactorTypes),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  return PlanAddmm(plan, self, batch1, batch2, beta, alpha, out, 3);
}

// The matrices of batch1 side by side, times those of batch2 one below the other.
FOOTHILL_OPERATOR(aclnnAddbmm, In(self, kFactorTypes), In(batch1, kFactorTypes),
                  In(batch2, kFactorTypes), Scalar(beta, kMayBeComplex),
                  Scalar(alpha, kMayBeComplex), Out(out, kFactorTypes),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckFactors(batch1, batch2, 3));
  const int64_t rows = batch1.shape[1];
  const int64_t columns = batch2.shape[2];
  FOOTHILL_TRY(CheckShape(out, Shape::Of({rows, columns}), "the shape of each product"));
  const int64_t depth = batch1.shape.Without(1).Count();
  View a, b;
  FOOTHILL_TRY(ReshapeOrCopy(plan, batch1.Transpose(0, 1), Shape::Of({rows, depth}), &a));
  FOOTHILL_TRY(ReshapeOrCopy(plan, batch2, Shape::Of({depth, columns}), &b));
  return AddScaledProduct(plan, self, a, b, beta, alpha, out);
}

FOOTHILL_OPERATOR(aclnnAddmv, In(self, kFactorTypes), In(mat, kFactorTypes), In(vec, kFactorTypes),
                  Scalar(alpha, kMayBeComplex), Scalar(beta, kMayBeComplex), Out(out, kFactorTypes),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(mat, 2, 2));
  FOOTHILL_TRY(CheckShape(vec, mat.shape.Without(0), "with an element for each column of mat"));
  FOOTHILL_TRY(CheckShape(out, mat.shape.Without(1), "with an element for each row of mat"));
  FOOTHILL_TRY(CheckBroadcastsTo(self, out));
  const View addend = self.shape.rank == 0 ? self : self.Unsqueeze(1);
  return AddScaledProduct(plan, addend, mat, vec.Unsqueeze(1), beta, alpha, out.Unsqueeze(1));
}

FOOTHILL_OPERATOR(aclnnGemm, In(a, kFactorTypes), In(b, kFactorTypes), In(c, kFactorTypes),
                  Real(alpha), Real(beta), Int(transA), Int(transB), Out(out, kFactorTypes),
                  Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(a, 2, 2));
  FOOTHILL_TRY(CheckRank(b, 2, 2));
  return PlanAddmm(plan, c, transA != 0 ? a.Transpose(0, 1) : a,
                   transB != 0 ? b.Transpose(0, 1) : b, {Scalar::Real(beta), "beta"},
                   {Scalar::Real(alpha), "alpha"}, out);
}

}  // namespace foothill
