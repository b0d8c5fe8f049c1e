#pragma once

#include <initializer_list>
#include <span>

#include "base/dtype.h"
#include "base/scalar.h"
#include "base/status.h"
#include "base/view.h"

// PyTorch's type promotion, in which BOOL < integer < floating point < complex.
namespace foothill {

inline constexpr DTypeSet kArithmeticTypes = kRealTypes | kIntegerTypes;
inline constexpr DTypeSet kNumberTypes = kArithmeticTypes | DTypeSet{DType::kBool};

Scalar::Kind KindOf(DType dtype);  // of its parts, if it is complex

// The narrowest dtype that has the higher kind of the two and, within a kind, holds both.
DType PromoteTypes(DType a, DType b);

// The dtype of a result. A tensor of rank 0 counts only if its kind is above that of all tensors
// with axes, and a scalar only if its kind is above that of the tensors: it is then INT64 or FLOAT.
// Views that are not Given() are left out.
DType ResultType(std::span<const View> views);
DType ResultType(const View& a, const View& b);
DType ResultType(DType tensors, const Scalar& scalar);

// The dtype of a result that need not be an integer: FLOAT for BOOL and the integers.
DType RealResultType(DType dtype);

// FLOAT, DOUBLE, INT32 or INT64: the first that holds the dtype and is of its kind.
constexpr DType ComputeTypeOf(DType dtype) {
  if (dtype == DType::kDouble || dtype == DType::kInt64) return dtype;
  return kFloatTypes.Contains(dtype) ? DType::kFloat : DType::kInt32;
}

// The same for a formula that holds these scalars. A floating-point result is computed in DOUBLE if
// one of them would overflow or underflow as a float.
DType ComputeTypeOf(DType dtype, std::initializer_list<double> scalars);

// FLOAT, DOUBLE or INT64: the type in which a Reduce or a Scan takes elements of a dtype.
constexpr DType ReduceTypeOf(DType dtype) {
  return kRealTypes.Contains(dtype) ? ComputeTypeOf(dtype) : DType::kInt64;
}

// A result may be stored in any dtype of its own kind or a higher one.
Status CheckCanStore(DType result, const View& out);

}  // namespace foothill
