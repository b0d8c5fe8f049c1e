#include <cmath>

#include "aclnnop/aclnn_foreach_addcdiv_scalar_list.h"
#include "aclnnop/aclnn_foreach_addcdiv_scalar_v2.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_list.h"
#include "aclnnop/aclnn_foreach_addcmul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_lerp_list.h"
#include "aclnnop/aclnn_foreach_lerp_scalar.h"
#include "foreach/call.h"

namespace foothill::test {
namespace {

Foreach::Result EntryAddcmul(const Foreach::Operands& x, Real scalar) {
  const Real product = x.InRange(scalar * x[1]) * x[2];
  return {x[0] + product, product, 1.5};
}

Foreach::Result EntryAddcdiv(const Foreach::Operands& x, Real scalar) {
  const Real quotient = x.InRange(x.InRange(scalar * x[1]) / x[2]);
  return {x[0] + quotient, quotient, 1.5};
}

Foreach::Result EntryLerp(const Foreach::Operands& x, Real scalar) {
  const Real weight = x.size() > 2 ? x[2] : scalar;
  const bool from_start = std::fabs(weight) < 0.5;
  const Real share = from_start ? weight : RoundedTo(x.working, weight - 1);
  const Real step = share * x.InRange(x[1] - x[0]);
  return {x[from_start ? 0 : 1] + step, step, 1.5};
}

OP_TEST(aclnnForeachAddcmulScalarV2) {
  Foreach call(c, kNumbers, {"x1", "x2", "x3"});
  call.Scalar("scalar", {1, 0.001, -0.7, 3.3});
  call.Expect(EntryAddcmul);
}

OP_TEST(aclnnForeachAddcmulScalarList) {
  Foreach call(c, kNumbers, {"x1", "x2", "x3"});
  call.ScalarTensor("scalars", {1, 0.001, -0.7, 3.3});
  call.Expect(EntryAddcmul);
}

OP_TEST(aclnnForeachAddcdivScalarV2) {
  Foreach call(c, kReals, {"x1", "x2", "x3"});
  call.Scalar("scalar", {1, 0.001, -0.7, 3.3});
  call.Expect(EntryAddcdiv);
}

OP_TEST(aclnnForeachAddcdivScalarList) {
  Foreach call(c, kReals, {"x1", "x2", "x3"});
  call.ScalarTensor("scalars", {1, 0.001, -0.7, 3.3});
  call.Expect(EntryAddcdiv);
}

OP_TEST(aclnnForeachLerpScalar) {
  Foreach call(c, kReals, {"x1", "x2"});
  call.Scalar("weight", {0.1, -0.3, 0.5, 0.875, -0.75});
  call.Expect(EntryLerp);
}

OP_TEST(aclnnForeachLerpList) {
  Foreach call(c, kReals, {"x1", "x2", "weight"}, Uniform(-1, 2));
  call.Expect(EntryLerp);
}

}  // namespace
}  // namespace foothill::test
