#include "aclnnop/aclnn_logical_and.h"
#include "aclnnop/aclnn_logical_not.h"
#include "aclnnop/aclnn_logical_or.h"
#include "aclnnop/aclnn_logical_xor.h"
#include "api/catalog.h"
#include "plan/checks.h"

namespace foothill {
namespace {

constexpr DTypeSet kLogicalTypes =
    kFloatTypes | kIntegerTypes | kComplexTypes | DTypeSet{DType::kDouble, DType::kBool};

template <class Functor>
Status PlanBinary(Plan& plan, const View& a, const View& b, const View& out) {
  FOOTHILL_TRY(CheckBroadcast(a, b, out));
  plan.Add(Map{Functor{}}, {a.BroadcastTo(out.shape), b.BroadcastTo(out.shape)}, {out});
  return {};
}

template <class Functor>
Status PlanInplaceBinary(Plan& plan, const View& self, const View& other) {
  return PlanBinary<Functor>(plan, self, other, self);
}

Status PlanNot(Plan& plan, const View& self, const View& out) {
  FOOTHILL_TRY(CheckSameShape(out, self));
  plan.Add(Map{math::LogicalNot{}}, {self}, {out});
  return {};
}

Status PlanInplaceNot(Plan& plan, const View& self) { return PlanNot(plan, self, self); }

}  // namespace
}  // namespace foothill

using namespace foothill;

aclnnStatus aclnnLogicalOrGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                           aclTensor* out, uint64_t* workspaceSize,
                                           aclOpExecutor** executor) {
  return PhaseOne("aclnnLogicalOr",
                  {In("self", self, kLogicalTypes), In("other", other, kLogicalTypes),
                   Out("out", out, kLogicalTypes)},
                  workspaceSize, executor, PlanBinary<math::LogicalOr>);
}
FOOTHILL_OPERATOR(aclnnLogicalOr, kLogicalTypes)

aclnnStatus aclnnInplaceLogicalOrGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                                  uint64_t* workspaceSize,
                                                  aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceLogicalOr",
                  {InOut("selfRef", selfRef, kLogicalTypes), In("other", other, kLogicalTypes)},
                  workspaceSize, executor, PlanInplaceBinary<math::LogicalOr>);
}
FOOTHILL_OPERATOR(aclnnInplaceLogicalOr, kLogicalTypes)

aclnnStatus aclnnLogicalAndGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                            aclTensor* out, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return PhaseOne("aclnnLogicalAnd",
                  {In("self", self, kLogicalTypes), In("other", other, kLogicalTypes),
                   Out("out", out, kLogicalTypes)},
                  workspaceSize, executor, PlanBinary<math::LogicalAnd>);
}
FOOTHILL_OPERATOR(aclnnLogicalAnd, kLogicalTypes)

aclnnStatus aclnnInplaceLogicalAndGetWorkspaceSize(aclTensor* selfRef, const aclTensor* other,
                                                   uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceLogicalAnd",
                  {InOut("selfRef", selfRef, kLogicalTypes), In("other", other, kLogicalTypes)},
                  workspaceSize, executor, PlanInplaceBinary<math::LogicalAnd>);
}
FOOTHILL_OPERATOR(aclnnInplaceLogicalAnd, kLogicalTypes)

aclnnStatus aclnnLogicalXorGetWorkspaceSize(const aclTensor* self, const aclTensor* other,
                                            aclTensor* out, uint64_t* workspaceSize,
                                            aclOpExecutor** executor) {
  return PhaseOne("aclnnLogicalXor",
                  {In("self", self, kLogicalTypes), In("other", other, kLogicalTypes),
                   Out("out", out, kLogicalTypes)},
                  workspaceSize, executor, PlanBinary<math::LogicalXor>);
}
FOOTHILL_OPERATOR(aclnnLogicalXor, kLogicalTypes)

aclnnStatus aclnnLogicalNotGetWorkspaceSize(const aclTensor* self, aclTensor* out,
                                            uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnLogicalNot",
                  {In("self", self, kLogicalTypes), Out("out", out, kLogicalTypes)}, workspaceSize,
                  executor, PlanNot);
}
FOOTHILL_OPERATOR(aclnnLogicalNot, kLogicalTypes)

aclnnStatus aclnnInplaceLogicalNotGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceLogicalNot", {InOut("selfRef", selfRef, kLogicalTypes)},
                  workspaceSize, executor, PlanInplaceNot);
}
FOOTHILL_OPERATOR(aclnnInplaceLogicalNot, kLogicalTypes)
