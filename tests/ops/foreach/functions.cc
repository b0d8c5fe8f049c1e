#include <cmath>

#include "aclnnop/aclnn_foreach_abs.h"
#include "aclnnop/aclnn_foreach_acos.h"
#include "aclnnop/aclnn_foreach_asin.h"
#include "aclnnop/aclnn_foreach_atan.h"
#include "aclnnop/aclnn_foreach_cos.h"
#include "aclnnop/aclnn_foreach_cosh.h"
#include "aclnnop/aclnn_foreach_erf.h"
#include "aclnnop/aclnn_foreach_erfc.h"
#include "aclnnop/aclnn_foreach_exp.h"
#include "aclnnop/aclnn_foreach_expm1.h"
#include "aclnnop/aclnn_foreach_log.h"
#include "aclnnop/aclnn_foreach_log10.h"
#include "aclnnop/aclnn_foreach_log1p.h"
#include "aclnnop/aclnn_foreach_log2.h"
#include "aclnnop/aclnn_foreach_neg.h"
#include "aclnnop/aclnn_foreach_reciprocal.h"
#include "aclnnop/aclnn_foreach_round_off_number_v2.h"
#include "aclnnop/aclnn_foreach_sigmoid.h"
#include "aclnnop/aclnn_foreach_sign.h"
#include "aclnnop/aclnn_foreach_sin.h"
#include "aclnnop/aclnn_foreach_sinh.h"
#include "aclnnop/aclnn_foreach_sqrt.h"
#include "aclnnop/aclnn_foreach_tan.h"
#include "aclnnop/aclnn_foreach_tanh.h"
#include "foreach/call.h"

namespace foothill::test {
namespace {

// `ulps` is the bound of the operator on one tensor.
void EachEntry(Call& c, double ulps, Real (*function)(Real),
               const Distribution& data = Uniform(-9, 9)) {
  Foreach(c, kReals, {"x"}, data).Expect([=](const auto& x, Real) {
    const Real right = function(x[0]);
    return Foreach::Result{right, right, ulps - 0.5};
  });
}

OP_TEST(aclnnForeachAbs) {
  EachEntry(c, 0.5, [](Real x) { return std::fabs(x); });
}
OP_TEST(aclnnForeachNeg) {
  EachEntry(c, 0.5, [](Real x) { return -x; });
}
OP_TEST(aclnnForeachSign) {
  EachEntry(c, 0.5, [](Real x) { return Real((x > 0) - (x < 0)); });
}
OP_TEST(aclnnForeachSqrt) {
  EachEntry(
      c, 0.5, [](Real x) { return std::sqrt(x); }, Uniform(-1, 99));
}
OP_TEST(aclnnForeachReciprocal) {
  EachEntry(c, 0.5, [](Real x) { return 1 / x; });
}
OP_TEST(aclnnForeachExp) {
  EachEntry(c, 1.5, [](Real x) { return std::exp(x); });
}
OP_TEST(aclnnForeachExpm1) {
  EachEntry(c, 2, [](Real x) { return std::expm1(x); });
}
OP_TEST(aclnnForeachLog) {
  EachEntry(
      c, 2, [](Real x) { return std::log(x); }, Uniform(-1, 99));
}
OP_TEST(aclnnForeachLog2) {
  EachEntry(
      c, 2, [](Real x) { return std::log2(x); }, Uniform(-1, 99));
}
OP_TEST(aclnnForeachLog10) {
  EachEntry(
      c, 2, [](Real x) { return std::log10(x); }, Uniform(-1, 99));
}
OP_TEST(aclnnForeachLog1p) {
  EachEntry(
      c, 2, [](Real x) { return std::log1p(x); }, Uniform(-2, 9));
}
OP_TEST(aclnnForeachSin) {
  EachEntry(c, 2, [](Real x) { return std::sin(x); });
}
OP_TEST(aclnnForeachCos) {
  EachEntry(c, 2, [](Real x) { return std::cos(x); });
}
OP_TEST(aclnnForeachTan) {
  EachEntry(c, 4, [](Real x) { return std::tan(x); });
}
OP_TEST(aclnnForeachAsin) {
  EachEntry(
      c, 2.5, [](Real x) { return std::asin(x); }, Uniform(-1.1, 1.1));
}
OP_TEST(aclnnForeachAcos) {
  EachEntry(
      c, 2, [](Real x) { return std::acos(x); }, Uniform(-1.1, 1.1));
}
OP_TEST(aclnnForeachAtan) {
  EachEntry(c, 2, [](Real x) { return std::atan(x); });
}
OP_TEST(aclnnForeachSinh) {
  EachEntry(c, 3, [](Real x) { return std::sinh(x); });
}
OP_TEST(aclnnForeachCosh) {
  EachEntry(c, 2, [](Real x) { return std::cosh(x); });
}
OP_TEST(aclnnForeachTanh) {
  EachEntry(c, 3, [](Real x) { return std::tanh(x); });
}
OP_TEST(aclnnForeachSigmoid) {
  EachEntry(c, 3, [](Real x) { return 1 / (1 + std::exp(-x)); });
}
OP_TEST(aclnnForeachErf) {
  EachEntry(c, 2, [](Real x) { return std::erf(x); });
}
OP_TEST(aclnnForeachErfc) {
  EachEntry(c, 5, [](Real x) { return std::erfc(x); });
}

OP_TEST(aclnnForeachRoundOffNumberV2) {
  const int mode = c.Pick({1, 2, 3, 5, 7});
  Foreach call(c, mode == 7 ? kReals : kNumbers, {"x"},
               Mix(Uniform(-9, 9), OneOf({0.5, -2.5, 3.5}), 0.2));
  c.Scalar("roundMode", mode, ACL_INT64).Refuses({0, 4, 6, 8});
  call.Expect([mode](const auto& x, Real) {
    if (mode == 1) return Foreach::Result{std::rint(x[0])};
    if (mode == 2) return Foreach::Result{std::floor(x[0])};
    if (mode == 3) return Foreach::Result{std::ceil(x[0])};
    return Foreach::Result{mode == 5 ? std::trunc(x[0]) : x[0] - std::trunc(x[0])};
  });
}

}  // namespace
}  // namespace foothill::test
