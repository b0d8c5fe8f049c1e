#include "aclnnop/aclnn_logit.h"
#include "aclnnop/aclnn_logit_grad.h"
#include "api/operator.h"

namespace foothill {
namespace {

Status CheckAlike(const View& view, const View& model) {
  FOOTHILL_TRY(CheckSameDType(view, model));
  return CheckSameShape(view, model);
}

Value LogitOf(const Value& x, double eps) {
  if (!(eps >= 0)) return Apply(Opcode::kLogit, {x});  // NaN too
  const float low = eps > 1 ? 2 : static_cast<float>(eps);
  return Apply(Opcode::kClampedLogit, {x},
               {Scalar::Real(low), Scalar::Real(eps >= 1 ? low : 1 - low)});
}

Value LogitGradOf(const Value& x, const Value& dy, double eps) {
  const bool clamps = eps >= 0;
  const float low = clamps ? static_cast<float>(eps < 2 ? eps : 2) : 0;
  return Apply(Opcode::kLogitGrad, {x, dy},
               {Scalar::Real(low), Scalar::Real(1 - low), Scalar::Real(clamps ? 0 : kNaN)});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLogit, In(input, kFloatTypes), Real(eps), Out(out, kFloatTypes)) {
  FOOTHILL_TRY(CheckSameDType(out, input));
  Program p(input.dtype);
  return plan.Map(p, LogitOf(p.Load(input), eps), out);
}

FOOTHILL_OPERATOR(aclnnLogitGrad, In(x, kFloatTypes), In(dy, kFloatTypes), Real(eps),
                  Out(dx, kFloatTypes)) {
  FOOTHILL_TRY(CheckAlike(dy, x));
  FOOTHILL_TRY(CheckAlike(dx, x));
  Program p(x.dtype);
  return plan.Map(p, LogitGradOf(p.Load(x), p.Load(dy), eps), dx);
}

}  // namespace foothill
