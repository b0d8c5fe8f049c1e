#pragma once

#include <span>

#include "base/dtype.h"
#include "base/scalar.h"
#include "base/status.h"
#include "base/view.h"

// PyTorch's type promotion among kNumberTypes, whose kinds rank BOOL < integer < floating point.
namespace foothill {

inline constexpr DTypeSet kNumberTypes = kRealTypes | kIntegerTypes | DTypeSet{DType::kBool};

Scalar::Kind KindOf(DType dtype);

// The narrowest dtype that has the higher kind of the two and, within a kind, holds both.
DType PromoteTypes(DType a, DType b);

// The dtype of a result. A tensor of rank 0 counts only if its kind is above that of all tensors
// with axes, and a scalar only if its kind is above that of the tensors: it is then INT64 or FLOAT.
// Views that are not Given() are left out.
DType ResultType(std::span<const View> views);
DType ResultType(const View& a, const View& b);
DType ResultType(DType tensors, const Scalar& scalar);

// The dtype of a result that need not be whole: FLOAT for BOOL and the integers.
DType RealResultType(DType dtype);

// A result may be stored in any dtype of its own kind or a higher one.
Status CheckCanStore(DType result, const View& out);

}  // namespace foothill
