// The operators that give evenly spaced values.

#include <algorithm>
#include <cmath>
#include <complex>

#include "aclnnop/aclnn_arange.h"
#include "aclnnop/aclnn_linspace.h"
#include "aclnnop/aclnn_logspace.h"
#include "aclnnop/aclnn_range.h"
#include "api/operator.h"
#include "ops/movement/checks.h"
#include "ops/movement/filler.h"
#include "ops/movement/reshape.h"
#include "plan/complex_functions.h"

namespace foothill::movement {
namespace {

constexpr DTypeSet kSpacedTypes = kArithmeticTypes | kComplexTypes;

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
Status AddProgression(PlanBuilder& plan, Scalar start, const Scalar& end, Scalar step,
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

Status PlanArange(PlanBuilder& plan, const ScalarArgument& start, const ScalarArgument& end,
                  const ScalarArgument& step, const View& out) {
  Scalar from, to, by;
  FOOTHILL_TRY(ReadBound(start, &from));
  FOOTHILL_TRY(ReadBound(end, &to));
  FOOTHILL_TRY(ReadBound(step, &by));
  return AddProgression(plan, from, to, by, out);
}

// The first and last of some evenly spaced values.
struct Endpoints {
  std::complex<double> start;
  std::complex<double> end;
};

// As in PyTorch, an endpoint first becomes an element of `out`, unless it is the only value.
Status ReadEndpoint(const ScalarArgument& scalar, const View& out, std::complex<double>* point) {
  Filler parts;
  FOOTHILL_TRY(ReadFiller(scalar, out, &parts));
  const DType dtype = out.shape.Count() == 1 ? DType::kDouble : PartTypeOf(out.dtype);
  *point = {AsElement(parts.real, dtype).real, AsElement(parts.imaginary, dtype).real};
  return {};
}

Status ReadEndpoints(const ScalarArgument& start, const ScalarArgument& end, int64_t steps,
                     const View& out, Endpoints* points) {
  if (out.shape.Count() != steps) {
    return Invalid("out has shape ", out.shape, "; expected ", steps,
                   " elements, which steps gives");
  }
  FOOTHILL_TRY(ReadEndpoint(start, out, &points->start));
  return ReadEndpoint(end, out, &points->end);
}

// Each half counts from its own end, so that both ends are exact.
void AddSpacedReals(PlanBuilder& plan, double start, double end, const View& line) {
  const int64_t count = line.shape[0];
  if (count <= 1) return plan.Add(Fill{Scalar::Real(start)}, {}, {line});
  const double step = (end - start) / static_cast<double>(count - 1);
  const int64_t half = count / 2;
  plan.Add(Iota{Scalar::Real(start), Scalar::Real(step)}, {}, {line.Narrow(0, 0, half)});
  plan.Add(Iota{Scalar::Real(end), Scalar::Real(-step)}, {},
           {line.Slice(0, count - 1, count - half, -1)});
}

void AddSpaced(PlanBuilder& plan, const Endpoints& points, const View& line) {
  AddSpacedReals(plan, points.start.real(), points.end.real(), RealPart(line));
  if (!IsComplex(line)) return;
  AddSpacedReals(plan, points.start.imag(), points.end.imag(), ImaginaryPart(line));
}

}  // namespace

FOOTHILL_OPERATOR(aclnnArange, Scalar(start), Scalar(end), Scalar(step),
                  Out(out, kArithmeticTypes)) {
  return PlanArange(plan, start, end, step, out);
}

FOOTHILL_OPERATOR(aclnnRange, Scalar(start), Scalar(end), Scalar(step),
                  Out(out, kArithmeticTypes)) {
  return PlanArange(plan, start, end, step, out);
}

FOOTHILL_OPERATOR(aclnnLinspace, Scalar(start, kMayBeComplex), Scalar(end, kMayBeComplex),
                  Int(steps, 0, INT64_MAX), Out(out, kSpacedTypes)) {
  Endpoints points;
  FOOTHILL_TRY(ReadEndpoints(start, end, steps, out, &points));
  return WriteReshaped(plan, out, FlatShape(out), [&](const View& line) {
    AddSpaced(plan, points, line);
    return Status();
  });
}

FOOTHILL_OPERATOR(aclnnLogSpace, Scalar(start, kMayBeComplex), Scalar(end, kMayBeComplex),
                  Int(steps, 0, INT64_MAX), Real(base), Out(out, kSpacedTypes)) {
  Endpoints points;
  FOOTHILL_TRY(ReadEndpoints(start, end, steps, out, &points));
  if (IsComplex(out)) {
    // The natural logarithms of the results are evenly spaced too.
    const std::complex<double> logarithm = std::log(std::complex<double>(base));
    points = {points.start * logarithm, points.end * logarithm};
  }
  View line;
  FOOTHILL_TRY(plan.AddTemporary(
      "an exponent", IsComplex(out) ? DType::kComplex128 : DType::kDouble, FlatShape(out), &line));
  AddSpaced(plan, points, line);
  const View exponents = *line.Reshape(out.shape);
  if (IsComplex(out)) {
    ComplexProgram p({exponents}, out);
    return p.Map(plan, Exp(p.Load(exponents)));
  }
  const bool needs_all_digits = !kFloatTypes.Contains(out.dtype);
  const View& powers = kIntegerTypes.Contains(out.dtype) ? exponents : out;
  Program p(DType::kDouble);
  FOOTHILL_TRY(plan.Map(p,
                        Apply(Opcode::kScalarPow, {p.Load(exponents)},
                              {Scalar::Bool(needs_all_digits), Scalar::Real(base)}),
                        powers));
  if (kIntegerTypes.Contains(out.dtype)) plan.Add(Copy{}, {powers}, {out});
  return {};
}

}  // namespace foothill::movement
