#pragma once

#include "base/status.h"
#include "base/view.h"

// Dtypes that no step computes on. A few operators move their bits, as PyTorch's collectives need.
namespace foothill::movement {

inline constexpr DTypeSet kOpaqueTypes = {
    static_cast<DType>(ACL_UINT16), static_cast<DType>(ACL_UINT32), static_cast<DType>(ACL_UINT64),
    static_cast<DType>(ACL_FLOAT8_E4M3FN), static_cast<DType>(ACL_FLOAT8_E5M2)};

// Refuses two views of different dtypes if either is opaque.
Status CheckOpaqueMatch(const View& a, const View& b);

// An opaque view as integers of the same size. Any other stays as it is.
View Transparent(View view);

}  // namespace foothill::movement
