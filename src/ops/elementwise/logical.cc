#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "api/operator.h"

namespace foothill {
namespace {

constexpr DTypeSet kLogicalTypes = kNumberTypes | kComplexTypes;

Status PlanLogic(PlanBuilder& plan, Opcode opcode, const View& a, const View& b, const View& out) {
  Program p(DType::kBool, DType::kBool);
  return plan.Map(p, Apply(opcode, {p.Load(a), p.Load(b)}), out);
}

Status PlanNot(PlanBuilder& plan, const View& self, const View& out) {
  Program p(DType::kBool, DType::kBool);
  return plan.Map(p, !p.Load(self), out);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLogicalOr, In(self, kLogicalTypes), In(other, kLogicalTypes),
                  Out(out, kLogicalTypes)) {
  return PlanLogic(plan, Opcode::kLogicalOr, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLogicalOr, InOut(selfRef, kLogicalTypes), In(other, kLogicalTypes)) {
  return PlanLogic(plan, Opcode::kLogicalOr, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLogicalAnd, In(self, kLogicalTypes), In(other, kLogicalTypes),
                  Out(out, kLogicalTypes)) {
  return PlanLogic(plan, Opcode::kLogicalAnd, self, other, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLogicalAnd, InOut(selfRef, kLogicalTypes), In(other, kLogicalTypes)) {
  return PlanLogic(plan, Opcode::kLogicalAnd, selfRef, other, selfRef);
}

FOOTHILL_OPERATOR(aclnnLogicalXor, In(self, kLogicalTypes), In(other, kLogicalTypes),
                  Out(out, kLogicalTypes)) {
  return PlanLogic(plan, Opcode::kLogicalXor, self, other, out);
}

FOOTHILL_OPERATOR(aclnnLogicalNot, In(self, kLogicalTypes), Out(out, kLogicalTypes)) {
  return PlanNot(plan, self, out);
}

FOOTHILL_OPERATOR(aclnnInplaceLogicalNot, InOut(selfRef, kLogicalTypes)) {
  return PlanNot(plan, selfRef, selfRef);
}

}  // namespace foothill
