#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_foreach_maximum_list.h"
#include "aclnnop/aclnn_foreach_maximum_scalar_list.h"
#include "aclnnop/aclnn_foreach_maximum_scalar_v2.h"
#include "aclnnop/aclnn_foreach_minimum_list.h"
#include "aclnnop/aclnn_foreach_minimum_scalar_list.h"
#include "aclnnop/aclnn_foreach_minimum_scalar_v2.h"
#include "foreach/call.h"

namespace foothill::test {
namespace {

Foreach::Result EntryMaximum(const Foreach::Operands& x, Real scalar) {
  const Real other = x.SecondOr(scalar);
  return {std::isnan(other) ? other : std::max(x[0], other)};
}

Foreach::Result EntryMinimum(const Foreach::Operands& x, Real scalar) {
  const Real other = x.SecondOr(scalar);
  return {std::isnan(other) ? other : std::min(x[0], other)};
}

OP_TEST(aclnnForeachMaximumList) {
  Foreach call(c, kNumbers, {"x1", "x2"});
  call.Expect(EntryMaximum);
}

OP_TEST(aclnnForeachMaximumScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {0, 2.5, 7});
  call.Expect(EntryMaximum);
}

OP_TEST(aclnnForeachMaximumScalarList) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalars("scalars", {0, 2.5, 7});
  call.Expect(EntryMaximum);
}

OP_TEST(aclnnForeachMinimumList) {
  Foreach call(c, kNumbers, {"x1", "x2"});
  call.Expect(EntryMinimum);
}

OP_TEST(aclnnForeachMinimumScalarV2) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalar("scalar", {0, 2.5, 7});
  call.Expect(EntryMinimum);
}

OP_TEST(aclnnForeachMinimumScalarList) {
  Foreach call(c, kNumbers, {"x"});
  call.Scalars("scalars", {0, 2.5, 7});
  call.Expect(EntryMinimum);
}

}  // namespace
}  // namespace foothill::test
