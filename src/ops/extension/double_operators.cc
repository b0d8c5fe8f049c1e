#include "foothill/double_operators.h"

#include <numbers>

#include "api/operator.h"
#include "ops/random/key.h"
#include "plan/functions.h"

namespace foothill {
namespace {

constexpr DTypeSet kDoubleAlone = {DType::kDouble};

// ln(x / (1 - x)) is log1p(|2x - 1| / min(x, 1 - x)) with the sign of 2x - 1, in which nothing
// cancels. An x for which the quotient could overflow is first scaled by 2^64.
Value DoubleLogitOf(const Value& x) {
  const Value offset = x * 2 - 1;
  const Value margin = Minimum(x, 1 - x);
  const Value tiny = margin < 0x1p-1000;
  const Value scaled = Apply(Opcode::kAffine, {margin}, {Scalar::Real(0x1p64), Scalar::Real(0)});
  const Value size = Log1p(Abs(offset) / Where(tiny, scaled, margin));
  const Value logit = Where(tiny, size + 64 * std::numbers::ln2, size);
  return Where(margin < 0, kNaN, CopySign(logit, offset));
}

}  // namespace

FOOTHILL_OPERATOR(aclnnDoubleLogit, In(input, kDoubleAlone), Real(eps), Out(out, kDoubleAlone)) {
  Program p(DType::kDouble);
  const Value x = p.Load(input);
  return plan.Map(p, DoubleLogitOf(eps >= 0 ? Where(x < eps, eps, Minimum(x, 1 - eps)) : x), out);
}

FOOTHILL_OPERATOR(aclnnDoubleLogitGrad, In(x, kDoubleAlone), In(dy, kDoubleAlone), Real(eps),
                  Out(dx, kDoubleAlone)) {
  FOOTHILL_TRY(CheckSameShape(dy, x));
  Program p(DType::kDouble);
  const double low = eps >= 0 ? eps : 0;
  const Value gradient =
      Apply(Opcode::kLogitGrad, {p.Load(x), p.Load(dy)},
            {Scalar::Real(low), Scalar::Real(1 - low), Scalar::Real(eps >= 0 ? 0 : kNaN)});
  return plan.Map(p, gradient, dx);
}

FOOTHILL_OPERATOR(aclnnDoubleNanMedian, In(self, kDoubleAlone), Out(out, kDoubleAlone)) {
  FOOTHILL_TRY(CheckOneElement(out));
  plan.Add(KthValue{KthValue::Rule::kNanMedian}, {self}, {out});
  return {};
}

FOOTHILL_OPERATOR(aclnnDoubleExponential, InOut(selfRef, kDoubleAlone), Real(lambda),
                  Unsigned(seed), Unsigned(offset)) {
  if (!(lambda > 0)) return Invalid("lambda is ", lambda, "; expected a value above 0");
  FOOTHILL_TRY(RandomKey(seed, offset).Draw(plan, kFractions, selfRef));
  Program p(DType::kDouble);
  return plan.Map(p, Log1p(-Maximum(p.Load(selfRef), 0x1p-54)) / -lambda, selfRef);
}

}  // namespace foothill
