#pragma once

#include "aclnn/acl_meta.h"
#include "base/status.h"
#include "plan/parameter.h"

namespace foothill {

// `*number` must be new but for its name. Null is an error, and so is a complex number unless the
// parameter has kMayBeComplex.
Status ReadScalar(const Parameter& parameter, const aclScalar* scalar, ScalarArgument* number);

}  // namespace foothill
