#pragma once

#include <cstdint>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/scalar.h"
#include "base/status.h"

// How a planner reads the arguments that are neither tensors nor plain values. Null is an error.
namespace foothill {

Status ReadScalar(const char* name, const aclScalar* scalar, Scalar* number);
Status ReadIntegers(const char* name, const aclIntArray* array, std::vector<int64_t>* values);

}  // namespace foothill
