#include <utility>

#include "aclnnop/aclnn_geglu.h"
#include "aclnnop/aclnn_gelu_v2.h"
#include "aclnnop/aclnn_swi_glu.h"
#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

Status AddGelu(PlanBuilder& plan, int64_t approximate, const View& input, const View& out) {
  if (approximate != 0 && approximate != 1) {
    return Invalid("approximate is ", approximate, "; expected 0 (erf) or 1 (tanh)");
  }
  return MapToReal(plan, approximate == 0 ? Opcode::kGelu : Opcode::kTanhGelu, input, out);
}

// Splits `whole` along `dim` into halves, which must have the shape of `out`.
Status Halve(const View& whole, int64_t dim, const View& out, View* first, View* second) {
  int axis = 0;
  FOOTHILL_TRY(ResolveAxis(dim, whole, &axis));
  if (whole.shape.rank == 0 || whole.shape[axis] % 2 != 0) {
    return Invalid(whole.name, " has shape ", whole.shape, "; expected an even length along dim ",
                   dim);
  }
  const int64_t half = whole.shape[axis] / 2;
  *first = whole.Narrow(axis, 0, half);
  *second = whole.Narrow(axis, half, half);
  return CheckShape(out, first->shape, "the shape of half the input");
}

Status AddGated(PlanBuilder& plan, Opcode opcode, const View& gate, const View& value,
                const View& out) {
  Program p(gate.dtype);
  return plan.Map(p, Apply(opcode, {p.Load(gate), p.Load(value)}), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnGeluV2, In(x, kRealTypes), Int(approximate), Out(y, kRealTypes)) {
  return AddGelu(plan, approximate, x, y);
}

FOOTHILL_OPERATOR(aclnnSwiGlu, In(x, kRealTypes), Int(dim), Out(out, kRealTypes)) {
  View gate;
  View value;
  FOOTHILL_TRY(Halve(x, dim, out, &gate, &value));
  return AddGated(plan, Opcode::kSwiGlu, gate, value, out);
}

FOOTHILL_OPERATOR(aclnnGeGluV3, In(self, kRealTypes), Int(dim), Int(approximate),
                  Bool(activateLeft), Out(out, kRealTypes), Out(outGelu, kRealTypes)) {
  View gate;
  View value;
  FOOTHILL_TRY(Halve(self, dim, out, &gate, &value));
  FOOTHILL_TRY(CheckSameShape(outGelu, out));
  if (!activateLeft) std::swap(gate, value);
  FOOTHILL_TRY(AddGelu(plan, approximate, gate, outGelu));
  // Not from outGelu, which may underflow where the product does not.
  return AddGated(plan, approximate == 0 ? Opcode::kGeGlu : Opcode::kTanhGeGlu, gate, value, out);
}

}  // namespace foothill::elementwise
