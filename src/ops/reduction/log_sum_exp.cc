#include <cmath>

#include "aclnnop/aclnn_logsumexp.h"
#include "api/operator.h"
#include "ops/reduction/reduced_views.h"
#include "plan/complex.h"
#include "plan/functions.h"

namespace foothill {
namespace {

// Gives each slice's maximum, or 0 if it has no finite one. No exponential overflows once that is
// taken off.
Status FindShifts(PlanBuilder& plan, const View& x, Axes axes, const View& shifts) {
  if (x.Empty()) {
    plan.Add(Fill{}, {}, {shifts});
    return {};
  }
  Program p(shifts.dtype);
  FOOTHILL_TRY(plan.Reduce(Reduction::Max(), axes, p, p.Load(x), shifts));
  Program q(shifts.dtype);
  const Value peak = q.Load(shifts);
  return plan.Map(q, Where(Abs(peak) < HUGE_VAL, peak, 0), shifts);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnLogSumExp, In(self, kNumberTypes | kComplexTypes), Ints(dim), Bool(keepDim),
                  Out(out, kRealTypes | kComplexTypes)) {
  Axes axes = {.keep = keepDim};
  FOOTHILL_TRY(ResolveAxes(dim, self, &axes.bits));
  FOOTHILL_TRY(CheckReducedShape(out, self, axes));
  FOOTHILL_TRY(CheckCanStore(self.dtype, out));
  const View real = RealPart(self);
  const DType type = ComputeTypeOf(PromoteTypes(real.dtype, PartTypeOf(out.dtype)));
  View shifts;
  FOOTHILL_TRY(plan.AddTemporary(out.name, type, out.shape, &shifts));
  FOOTHILL_TRY(FindShifts(plan, real, axes, shifts));

  const auto add_sums = [&](const Program& program, const Value& term, View* sums) {
    FOOTHILL_TRY(plan.AddTemporary(out.name, type, out.shape, sums));
    return plan.Reduce(Reduction::Sum(), axes, program, term, *sums);
  };
  const View shift_of_each = BesideSlices(shifts, self, axes);
  Program p(type), q(type);
  const Value x = p.Load(real);
  const Value size = Exp(x - p.Load(shift_of_each));
  View sums;
  if (!IsComplex(self)) {
    FOOTHILL_TRY(add_sums(p, size, &sums));
    if (IsComplex(out)) plan.Add(Fill{}, {}, {ImaginaryPart(out)});
    return plan.Map(q, Log(q.Load(sums)) + q.Load(shifts), RealPart(out));
  }
  const View imaginary = ImaginaryPart(self);
  const Value angle = p.Load(imaginary);
  View sines;
  FOOTHILL_TRY(add_sums(p, size * Cos(angle), &sums));
  FOOTHILL_TRY(add_sums(p, size * Sin(angle), &sines));
  const Complex sum = {q.Load(sums), q.Load(sines), type};
  return plan.Map(q, {Log(Abs(sum)) + q.Load(shifts), Atan2(sum.imaginary, sum.real)},
                  {RealPart(out), ImaginaryPart(out)});
}

}  // namespace foothill
