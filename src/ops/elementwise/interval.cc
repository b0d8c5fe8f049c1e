#include "ops/elementwise/interval.h"

#include <algorithm>
#include <cmath>

#include "ops/elementwise/elementwise.h"

namespace foothill::elementwise {
namespace {

// The next number of a FLOAT or DOUBLE type towards `end`. If there is none it is NaN, which as a
// bound leaves an interval empty.
double NextTowards(double end, double number, DType type) {
  if (number == end) return kNaN;
  if (type == DType::kDouble) return std::nextafter(number, end);
  return std::nextafter(static_cast<float>(number), static_cast<float>(end));
}

Interval RealInterval(Relation relation, double number, DType type) {
  double low = relation <= Relation::kLessEqual ? -HUGE_VAL : number;
  double high = relation >= Relation::kGreaterEqual ? HUGE_VAL : number;
  if (relation == Relation::kGreater) low = NextTowards(HUGE_VAL, number, type);
  if (relation == Relation::kLess) high = NextTowards(-HUGE_VAL, number, type);
  return {Scalar::Real(low), Scalar::Real(high), relation != Relation::kNotEqual};
}

// Integers have no NaN, so a strict relation is the complement of another.
Interval IntegerInterval(Relation relation, int64_t number, DType dtype) {
  if (relation == Relation::kLess)
    return IntegerInterval(Relation::kGreaterEqual, number, dtype).Complement();
  if (relation == Relation::kGreater)
    return IntegerInterval(Relation::kLessEqual, number, dtype).Complement();
  auto [low, high] = RangeOf(dtype);
  if (relation != Relation::kLessEqual) low = std::max(low, number);
  if (relation != Relation::kGreaterEqual) high = std::min(high, number);
  const bool is_empty = low > high;
  return {Scalar::Integer(is_empty ? 1 : low), Scalar::Integer(is_empty ? 0 : high),
          relation != Relation::kNotEqual};
}

}  // namespace

Interval IntervalOf(Relation relation, const Scalar& scalar, DType dtype) {
  if (!kRealTypes.Contains(dtype)) return IntegerInterval(relation, scalar.integer, dtype);
  const DType type = ComputeTypeOf(dtype);
  return RealInterval(relation, scalar.RoundedTo(type), type);
}

Interval OpenInterval(const Scalar& low, const Scalar& high, DType dtype) {
  return {IntervalOf(Relation::kGreater, low, dtype).low,
          IntervalOf(Relation::kLess, high, dtype).high};
}

Value IsIn(const Value& x, const Interval& interval) {
  return Apply(Opcode::kWithin, {x}, {interval.low, interval.high, Scalar::Bool(interval.inside)});
}

Value WhereIn(const Value& x, const Interval& interval, const Value& y, const Scalar& otherwise) {
  return Apply(Opcode::kSelect, {x, y},
               {interval.low, interval.high, Scalar::Bool(interval.inside), otherwise});
}

}  // namespace foothill::elementwise
