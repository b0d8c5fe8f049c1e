#include "aclnnop/aclnn_s_where.h"
#include "api/operator.h"

namespace foothill {

constexpr DTypeSet kConditionTypes = {DType::kBool, DType::kUint8};

FOOTHILL_OPERATOR(aclnnSWhere, In(condition, kConditionTypes), In(self, kNumberTypes),
                  In(other, kNumberTypes), Out(out, kNumberTypes)) {
  const DType result = ResultType(self, other);
  if (out.dtype != result) {
    return Invalid("out has dtype ", out.dtype, "; expected ", result,
                   ", to which self and other promote");
  }
  Program p(result);
  const Value chooses = p.Load(condition, DType::kBool);
  return plan.Map(p, Where(chooses, p.Load(self), p.Load(other)), out);
}

}  // namespace foothill
