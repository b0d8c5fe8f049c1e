#include "ops/movement/checks.h"

#include <algorithm>
#include <cmath>

#include "ops/elementwise/elementwise.h"

namespace foothill::movement {
namespace {

// Rounds `value` to the floating-point `dtype` of the elements of `target`, or of their parts.
Status RoundElement(const char* name, const View& target, DType dtype, Scalar* value) {
  // The fill itself rounds the values that are common, and rounding here takes time.
  constexpr double kLargestFloat16 = 65504;
  if (std::abs(value->real) <= kLargestFloat16 || !std::isfinite(value->real)) return {};
  const double rounded = value->RoundedTo(dtype);
  if (std::isinf(rounded)) {
    return Invalid(name, " is ", value->real, "; expected an infinity or a value in the range of ",
                   target.dtype, ", the dtype of ", target.name);
  }
  *value = Scalar::Real(rounded);
  return {};
}

}  // namespace

Status CheckResult(const View& out, const View& self, const Shape& shape, const char* reason) {
  FOOTHILL_TRY(CheckSameDType(out, self));
  return CheckShape(out, shape, reason);
}

Status ReadElement(const ScalarArgument& scalar, const View& target, Scalar* value) {
  const char* const name = scalar.name;
  *value = scalar;
  const DType part = target.dtype == DType::kComplex64 ? DType::kFloat : target.dtype;
  if (kFloatTypes.Contains(part)) return RoundElement(name, target, part, value);
  if (!kIntegerTypes.Contains(target.dtype)) return {};
  const bool is_real = value->kind == Scalar::Kind::kReal;
  auto [least, most] = elementwise::RangeOf(target.dtype);
  // PyTorch lets a negative integer wrap.
  if (target.dtype == DType::kUint8 && !is_real) least = -most;
  const double whole = std::trunc(value->real);
  if (is_real ? whole >= static_cast<double>(least) && whole < static_cast<double>(most) + 1
              : value->integer >= least && value->integer <= most) {
    return {};
  }
  return Invalid(name, " is ", is_real ? Concat(value->real) : Concat(value->integer),
                 "; expected a value in the range ", least, "..", most, ", since ", target.name,
                 " has dtype ", target.dtype);
}

Status CheckValues(const IntArray& values, size_t count, int64_t least) {
  if (values.size() != count)
    return Invalid(values.name, " has ", values.size(), " values; expected ", count);
  for (const int64_t value : values) {
    if (value < least) return Invalid(values.name, " holds ", value, "; expected at least ", least);
  }
  return {};
}

Status ResolveListedAxis(int64_t dim, const View& view, int* axis) {
  const Status status = ResolveAxis(dim, view, axis);
  return status.ok() ? Status() : Invalid("in dims, a ", status.message());
}

Status ResolveNewAxis(const char* name, int64_t dim, const View& view, int* axis) {
  const int rank = view.shape.rank + 1;
  if (dim < -rank || dim >= rank) {
    return Invalid(name, " is ", dim, "; expected a value in the range ", -rank, "..", rank - 1,
                   ", since ", view.name, " has shape ", view.shape);
  }
  *axis = static_cast<int>(dim < 0 ? dim + rank : dim);
  return {};
}

Status CheckedMulAdd(const char* name, int64_t factor, int64_t extra, int64_t* size) {
  if (__builtin_mul_overflow(*size, factor, size) || __builtin_add_overflow(*size, extra, size)) {
    return Invalid(name, " makes an axis of 2^63 elements or more; expected fewer");
  }
  return {};
}

}  // namespace foothill::movement
