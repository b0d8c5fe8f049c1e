#include <cmath>
#include <vector>

#include "aclnnop/aclnn_foreach_add_list_v2.h"
#include "aclnnop/aclnn_foreach_add_scalar_list.h"
#include "aclnnop/aclnn_foreach_add_scalar_v2.h"
#include "aclnnop/aclnn_foreach_div_list.h"
#include "aclnnop/aclnn_foreach_div_scalar_list.h"
#include "aclnnop/aclnn_foreach_div_scalar_v2.h"
#include "aclnnop/aclnn_foreach_mul_list.h"
#include "aclnnop/aclnn_foreach_mul_scalar_list.h"
#include "aclnnop/aclnn_foreach_mul_scalar_v2.h"
#include "aclnnop/aclnn_foreach_pow_list.h"
#include "aclnnop/aclnn_foreach_pow_scalar_and_tensor.h"
#include "aclnnop/aclnn_foreach_pow_scalar_list.h"
#include "aclnnop/aclnn_foreach_pow_scalar_v2.h"
#include "aclnnop/aclnn_foreach_sub_list_v2.h"
#include "aclnnop/aclnn_foreach_sub_scalar_list.h"
#include "aclnnop/aclnn_foreach_sub_scalar_v2.h"
#include "foreach/call.h"

namespace foothill::test {
namespace {

using Result = Foreach::Result;

Result EntryPlus(const Foreach::Operands& x, Real scalar) { return {x[0] + scalar}; }
Result EntryMinus(const Foreach::Operands& x, Real scalar) { return {x[0] - scalar}; }
Result EntryTimes(const Foreach::Operands& x, Real scalar) { return {x[0] * x.SecondOr(scalar)}; }
Result EntryOver(const Foreach::Operands& x, Real scalar) { return {x[0] / x.SecondOr(scalar)}; }

Result ToThePower(Real base, Real exponent) {
  const Real power = std::pow(base, exponent);
  return {power, power, 1.5};
}
Result EntryRaised(const Foreach::Operands& x, Real scalar) {
  return ToThePower(x[0], x.SecondOr(scalar));
}

OP_TEST(aclnnForeachAddListV2) {
  Foreach call(c, kNumbers, {"x1", "x2"});
  call.Scalar("alpha", {1, -1, 0.3, -3});
  call.Expect([](const auto& x, Real alpha) {
    return Result{x[0] + alpha * x[1], alpha * x[1], 0.5};
  });
}

OP_TEST(aclnnForeachSubListV2) {
  Foreach call(c, kNumbers, {"x1", "x2"});
  call.Scalar("alpha", {1, -1, 0.3, -3});
  call.Expect([](const auto& x, Real alpha) {
    return Result{x[0] - alpha * x[1], alpha * x[1], 0.5};
  });
}

OP_TEST(aclnnForeachAddScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {1, 1e-8, -2.7});
  call.Expect(EntryPlus);
}

OP_TEST(aclnnForeachAddScalarList) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalars("scalars", {1, 1e-8, -2.7});
  call.Expect(EntryPlus);
}

OP_TEST(aclnnForeachSubScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {1, 1e-8, -2.7});
  call.Expect(EntryMinus);
}

OP_TEST(aclnnForeachSubScalarList) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalars("scalars", {1, 1e-8, -2.7});
  call.Expect(EntryMinus);
}

OP_TEST(aclnnForeachMulList) {
  Foreach call(c, kNumbers, {"x1", "x2"});
  call.Expect(EntryTimes);
}

OP_TEST(aclnnForeachMulScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {0.999, -3.1, 20});
  call.Expect(EntryTimes);
}

OP_TEST(aclnnForeachMulScalarList) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalars("scalars", {0.999, -3.1, 20});
  call.Expect(EntryTimes);
}

OP_TEST(aclnnForeachDivList) {
  Foreach call(c, kReals, {"x1", "x2"});
  call.Expect(EntryOver);
}

OP_TEST(aclnnForeachDivScalarV2) {
  Foreach call(c, kReals, {"x"});
  call.Scalar("scalar", {0.03, -7, 1, 0});
  call.Expect(EntryOver);
}

OP_TEST(aclnnForeachDivScalarList) {
  Foreach call(c, kReals, {"x"});
  call.Scalars("scalars", {0.03, -7, 1, 0});
  call.Expect(EntryOver);
}

OP_TEST(aclnnForeachPowList) {
  Foreach call(c, kReals, {"x1", "x2"});
  call.Expect(EntryRaised);
}

OP_TEST(aclnnForeachPowScalarV2) {
  Foreach call(c, kReals, {"x"});
  call.Scalar("scalar", {2, 3, -1, 1.5, 0});
  call.Expect(EntryRaised);
}

OP_TEST(aclnnForeachPowScalarList) {
  Foreach call(c, kReals, {"x"});
  call.Scalars("scalars", {2, 3, -1, 1.5, 0});
  call.Expect(EntryRaised);
}

OP_TEST(aclnnForeachPowScalarAndTensor) {
  const Real base = c.Scalar("scalar", c.Pick({2.0, 0.875, -3.0})).value;
  Foreach(c, kReals, {"x"}).Expect([base](const auto& x, Real) { return ToThePower(base, x[0]); });
}

// Each output lies over the input of another entry, which must still be read as it was.
OP_EXAMPLE(aclnnForeachMulScalarV2, EntriesThatAliasEachOther) {
  c.Rounds(4);
  const int count = c.round() < 2 ? 3 : 1000;
  const int shift = c.round() % 2 == 0 ? 1 : count - 1;
  std::vector<Argument*> inputs, outputs;
  c.List("x");
  for (int i = 0; i < count; ++i) inputs.push_back(&c.Item(ACL_INT32, {5}, Uniform(-9, 9)).Dense());
  c.Scalar("scalar", 3, ACL_INT64);
  c.List("out");
  for (int i = 0; i < count; ++i) {
    outputs.push_back(&c.OutItem(ACL_INT32, {5}).Over(*inputs[(i + shift) % count]));
  }
  if (!c.Run()) return;
  for (int i = 0; i < count * 5; ++i) outputs[i / 5]->Expect(i % 5, 3 * (*inputs[i / 5])[i % 5]);
}

}  // namespace
}  // namespace foothill::test
