#include "aclnnop/aclnn_renorm.h"
#include "api/operator.h"
#include "ops/reduction/norm.h"
#include "plan/complex.h"

namespace foothill {
namespace {

constexpr DTypeSet kRenormTypes = kRealTypes | kComplexTypes;

Status AddRenorm(PlanBuilder& plan, const View& self, const ScalarArgument& power, int64_t dim,
                 const ScalarArgument& limit, const View& out) {
  FOOTHILL_TRY(CheckRank(self, 2, kMaxRank));
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, self, &axis));
  if (!(power.real > 0)) return Invalid("p is ", power.real, "; expected a positive number");
  if (!(limit.real >= 0)) return Invalid("maxNorm is ", limit.real, "; expected 0 or more");
  FOOTHILL_TRY(CheckSameDType(out, self));
  FOOTHILL_TRY(CheckSameShape(out, self));
  if (self.Empty()) return {};

  Shape slices = self.shape;
  for (int other = 0; other < slices.rank; ++other)
    slices.sizes[other] = other == axis ? slices[axis] : 1;
  const DType type = ComputeTypeOf(PartTypeOf(self.dtype));
  View factors;
  FOOTHILL_TRY(plan.AddTemporary(self.name, type, slices, &factors));
  FOOTHILL_TRY(PlanNorm(plan, self, power, {~(1U << axis), true}, factors));
  Program each(type);
  const Value norm = each.Load(factors);
  FOOTHILL_TRY(plan.Map(each, Where(norm > limit.real, limit.real / (norm + 1e-7), 1), factors));
  if (IsComplex(self)) {
    ComplexProgram p({self}, out);
    return p.Map(plan, p.Load(self) * p.Load(factors));
  }
  Program p(self.dtype);
  return plan.Map(p, p.Load(self) * p.Load(factors), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnRenorm, In(self, kRenormTypes), Scalar(p), Int(dim), Scalar(maxNorm),
                  Out(out, kRenormTypes)) {
  return AddRenorm(plan, self, p, dim, maxNorm, out);
}

FOOTHILL_OPERATOR(aclnnInplaceRenorm, InOut(selfRef, kRenormTypes), Scalar(p), Int(dim),
                  Scalar(maxNorm)) {
  return AddRenorm(plan, selfRef, p, dim, maxNorm, selfRef);
}

}  // namespace foothill
