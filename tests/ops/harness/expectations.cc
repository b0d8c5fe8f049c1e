// The endings that many rows share.

#include <algorithm>
#include <cmath>

#include "harness/call.h"

namespace foothill::test {
namespace {

std::vector<Real> Terms(const Argument& x, const Argument& y, const Call::BinaryFormula& formula) {
  const Shape shape = BroadcastOf(x.shape, y.shape);
  const aclDataType working = Working(ResultOf(x, y));
  std::vector<Real> terms = Entering(x, shape, working);
  const std::vector<Real> others = Entering(y, shape, working);
  for (size_t i = 0; i < terms.size(); ++i) terms[i] = formula(terms[i], others[i]);
  return terms;
}

}  // namespace

void Call::ExpectElementwise(const char* name, const Argument& x, const Argument& y, Ulps bound,
                             const BinaryFormula& formula) {
  Argument& out = Out(name, ResultOf(x, y), BroadcastOf(x.shape, y.shape)).ExactShape();
  if (!Run()) return;
  int64_t number = 0;
  for (const Real term : Terms(x, y, formula))
    ExpectNear(out, number++, out.dtype, term, bound.count);
}

void Call::ExpectLoss(int64_t reduction, const Argument& x, const Argument& y, Ulps bound,
                      const BinaryFormula& term) {
  if (reduction == 0) return ExpectElementwise("out", x, y, bound, term);
  Argument& out = Out("out", ResultOf(x, y), {});
  if (!Run()) return;
  const aclDataType working = Working(out.dtype);
  const Real unit = working == ACL_DOUBLE ? 0x1p-48 : 0x1p-20;
  const std::vector<Real> terms = Terms(x, y, term);
  Real sum = 0, error = 0, rounded_sum = 0;
  for (const Real value : terms) {
    sum += value;
    rounded_sum += RoundedTo(working, value);
    error += bound.count * Ulp(working, static_cast<double>(value)) + unit * std::fabs(value);
  }
  // A term that overflows the working precision may make the result infinite, as in PyTorch.
  if (!std::isfinite(rounded_sum) && !std::isfinite(out.Found(0)))
    return out.Expect(0, rounded_sum);
  const Real divisor = reduction == 1 ? terms.size() : 1;
  out.ExpectUlps(0, sum / divisor, 0.51, static_cast<double>(error / divisor));
}

void Call::ExpectReduction(Argument& x, const Shape& axes, bool keep_dims, Ulps bound,
                           const std::function<Real(std::span<const Real> slice)>& formula) {
  Argument& out = Out("out", x.Along(axes).dtype, ReducedShape(x.shape, axes, keep_dims));
  if (!Run()) return;
  std::vector<Real> slice(x.SliceLength());
  for (int64_t number = 0, next = 0; number < out.count(); ++number) {
    for (Real& value : slice) value = x[next++];
    const Real right = formula(slice);
    ExpectNear(out, number, out.dtype,
               right == 0 && out.Found(number) == 0 ? out.Found(number) : right, bound.count);
  }
}

}  // namespace foothill::test
