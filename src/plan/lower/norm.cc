// A norm is the root of a sum of powers, in double. Where that sum may overflow or underflow, it is
// also taken with each element divided by the one with the greatest power, which leaves a sum from
// 1 to the length.

#include <cmath>

#include "plan/lower/lower.h"

namespace foothill {

Status Lower(const Step& step, const Reduce& reduce, PlanBuilder& plan) {
  const View& out = step.outputs[0];
  const double power = reduce.number;
  View x = step.inputs[0];
  if (!reduce.code.IsLoad()) {
    Map terms;
    terms.code = reduce.code;
    FOOTHILL_TRY(plan.AddTemporary(x.name, reduce.compute_type, x.shape, &x));
    plan.Add(terms, step.inputs, {x});
  }
  // Reduces term(program, |x|).
  const auto add = [&](const Reduction& reduction, const auto& term, const View& result) {
    Program p(DType::kDouble);
    return plan.Reduce(reduction, {reduce.axes, true}, p, term(p, Abs(p.Load(x))), result);
  };
  const auto itself = [](Program&, const Value& size) { return size; };
  const Reduction extreme = power > 0 ? Reduction::Max() : Reduction::Min();
  if (power == 0)
    return add(
        Reduction::Sum(), [](Program&, const Value& size) { return !(size == 0); }, out);
  if (power == 1) return add(Reduction::Sum(), itself, out);
  if (std::isinf(power)) return add(extreme, itself, out);

  const auto raise = [](const Value& base, double exponent) {
    if (exponent == 2) return base * base;
    return exponent == 0.5 ? Sqrt(base)
                           : Apply(Opcode::kPow, {base, exponent}, {Scalar::Integer(1)});
  };
  View sums, scales, scaled_sums;
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, out.shape, &sums));
  FOOTHILL_TRY(add(
      Reduction::Sum(), [&](Program&, const Value& size) { return raise(size, power); }, sums));
  Program p(DType::kDouble);
  const Value sum = p.Load(sums);
  const bool of_floats = reduce.compute_type == DType::kFloat;
  if (of_floats && power == 2) return plan.Map(p, Sqrt(sum), out);

  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, out.shape, &scales));
  FOOTHILL_TRY(plan.AddTemporary(out.name, DType::kDouble, out.shape, &scaled_sums));
  FOOTHILL_TRY(add(extreme, itself, scales));
  FOOTHILL_TRY(add(
      Reduction::Sum(),
      [&](Program& q, const Value& size) { return raise(size / q.Load(scales), power); },
      scaled_sums));
  // So high a root would magnify the rounding of a lone power, which scaling makes exactly 1.
  const double least_trusted = of_floats && std::fabs(power) < 0x1p-12 ? HUGE_VAL : 0x1p-900;
  const Value scale = p.Load(scales);
  const Value trusted = (sum >= least_trusted) & (sum < HUGE_VAL);
  const Value helps = (!trusted) & (scale > 0) & (scale < HUGE_VAL);
  return plan.Map(
      p, raise(Where(helps, p.Load(scaled_sums), sum), 1 / power) * Where(helps, scale, 1), out);
}

}  // namespace foothill
