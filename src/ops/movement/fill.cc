#include <algorithm>
#include <cmath>

#include "aclnnop/aclnn_arange.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_masked_fill_scalar.h"
#include "aclnnop/aclnn_one.h"
#include "aclnnop/aclnn_zero.h"
#include "api/operator.h"
#include "ops/elementwise/interval.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"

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

// For an integer `out`, PyTorch drops the fractions of start and step.
Status Truncate(const char* name, const View& out, Scalar* number) {
  if (IsInteger(*number)) return {};
  if (std::abs(number->real) >= 0x1p63) {
    return Invalid(name, " is ", number->real,
                   "; expected a value below 2^63, since out has dtype ", out.dtype);
  }
  *number = Scalar::Integer(static_cast<int64_t>(number->real));
  return {};
}

// The length of `out` is trusted, since clients round (end - start) / step in several ways.
Status PlanArange(PlanBuilder& plan, Scalar start, const Scalar& end, Scalar step,
                  const View& out) {
  FOOTHILL_TRY(CheckRank(out, 1, kMaxRank));
  const int last = out.shape.rank - 1;
  Shape shape = out.shape;
  std::fill_n(shape.sizes.begin(), last, 1);
  FOOTHILL_TRY(CheckShape(out, shape, "since the values lie along one axis"));
  if (step.real == 0) return Invalid("step is 0; expected any other value");
  const bool are_integers = IsInteger(start) && IsInteger(end);
  const bool rises = are_integers ? start.integer < end.integer : start.real < end.real;
  const bool falls = are_integers ? start.integer > end.integer : start.real > end.real;
  if (step.real > 0 ? falls : rises) {
    return Invalid("step is ", step.real, "; expected one that leads from start, ", start.real,
                   ", to end, ", end.real);
  }

  bool counts_in_integers = kIntegerTypes.Contains(out.dtype);
  if (counts_in_integers) {
    if (std::abs(step.real) < 1) {
      return Invalid("step is ", step.real, "; expected a size of at least 1, since out has dtype ",
                     out.dtype);
    }
    FOOTHILL_TRY(Truncate("start", out, &start));
    FOOTHILL_TRY(Truncate("step", out, &step));
  } else if (are_integers && IsInteger(step)) {
    // From 2^52 on, double might round i step or the sum, before the store rounds again.
    const double final_value = start.real + static_cast<double>(shape[last] - 1) * step.real;
    counts_in_integers = std::max(std::abs(start.real), std::abs(end.real)) >= 0x1p52 &&
                         std::abs(final_value) < 0x1p63;
  }
  View line = out;
  while (line.shape.rank > 1) line = line.At(0, 0);
  plan.Add(
      Iota{counts_in_integers ? Scalar::Integer(start.integer) : Scalar::Real(start.real), step},
      {}, {line});
  return {};
}

// The value as an element of a dtype whose range has it.
Scalar Converted(const Scalar& value, DType dtype) {
  if (dtype == DType::kBool) return Scalar::Bool(value.real != 0);
  if (kRealTypes.Contains(dtype)) return Scalar::Real(value.RoundedTo(dtype));
  return IsInteger(value) ? value : Scalar::Integer(static_cast<int64_t>(value.real));
}

Status PlanMaskedFill(PlanBuilder& plan, const View& self, const View& mask, const Scalar& value) {
  const elementwise::Interval unmasked = {Scalar::Integer(0), Scalar::Integer(0)};
  Program p(self.dtype);
  return plan.Map(p, WhereIn(p.Load(mask), unmasked, p.Load(self), Converted(value, self.dtype)),
                  self);
}

}  // namespace

FOOTHILL_OPERATOR(aclnnInplaceFillScalar, InOut(selfRef, kAnyType), Scalar(value, kMayBeComplex)) {
  Filler filler;
  FOOTHILL_TRY(ReadFiller(value, selfRef, &filler));
  AddFill(plan, filler, selfRef);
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

FOOTHILL_OPERATOR(aclnnInplaceMaskedFillScalar, InOut(selfRef, kAnyType),
                  In(mask, DTypeSet{DType::kBool}), Scalar(value, kMayBeComplex)) {
  FOOTHILL_TRY(CheckBroadcastsTo(mask, selfRef));
  Filler filler;
  FOOTHILL_TRY(ReadFiller(value, selfRef, &filler));
  if (!IsComplex(selfRef)) return PlanMaskedFill(plan, selfRef, mask, filler.real);
  FOOTHILL_TRY(PlanMaskedFill(plan, RealPart(selfRef), mask, filler.real));
  return PlanMaskedFill(plan, ImaginaryPart(selfRef), mask, filler.imaginary);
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
