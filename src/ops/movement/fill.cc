#include <algorithm>
#include <cmath>
#include <optional>

#include "aclnnop/aclnn_arange.h"
#include "aclnnop/aclnn_fill_scalar.h"
#include "aclnnop/aclnn_zero.h"
#include "api/catalog.h"
#include "ops/movement/checks.h"

namespace foothill::movement {
namespace {

constexpr DTypeSet kArangeTypes = kRealTypes | kIntegerTypes;

// Reads a finite scalar, as an integer if it is a whole number that fits.
Status ReadBound(const char* name, const aclScalar* scalar, Scalar* number) {
  FOOTHILL_TRY(ReadScalar(name, scalar, number));
  const double real = number->real;
  if (!std::isfinite(real)) return Invalid(name, " is ", real, "; expected a finite value");
  if (number->kind == Scalar::Kind::kReal && real == std::trunc(real) && std::abs(real) < 0x1p63) {
    *number = Scalar::Integer(static_cast<int64_t>(real));
  }
  return {};
}

bool IsWhole(const Scalar& number) { return number.kind != Scalar::Kind::kReal; }
bool IsFloat(const Scalar& number) { return static_cast<float>(number.real) == number.real; }

// ceil((end - start) / step) in the precision of T, or nothing unless that is in [0, 2^63).
template <class T>
std::optional<int64_t> CountSteps(const Scalar& start, const Scalar& end, const Scalar& step) {
  const T steps =
      (static_cast<T>(end.real) - static_cast<T>(start.real)) / static_cast<T>(step.real);
  if (!(steps >= 0 && steps < 0x1p63)) return {};
  return static_cast<int64_t>(std::ceil(steps));
}

std::optional<int64_t> CountWholeSteps(int64_t start, int64_t end, int64_t step) {
  if (start == end) return 0;
  if ((end > start) != (step > 0)) return {};
  const uint64_t distance = static_cast<uint64_t>(std::max(start, end)) - std::min(start, end);
  const uint64_t stride = step > 0 ? step : 0 - static_cast<uint64_t>(step);
  const uint64_t last = (distance - 1) / stride;
  return last < INT64_MAX ? std::optional<int64_t>(last + 1) : std::nullopt;
}

Status PlanArange(Plan& plan, const Scalar& start, const Scalar& end, const Scalar& step,
                  const View& out) {
  FOOTHILL_TRY(CheckRank(out, 1, kMaxRank));
  const bool whole = IsWhole(start) && IsWhole(step);
  const bool integers = kIntegerTypes.Contains(out.dtype);
  if (integers && !whole) {
    return Invalid(IsWhole(start) ? "step is " : "start is ", (IsWhole(start) ? step : start).real,
                   "; expected a whole number below 2^63, since out has dtype ", out.dtype);
  }
  if (step.real == 0) return Invalid("step is 0; expected any other value");
  const auto count = whole && IsWhole(end)
                         ? CountWholeSteps(start.integer, end.integer, step.integer)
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
  const bool long_integers = whole && IsWhole(end) && shape[last] <= *count &&
                             std::max(std::abs(start.real), std::abs(end.real)) >= 0x1p52;
  plan.Add(
      Iota{integers || long_integers ? Scalar::Integer(start.integer) : Scalar::Real(start.real),
           step},
      {}, {line});
  return {};
}

}  // namespace
}  // namespace foothill::movement

using namespace foothill;
using namespace foothill::movement;

aclnnStatus aclnnInplaceFillScalarGetWorkspaceSize(aclTensor* selfRef, const aclScalar* value,
                                                   uint64_t* workspaceSize,
                                                   aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceFillScalar", {InOut("selfRef", selfRef, kAnyType)}, workspaceSize,
                  executor, [&](Plan& plan, const View& self) {
                    Fill fill;
                    FOOTHILL_TRY(ReadElement("value", value, self, &fill.value));
                    plan.Add(fill, {}, {self});
                    return Status();
                  });
}
FOOTHILL_OPERATOR(aclnnInplaceFillScalar, kAnyType)

aclnnStatus aclnnInplaceZeroGetWorkspaceSize(aclTensor* selfRef, uint64_t* workspaceSize,
                                             aclOpExecutor** executor) {
  return PhaseOne("aclnnInplaceZero", {InOut("selfRef", selfRef, kAnyType)}, workspaceSize,
                  executor, [](Plan& plan, const View& self) {
                    plan.Add(Fill{Scalar::Integer(0)}, {}, {self});
                    return Status();
                  });
}
FOOTHILL_OPERATOR(aclnnInplaceZero, kAnyType)

aclnnStatus aclnnArangeGetWorkspaceSize(const aclScalar* start, const aclScalar* end,
                                        const aclScalar* step, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor) {
  return PhaseOne("aclnnArange", {Out("out", out, kArangeTypes)}, workspaceSize, executor,
                  [&](Plan& plan, const View& y) {
                    Scalar from, to, by;
                    FOOTHILL_TRY(ReadBound("start", start, &from));
                    FOOTHILL_TRY(ReadBound("end", end, &to));
                    FOOTHILL_TRY(ReadBound("step", step, &by));
                    return PlanArange(plan, from, to, by, y);
                  });
}
FOOTHILL_OPERATOR_ON("cpu", aclnnArange, kArangeTypes)
