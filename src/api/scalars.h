#pragma once

#include "aclnn/acl_meta.h"
#include "base/scalar.h"
#include "base/status.h"

namespace foothill {

// Null is an error, and so is a complex number.
Status ReadScalar(const char* name, const aclScalar* scalar, Scalar* number);

}  // namespace foothill
