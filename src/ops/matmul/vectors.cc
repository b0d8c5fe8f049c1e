// The inner and outer products of vectors, which need no Matmul step.

#include <array>

#include "aclnnop/aclnn_addr.h"
#include "aclnnop/aclnn_dot.h"
#include "api/operator.h"
#include "ops/matmul/factors.h"
#include "plan/complex.h"

namespace foothill {
namespace {

constexpr DTypeSet kOuterTypes = kNumberTypes | kComplexTypes;

Status PlanAddr(PlanBuilder& plan, const View& self, const View& vec1, const View& vec2,
                const ScalarArgument& beta, const ScalarArgument& alpha, const View& out) {
  FOOTHILL_TRY(CheckRank(vec1, 1, 1));
  FOOTHILL_TRY(CheckRank(vec2, 1, 1));
  FOOTHILL_TRY(
      CheckShape(out, Shape::Of({vec1.shape[0], vec2.shape[0]}), "the shape of the outer product"));
  FOOTHILL_TRY(CheckBroadcastsTo(self, out));
  const View column = vec1.Unsqueeze(1);
  const bool adds = beta.real != 0 || beta.imaginary != 0;
  if (AnyComplex(self, vec1, vec2, beta, alpha, out)) {
    ComplexProgram p({self, vec1, vec2, beta, alpha}, out);
    const Complex product = p.Load(alpha) * p.Load(column) * p.Load(vec2);
    return p.Map(plan, adds ? p.Load(beta) * p.Load(self) + product : product);
  }

  const DType type = ResultType(std::array{self, vec1, vec2});
  for (const ScalarArgument* scalar : {&beta, &alpha}) {
    if (kRealTypes.Contains(type) || scalar->kind != Scalar::Kind::kReal) continue;
    return Invalid(scalar->name, " is the floating-point number ", scalar->real,
                   "; expected an integer, since the result has dtype ", type);
  }
  if (type == DType::kBool) {
    Program p(type, type);
    const Value both = p.Load(column) & p.Load(vec2);
    const Value product = alpha.real != 0 ? both : both & !both;
    return plan.Map(p, adds ? product | p.Load(self) : product, out);
  }
  Program p(type, ComputeTypeOf(type, {beta.real, alpha.real}));
  const Value x = p.Load(column);
  const Value y = p.Load(vec2);
  if (!adds) return plan.Map(p, x * alpha * y, out);
  return plan.Map(p, Addcmul(p.Load(self), x, y, alpha, beta), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnAddr, In(self, kOuterTypes), In(vec1, kOuterTypes), In(vec2, kOuterTypes),
                  Scalar(beta, kMayBeComplex), Scalar(alpha, kMayBeComplex),
                  Out(out, kOuterTypes)) {
  return PlanAddr(plan, self, vec1, vec2, beta, alpha, out);
}

FOOTHILL_OPERATOR(aclnnInplaceAddr, InOut(selfRef, kOuterTypes), In(vec1, kOuterTypes),
                  In(vec2, kOuterTypes), Scalar(beta, kMayBeComplex),
                  Scalar(alpha, kMayBeComplex)) {
  return PlanAddr(plan, selfRef, vec1, vec2, beta, alpha, selfRef);
}

FOOTHILL_OPERATOR(aclnnDot, In(self, kFactorTypes), In(other, kFactorTypes),
                  Out(out, kFactorTypes)) {
  FOOTHILL_TRY(CheckRank(self, 1, 1));
  FOOTHILL_TRY(CheckSameShape(other, self));
  DType compute_type = DType::kFloat;
  FOOTHILL_TRY(SumTypeOf({self, other}, out, &compute_type));
  if (!IsComplex(out)) {
    Program p(compute_type);
    return plan.Reduce(Reduction::Sum(), kAllAxes, p, p.Load(self) * p.Load(other), out);
  }
  // The parts pass through a temporary, since `out` may overlap what the second sum reads.
  View sum;
  FOOTHILL_TRY(plan.AddTemporary(out.name, out.dtype, out.shape, &sum));
  ComplexProgram p({self, other, out.AtLeast1D()}, out);
  const Complex term = p.Load(self) * p.Load(other);
  FOOTHILL_TRY(plan.Reduce(Reduction::Sum(), kAllAxes, p.program(), term.real, RealPart(sum)));
  if (term.is_real) return AddConversion(plan, RealPart(sum), out);
  FOOTHILL_TRY(
      plan.Reduce(Reduction::Sum(), kAllAxes, p.program(), term.imaginary, ImaginaryPart(sum)));
  return AddConversion(plan, sum, out);
}

}  // namespace foothill
