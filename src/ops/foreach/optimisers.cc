// PyTorch's fused optimisers, each of which updates a parameter and its state in one pass.

#include <array>
#include <cmath>

#include "aclnnop/aclnn_apply_adam_w_v2.h"
#include "aclnnop/aclnn_fused_sgd.h"
#include "ops/foreach/entries.h"
#include "plan/functions.h"

namespace foothill {
namespace {

// a + alpha b
Value PlusScaled(const Value& a, double alpha, const Value& b) {
  return Apply(Opcode::kAdd, {a, b}, {Scalar::Real(alpha)});
}

}  // namespace

FOOTHILL_OPERATOR(aclnnApplyAdamWV2, InOut(varRef, kRealTypes), InOut(expAvgRef, kRealTypes),
                  InOut(expAvgSqRef, kRealTypes), InOut(maxExpAvgSqRef, kRealTypes, kOptional),
                  In(grad, kRealTypes), In(step, kArithmeticTypes), Real(lr), Real(beta1),
                  Real(beta2), Real(weightDecay), Real(eps), Bool(amsgrad), Bool(maximize)) {
  if (amsgrad && !maxExpAvgSqRef.Given()) {
    return Error(ACLNN_ERR_PARAM_NULLPTR,
                 "maxExpAvgSqRef is null; expected a tensor, since amsgrad is true");
  }
  const std::array tensors = {varRef, expAvgRef, expAvgSqRef, grad, maxExpAvgSqRef};
  for (const View& tensor : tensors) {
    if (tensor.Given()) FOOTHILL_TRY(CheckSameShape(tensor, varRef));
  }
  const DType result = ResultType(tensors);

  // Both bias corrections go into two numbers, with which the step is
  // -rate lr m / (sqrt(v) + margin).
  View steps, rate, margin;
  FOOTHILL_TRY(OnlyElement(step, &steps));
  FOOTHILL_TRY(plan.AddTemporary(step.name, ComputeTypeOf(result), {}, &rate));
  FOOTHILL_TRY(plan.AddTemporary(step.name, ComputeTypeOf(result), {}, &margin));
  Program q(DType::kDouble);
  const Value t = q.Load(steps) + 1;
  const auto correction = [&](double beta) {
    return -Expm1(t * std::log(beta));  // 1 - beta^t would cancel
  };
  const Value root = Sqrt(correction(beta2));
  FOOTHILL_TRY(plan.Map(q, {root / correction(beta1), root * eps}, {rate, margin}));

  Program p(result);
  const Value g = ScaledBy(maximize ? -1 : 1, p.Load(grad));
  const Value m = Lerp(p.Load(expAvgRef), g, Scalar::Real(1 - beta1));
  const Value v = Addcmul(p.Load(expAvgSqRef), g, g, Scalar::Real(1 - beta2), Scalar::Real(beta2));
  const Value peak = amsgrad ? Maximum(p.Load(maxExpAvgSqRef), v) : v;
  const Value change = Apply(Opcode::kOverRoot, {m, peak, p.Load(margin)}, {Scalar::Real(-lr)});
  const Value var = Addcmul(p.Load(varRef), p.Load(rate), change, Scalar::Integer(1),
                            Scalar::Real(1 - lr * weightDecay));
  if (!amsgrad) return plan.Map(p, {var, m, v}, {varRef, expAvgRef, expAvgSqRef});
  return plan.Map(p, {var, m, v, peak}, {varRef, expAvgRef, expAvgSqRef, maxExpAvgSqRef});
}

FOOTHILL_OPERATOR(aclnnFusedSgd, InOutList(params, kRealTypes), InOutList(grads, kRealTypes),
                  InOutList(momentumBuffers, kRealTypes, kOptional),
                  In(gradScale, kRealTypes, kOptional), Real(weightDecay), Real(momentum), Real(lr),
                  Real(dampening), Bool(nesterov), Bool(maximize), Bool(isFirstStep)) {
  if (momentum != 0 && momentumBuffers.empty()) {
    return Error(
        ACLNN_ERR_PARAM_NULLPTR,
        "momentumBuffers is null or empty; expected a tensor for each entry, since momentum is ",
        momentum);
  }
  View scale = kAbsent;
  if (gradScale.Given()) FOOTHILL_TRY(OnlyElement(gradScale, &scale));
  // Without momentum, no buffer is used.
  const std::span<const View> buffers = momentum != 0 ? momentumBuffers : params;
  const auto add_entry = [&](size_t i) {
    FOOTHILL_TRY(CheckSameShape(grads[i], params[i]));
    FOOTHILL_TRY(CheckSameShape(buffers[i], params[i]));
    const DType result = ResultType(std::array{params[i], grads[i], buffers[i]});
    if (scale.Given()) {
      Program p(result);
      FOOTHILL_TRY(plan.Map(p, p.Load(grads[i]) / p.Load(scale), grads[i]));
    }
    Program p(result);
    const Value x = p.Load(params[i]);
    Value g = ScaledBy(maximize ? -1 : 1, p.Load(grads[i]));
    if (weightDecay != 0) g = PlusScaled(g, weightDecay, x);
    if (momentum == 0) return plan.Map(p, PlusScaled(x, -lr, g), params[i]);
    const Value buffer =
        isFirstStep ? g : PlusScaled(ScaledBy(1 - dampening, g), momentum, p.Load(buffers[i]));
    const Value direction = nesterov ? PlusScaled(g, momentum, buffer) : buffer;
    return plan.Map(p, {PlusScaled(x, -lr, direction), buffer}, {params[i], buffers[i]});
  };
  return ForEachEntry(plan, {{"params", params}, {"grads", grads}, {"momentumBuffers", buffers}},
                      add_entry);
}

}  // namespace foothill
