#include <functional>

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
#include "ops/foreach/entries.h"
#include "ops/unary/unary.h"

namespace foothill::elementwise {
namespace {

using EntryPlanner = std::function<Status(PlanBuilder& plan, const View& self, const View& out)>;

Status PlanEachEntry(PlanBuilder& plan, const EntryPlanner& planner, std::span<const View> x,
                     std::span<const View> out) {
  return ForEachEntry(plan, {{"x", x}, {"out", out}},
                      [&](size_t i) { return planner(plan, x[i], out[i]); });
}

EntryPlanner PlannerOf(const unary::Function& function) {
  return [function](PlanBuilder& plan, const View& self, const View& out) {
    return unary::Plan(plan, function, self, out);
  };
}

EntryPlanner RoundingBy(Value (*rounding)(const Value&)) {
  return [rounding](PlanBuilder& plan, const View& self, const View& out) {
    return unary::PlanRounding(plan, rounding, self, out);
  };
}

Status PlanFraction(PlanBuilder& plan, const View& self, const View& out) {
  if (kRealTypes.Contains(self.dtype)) return unary::PlanRounding(plan, Frac, self, out);
  return Invalid(self.name, " has dtype ", self.dtype, "; expected one of ", kRealTypes,
                 ", since roundMode is 7");
}

}  // namespace

FOOTHILL_OPERATOR(aclnnForeachAbs, InList(x, kArithmeticTypes), OutList(out, kArithmeticTypes)) {
  return PlanEachEntry(plan, unary::PlanAbs, x, out);
}

FOOTHILL_OPERATOR(aclnnForeachNeg, InList(x, kArithmeticTypes), OutList(out, kArithmeticTypes)) {
  return PlanEachEntry(plan, unary::PlanNeg, x, out);
}

FOOTHILL_OPERATOR(aclnnForeachSign, InList(x, kNumberTypes), OutList(out, kNumberTypes)) {
  return PlanEachEntry(plan, unary::PlanSign, x, out);
}

FOOTHILL_OPERATOR(aclnnForeachSqrt, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kSqrt), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachReciprocal, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kReciprocal), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachExp, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kExp), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachExpm1, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kExpm1), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachLog, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kLog), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachLog2, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kLog2), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachLog10, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kLog10), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachLog1p, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kLog1p), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachSin, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kSin), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachCos, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kCos), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachTan, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kTan), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachAsin, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kAsin), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachAcos, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kAcos), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachAtan, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kAtan), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachSinh, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kSinh), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachCosh, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kCosh), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachTanh, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kTanh), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachSigmoid, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kSigmoid), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachErf, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kErf), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachErfc, InList(x, kNumberTypes), OutList(out, kRealTypes)) {
  return PlanEachEntry(plan, PlannerOf(unary::kErfc), x, out);
}

FOOTHILL_OPERATOR(aclnnForeachRoundOffNumberV2, InList(x, kArithmeticTypes), Scalar(roundMode),
                  OutList(out, kArithmeticTypes)) {
  if (roundMode.real == 1) return PlanEachEntry(plan, RoundingBy(Round), x, out);
  if (roundMode.real == 2) return PlanEachEntry(plan, RoundingBy(Floor), x, out);
  if (roundMode.real == 3) return PlanEachEntry(plan, RoundingBy(Ceil), x, out);
  if (roundMode.real == 5) return PlanEachEntry(plan, RoundingBy(Trunc), x, out);
  if (roundMode.real == 7) return PlanEachEntry(plan, PlanFraction, x, out);
  return Invalid("roundMode is ", roundMode.real, "; expected 1, 2, 3, 5 or 7");
}

}  // namespace foothill::elementwise
