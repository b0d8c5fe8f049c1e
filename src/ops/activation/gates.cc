// The activations that multiply one half of a tensor by a function of the other.

#include <utility>

#include "aclnnop/aclnn_geglu.h"
#include "aclnnop/aclnn_geglu_backward.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_glu.h"
#include "aclnnop/aclnn_glu_backward.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "aclnnop/aclnn_swi_glu_grad.h"
#include "ops/activation/activation.h"
#include "ops/elementwise/elementwise.h"
#include "plan/functions.h"

namespace foothill::activation {
namespace {

struct GeluOpcodes {
  Opcode plain;
  Opcode gated;
  Opcode gradient;
};

Status FindGelu(int64_t approximate, GeluOpcodes* opcodes) {
  if (approximate != 0 && approximate != 1) {
    return Invalid("approximate is ", approximate, "; expected 0 (erf) or 1 (tanh)");
  }
  *opcodes = approximate == 0
                 ? GeluOpcodes{Opcode::kGelu, Opcode::kGeGlu, Opcode::kGeluGrad}
                 : GeluOpcodes{Opcode::kTanhGelu, Opcode::kTanhGeGlu, Opcode::kTanhGeluGrad};
  return {};
}

struct Halves {
  View gate;
  View value;
};

// Splits `whole` along `dim` into halves, whose shape `half` must have.
Status Halve(const View& whole, int64_t dim, bool gate_is_first, const View& half, Halves* halves) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, whole, &axis));
  if (whole.shape.rank == 0 || whole.shape[axis] % 2 != 0) {
    return Invalid(whole.name, " has shape ", whole.shape, "; expected an even length along dim ",
                   dim);
  }
  const int64_t length = whole.shape[axis] / 2;
  *halves = {whole.Narrow(axis, 0, length), whole.Narrow(axis, length, length)};
  if (!gate_is_first) std::swap(halves->gate, halves->value);
  return CheckShape(half, halves->gate.shape, "the shape of half the input");
}

// The same for an input and its gradient.
Status HalveBoth(const View& self, int64_t dim, bool gate_is_first, const View& dy, const View& dx,
                 Halves* inputs, Halves* gradients) {
  FOOTHILL_TRY(Halve(self, dim, gate_is_first, dy, inputs));
  FOOTHILL_TRY(CheckSameShape(dx, self));
  return Halve(dx, dim, gate_is_first, dy, gradients);
}

Status AddGated(PlanBuilder& plan, Opcode opcode, const Halves& x, const View& out) {
  Program p(x.gate.dtype);
  return plan.Map(p, Apply(opcode, {p.Load(x.gate), p.Load(x.value)}), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnGeluV2, In(x, kRealTypes), Int(approximate), Out(y, kRealTypes)) {
  GeluOpcodes opcodes{};
  FOOTHILL_TRY(FindGelu(approximate, &opcodes));
  return elementwise::MapToReal(plan, opcodes.plain, x, y);
}

FOOTHILL_OPERATOR(aclnnGlu, In(self, kRealTypes), Int(dim), Out(out, kRealTypes)) {
  Halves x;
  FOOTHILL_TRY(Halve(self, dim, false, out, &x));
  Program p(self.dtype);
  return plan.Map(p, Glu(p.Load(x.gate), p.Load(x.value)), out);
}

FOOTHILL_OPERATOR(aclnnGluBackward, In(gradOutput, kRealTypes), In(self, kRealTypes), Int(dim),
                  Out(gradInput, kRealTypes)) {
  Halves x;
  Halves dx;
  FOOTHILL_TRY(HalveBoth(self, dim, false, gradOutput, gradInput, &x, &dx));
  Program p(ResultType(gradOutput, self));
  const Value dy = p.Load(gradOutput);
  const Value sigmoid = Sigmoid(p.Load(x.gate));
  const Value of_gate = Apply(Opcode::kSigmoidGrad, {sigmoid, dy * p.Load(x.value)});
  return plan.Map(p, {of_gate, sigmoid * dy}, {dx.gate, dx.value});
}

FOOTHILL_OPERATOR(aclnnSwiGlu, In(x, kRealTypes), Int(dim), Out(out, kRealTypes)) {
  Halves halves;
  FOOTHILL_TRY(Halve(x, dim, true, out, &halves));
  return AddGated(plan, Opcode::kSwiGlu, halves, out);
}

FOOTHILL_OPERATOR(aclnnSwiGluGrad, In(gradOutput, kRealTypes), In(self, kRealTypes), Int(dim),
                  Out(gradInput, kRealTypes)) {
  Halves x;
  Halves dx;
  FOOTHILL_TRY(HalveBoth(self, dim, true, gradOutput, gradInput, &x, &dx));
  Program p(ResultType(gradOutput, self));
  const Value dy = p.Load(gradOutput);
  const Value gate = p.Load(x.gate);
  return plan.Map(
      p,
      {Apply(Opcode::kSiluGrad, {gate, dy * p.Load(x.value)}), Apply(Opcode::kSwiGlu, {gate, dy})},
      {dx.gate, dx.value});
}

FOOTHILL_OPERATOR(aclnnGeGluV3, In(self, kRealTypes), Int(dim), Int(approximate),
                  Bool(activateLeft), Out(out, kRealTypes), Out(outGelu, kRealTypes)) {
  Halves x;
  GeluOpcodes opcodes{};
  FOOTHILL_TRY(Halve(self, dim, activateLeft, out, &x));
  FOOTHILL_TRY(CheckSameShape(outGelu, out));
  FOOTHILL_TRY(FindGelu(approximate, &opcodes));
  FOOTHILL_TRY(elementwise::MapToReal(plan, opcodes.plain, x.gate, outGelu));
  // Not from outGelu, which may underflow where the product does not.
  return AddGated(plan, opcodes.gated, x, out);
}

FOOTHILL_OPERATOR(aclnnGeGluV3Backward, In(gradOutput, kRealTypes), In(self, kRealTypes),
                  In(gelu, kRealTypes), Int(dim), Int(approximate), Bool(activateLeft),
                  Out(gradInput, kRealTypes)) {
  Halves x;
  Halves dx;
  GeluOpcodes opcodes{};
  FOOTHILL_TRY(HalveBoth(self, dim, activateLeft, gradOutput, gradInput, &x, &dx));
  FOOTHILL_TRY(CheckSameShape(gelu, gradOutput));
  FOOTHILL_TRY(FindGelu(approximate, &opcodes));
  Program p(ResultType(gradOutput, self));
  const Value dy = p.Load(gradOutput);
  return plan.Map(
      p, {Apply(opcodes.gradient, {p.Load(x.gate), dy * p.Load(x.value)}), dy * p.Load(gelu)},
      {dx.gate, dx.value});
}

}  // namespace foothill::activation
