// The operators that add a scaled tensor to a scaled product.

#include <cmath>
#include <vector>

#include "aclnnop/aclnn_addmm.h"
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

}  // namespace

FOOTHILL_CPU_OPERATOR(aclnnAddmm, In(self, kArithmeticTypes | kComplexTypes),
                      In(mat1, kArithmeticTypes | kComplexTypes),
                      In(mat2, kArithmeticTypes | kComplexTypes, AcceptUntiledNz),
                      Scalar(beta, kMayBeComplex), Scalar(alpha, kMayBeComplex),
                      Out(out, kArithmeticTypes | kComplexTypes),
                      Int(cubeMathType, 0, kLastCubeMathType)) {
  FOOTHILL_TRY(CheckRank(mat1, 2, 2));
  FOOTHILL_TRY(CheckRank(mat2, 2, 2));
  FOOTHILL_TRY(CheckShape(mat2, Shape::Of({mat1.shape[1], mat2.shape[1]}),
                          "with a row for each column of mat1"));
  FOOTHILL_TRY(
      CheckShape(out, Shape::Of({mat1.shape[0], mat2.shape[1]}), "the shape of the product"));
  return AddScaledProduct(plan, self, mat1, mat2, beta, alpha, out);
}

}  // namespace foothill
