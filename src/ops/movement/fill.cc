#include <algorithm>
#include <cmath>
#include <optional>

#include "aclnnop/aclnn_arange.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_masked_fill_scalar.h"
#include "aclnnop/aclnn_one.h"
#include "aclnnop/aclnn_zero.h"
#include "api/operator.h"
#include "ops/elementwise/interval.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

// Reads a finite scalar, as an integer if its value is one that fits.
Status ReadBound(const ScalarArgument& scalar, Scalar* number) {
  *number = scalar;
  const double real = number->real;
  if (!std::isfinite(real)) return Invalid(scalar.name, " is ", real, "; expected a finite value");
  if (number->kind == Scalar::Kind::kReal && real == std::trunc(real) && std::abs(real) < 0x1p63) {
    *number = Scalar::Integer(static_cast<int64_t>(real));
  }
  return {};
}

bool IsInteger(const Scalar& number) { return number.kind != Scalar::Kind::kReal; }
bool IsFloat(const Scalar& number) { return static_cast<float>(number.real) == number.real; }

// ceil((end - start) / step) in the precision of T, or nothing unless that is in [0, 2^63).
template <class T>
std::optional<int64_t> CountSteps(const Scalar& start, const Scalar& end, const Scalar& step) {
  const T steps =
      (static_cast<T>(end.real) - static_cast<T>(start.real)) / static_cast<T>(step.real);
  if (!(steps >= 0 && steps < 0x1p63)) return {};
  return static_cast<int64_t>(std::ceil(steps));
}

std::optional<int64_t> CountIntegerSteps(int64_t start, int64_t end, int64_t step) {
  if (start == end) return 0;
  if ((end > start) != (step > 0)) return {};
  const uint64_t distance = static_cast<uint64_t>(std::max(start, end)) - std::min(start, end);
  const uint64_t stride = step > 0 ? step : 0 - static_cast<uint64_t>(step);
  const uint64_t last = (distance - 1) / stride;
  return last < INT64_MAX ? std::optional<int64_t>(last + 1) : std::nullopt;
}

Status PlanArange(PlanBuilder& plan, const Scalar& start, const Scalar& end, const Scalar& step,
                  const View& out) {
  FOOTHILL_TRY(CheckRank(out, 1, kMaxRank));
  const bool whole = IsInteger(start) && IsInteger(step);
  const bool integers = kIntegerTypes.Contains(out.dtype);
  if (integers && !whole) {
    return Invalid(IsInteger(start) ? "step is " : "start is ",
                   (IsInteger(start) ? step : start).real,
                   "; expected a whole number below 2^63, since out has dtype ", out.dtype);
  }
  if (step.real == 0) return Invalid("step is 0; expected any other value");
  const auto count = whole && IsInteger(end)
                         ? CountIntegerSteps(start.integer, end.integer, step.integer)
                         : CountSteps<double>(start, end, step);
  if (!count) {
    return Invalid("step is ", step.real, "; expected one that leads from start, ", start.real,
                   ", to end, ", end.real, ", in fewer than 2^63 steps");
  }

  // Clients count in float too, and add leading axes of length 1.
  const int last = out.shape.rank - 1;
  Shape shape = out.shape;
  std::fill_n(shape.sizes.begin(), last, 1);
  const bool floats = !integers && IsFloat(start) && IsFloat(end) && IsFloat(step);
  if (!floats || shape[last] != CountSteps<float>(start, end, step)) shape.sizes[last] = *count;
  FOOTHILL_TRY(CheckShape(out, shape, "since there are ceil((end - start) / step) values"));
  View line = out;
  while (line.shape.rank > 1) line = line.At(0, 0);
  // From 2^52 on, double might round i step or the sum, before the store rounds again.
  const bool long_integers = whole && IsInteger(end) && shape[last] <= *count &&
                             std::max(std::abs(start.real), std::abs(end.real)) >= 0x1p52;
  plan.Add(
      Iota{integers || long_integers ? Scalar::Integer(start.integer) : Scalar::Real(start.real),
           step},
      {}, {line});
  return {};
}

// The value as an element of a dtype whose range has it.
Scalar Converted(const Scalar& value, DType dtype) {
  if (dtype == DType::kBool) return Scalar::Bool(value.real != 0);
  if (kRealTypes.Contains(dtype)) return Scalar::Real(value.RoundedTo(dtype));
  return IsInteger(value) ? value : Scalar::Integer(static_cast<int64_t>(value.real));
}

}  // namespace

FOOTHILL_OPERATOR(aclnnInplaceFillScalar, InOut(selfRef, kAnyType), Scalar(value)) {
  Fill fill;
  FOOTHILL_TRY(ReadElement(value, selfRef, &fill.value));
  plan.Add(fill, {}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceZero, InOut(selfRef, kAnyType)) {
  plan.Add(Fill{Scalar::Integer(0)}, {}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceOne, InOut(selfRef, kAnyType)) {
  plan.Add(Fill{Scalar::Integer(1)}, {}, {selfRef});
  return {};
}

FOOTHILL_OPERATOR(aclnnInplaceMaskedFillScalar, InOut(selfRef, kNumberTypes),
                  In(mask, DTypeSet{DType::kBool}), Scalar(value)) {
  FOOTHILL_TRY(CheckBroadcastsTo(mask, selfRef));
  Scalar element;
  FOOTHILL_TRY(ReadElement(value, selfRef, &element));
  const elementwise::Interval unmasked = {Scalar::Integer(0), Scalar::Integer(0)};
  Program p(selfRef.dtype);
  return plan.Map(
      p, WhereIn(p.Load(mask), unmasked, p.Load(selfRef), Converted(element, selfRef.dtype)),
      selfRef);
}

FOOTHILL_OPERATOR(aclnnArange, Scalar(start), Scalar(end), Scalar(step),
                  Out(out, kArithmeticTypes)) {
  Scalar from, to, by;
  FOOTHILL_TRY(ReadBound(start, &from));
  FOOTHILL_TRY(ReadBound(end, &to));
  FOOTHILL_TRY(ReadBound(step, &by));
  return PlanArange(plan, from, to, by, out);
}

}  // namespace foothill::movement
