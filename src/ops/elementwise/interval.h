#pragma once

#include "api/operator.h"

// Comparisons with scalars, as the one instruction that tests a closed interval.
namespace foothill::elementwise {

enum class Relation { kLess, kLessEqual, kEqual, kNotEqual, kGreaterEqual, kGreater };

// The numbers from low to high, or else all the others, which include NaN.
struct Interval {
  Scalar low;
  Scalar high;
  bool inside = true;

  Interval Complement() const { return {low, high, !inside}; }
};

// The x for which `x relation scalar` holds. `dtype` is that of x if it is BOOL or an integer, and
// the scalar is then an integer of any size. Otherwise the scalar is rounded to its ComputeTypeOf.
Interval IntervalOf(Relation relation, const Scalar& scalar, DType dtype);

// The numbers above `low` and below `high`, for a floating-point dtype.
Interval OpenInterval(const Scalar& low, const Scalar& high, DType dtype);

// A truth value: whether the interval has x.
Value IsIn(const Value& x, const Interval& interval);

// y where the interval has x, and `otherwise` elsewhere.
Value WhereIn(const Value& x, const Interval& interval, const Value& y,
              const Scalar& otherwise = Scalar::Integer(0));

}  // namespace foothill::elementwise
