#pragma once

#include <cstdint>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/dtype.h"
#include "base/status.h"
#include "base/view.h"

namespace foothill {

// A tensor as aclCreateTensor was given it. Nothing here has been checked.
struct TensorLayout {
  DType dtype = DType::kFloat;
  int32_t format = ACL_FORMAT_ND;
  int64_t offset = 0;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;  // one for each size, or none for row-major order
};

enum class Access { kRead, kWrite, kReadWrite };

// A tensor parameter of an operator, with the caller's argument. Its place among the operator's
// tensor parameters is its slot.
struct Parameter {
  const char* name;
  const aclTensor* tensor;
  DTypeSet dtypes;
  Access access;
};

constexpr Parameter In(const char* name, const aclTensor* tensor, DTypeSet dtypes) {
  return {name, tensor, dtypes, Access::kRead};
}
constexpr Parameter Out(const char* name, const aclTensor* tensor, DTypeSet dtypes) {
  return {name, tensor, dtypes, Access::kWrite};
}
constexpr Parameter InOut(const char* name, const aclTensor* tensor, DTypeSet dtypes) {
  return {name, tensor, dtypes, Access::kReadWrite};
}

// Makes the checks that hold for every operator: rank, dtype, format, extents and output strides.
Status MakeView(const Parameter& parameter, const TensorLayout& layout, int slot, View* view);

}  // namespace foothill
