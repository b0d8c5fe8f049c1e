#include "api/scalars.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <memory>

#include "api/descriptors.h"
#include "plan/checks.h"

namespace foothill {
namespace {

template <class T>
T ValueOf(const ScalarDescriptor& scalar, size_t part = 0) {
  T value;
  std::memcpy(&value, scalar.bytes.data() + part * sizeof(T), sizeof(T));
  return value;
}

double FromFloat16(uint16_t bits) {
  const int exponent = (bits >> 10) & 31;
  const int fraction = bits & 1023;
  double size = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
  return (bits >> 15) != 0 ? -size : size;
}

}  // namespace

Status ReadScalar(const Parameter& parameter, const aclScalar* scalar, ScalarArgument* number) {
  const char* const name = number->name;
  std::shared_ptr<ScalarDescriptor> found;
  FOOTHILL_TRY(FindArgument(name, scalar, &found));
  const auto give = [number](const Scalar& value) {
    static_cast<Scalar&>(*number) = value;
    return Status();
  };
  const bool takes_complex = parameter.Has(kMayBeComplex);
  if (takes_complex && kComplexTypes.Contains(found->dtype)) {
    const auto part = [&](size_t index) -> double {
      return found->dtype == DType::kComplex64 ? ValueOf<float>(*found, index)
                                               : ValueOf<double>(*found, index);
    };
    *number = {Scalar::Real(part(0)), name, true, part(1)};
    return {};
  }
  switch (static_cast<int>(found->dtype)) {
    case ACL_FLOAT:
      return give(Scalar::Real(ValueOf<float>(*found)));
    case ACL_DOUBLE:
      return give(Scalar::Real(ValueOf<double>(*found)));
    case ACL_FLOAT16:
      return give(Scalar::Real(FromFloat16(ValueOf<uint16_t>(*found))));
    case ACL_BF16:
      return give(Scalar::Real(std::bit_cast<float>(uint32_t{ValueOf<uint16_t>(*found)} << 16)));
    case ACL_INT8:
      return give(Scalar::Integer(ValueOf<int8_t>(*found)));
    case ACL_INT16:
      return give(Scalar::Integer(ValueOf<int16_t>(*found)));
    case ACL_INT32:
      return give(Scalar::Integer(ValueOf<int32_t>(*found)));
    case ACL_INT64:
      return give(Scalar::Integer(ValueOf<int64_t>(*found)));
    case ACL_UINT8:
      return give(Scalar::Integer(ValueOf<uint8_t>(*found)));
    case ACL_UINT16:
      return give(Scalar::Integer(ValueOf<uint16_t>(*found)));
    case ACL_UINT32:
      return give(Scalar::Integer(ValueOf<uint32_t>(*found)));
    case ACL_UINT64:
      return give(Scalar::Unsigned(ValueOf<uint64_t>(*found)));
    case ACL_BOOL:
      return give(Scalar::Bool(ValueOf<uint8_t>(*found) != 0));
    default:
      return Invalid(name, " has dtype ", found->dtype,
                     "; expected FLOAT, FLOAT16, BFLOAT16, DOUBLE, ",
                     takes_complex ? "COMPLEX64, COMPLEX128, " : "", "BOOL or an integer type");
  }
}

}  // namespace foothill
