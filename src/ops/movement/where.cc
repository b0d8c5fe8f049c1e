#include "aclnnop/aclnn_s_where.h"
#include "api/operator.h"
#include "plan/complex.h"

namespace foothill {

constexpr DTypeSet kConditionTypes = {DType::kBool, DType::kUint8};

FOOTHILL_OPERATOR(aclnnSWhere, In(condition, kConditionTypes),
                  In(self, kNumberTypes | kComplexTypes), In(other, kNumberTypes | kComplexTypes),
                  Out(out, kNumberTypes | kComplexTypes)) {
  const DType result = ResultType(self, other);
  if (out.dtype != result) {
    return Invalid("out has dtype ", out.dtype, "; expected ", result,
                   ", to which self and other promote");
  }
  Program p(PartTypeOf(result));
  const Value chooses = p.Load(condition, DType::kBool);
  if (!IsComplex(result)) return plan.Map(p, Where(chooses, p.Load(self), p.Load(other)), out);
  const View parts[] = {RealPart(self), RealPart(other), ImaginaryPart(self), ImaginaryPart(other)};
  const Value real = Where(chooses, p.Load(parts[0]), p.Load(parts[1]));
  const Value imaginary = Where(chooses, IsComplex(self) ? p.Load(parts[2]) : 0,
                                IsComplex(other) ? p.Load(parts[3]) : 0);
  return plan.Map(p, {real, imaginary}, {RealPart(out), ImaginaryPart(out)});
}

}  // namespace foothill
