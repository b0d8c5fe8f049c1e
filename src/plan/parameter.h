#pragma once

#include <cstdint>
#include <vector>

#include "aclnn/acl_meta.h"
#include "base/dtype.h"
#include "base/status.h"
#include "base/view.h"

namespace foothill {

// What a launch checks of a tensor's memory, beyond that the tensor lies within its allocation.
enum class Usage : uint8_t {
  kPlain,
  kMayOverrun,  // ggml allocates too little for it, so it may reach into the allocation's slack
  kConvert,     // aclnnTransMatmulWeight converts it
  kConverted,   // it is tagged FRACTAL_NZ, so it must hold a result of that operator
};

// A tensor as aclCreateTensor was given it. Nothing here has been checked.
struct TensorLayout {
  DType dtype = DType::kFloat;
  int32_t format = ACL_FORMAT_ND;
  int64_t offset = 0;
  std::vector<int64_t> sizes;
  std::vector<int64_t> strides;  // one for each size, or none for row-major order
  uint64_t storage_rank = 0;
};

enum class Access { kRead, kWrite, kReadWrite };

// A parameter of an operator that is a tensor or a list of them, with the caller's argument. Each
// tensor, null or not, gets the next slot.
struct Parameter {
  const char* name;
  const aclTensor* tensor;
  DTypeSet dtypes;
  Access access;
  bool is_list = false;
  const aclTensorList* list = nullptr;
  bool optional = false;        // null gives a view that is not Given(), or a list of none
  bool channels_first = false;  // its axes have fixed meanings, which a format may not contradict
  Usage usage = Usage::kPlain;
  // Changes the layout before it is checked, for a leniency that clients rely on.
  Status (*adapt)(const char* name, const void* data, TensorLayout& layout) = nullptr;

  constexpr Parameter Optional() const {
    Parameter copy = *this;
    copy.optional = true;
    return copy;
  }
  constexpr Parameter ChannelsFirst() const {
    Parameter copy = *this;
    copy.channels_first = true;
    return copy;
  }
  constexpr Parameter With(Usage its_usage) const {
    Parameter copy = *this;
    copy.usage = its_usage;
    return copy;
  }
  constexpr Parameter Adapted(decltype(adapt) function) const {
    Parameter copy = *this;
    copy.adapt = function;
    return copy;
  }
};

constexpr Parameter InList(const char* name, const aclTensorList* list, DTypeSet dtypes) {
  return {name, nullptr, dtypes, Access::kRead, true, list};
}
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
// `*view` must be new, since clearing it again would slow small calls.
Status MakeView(const Parameter& parameter, const TensorLayout& layout, int slot, View* view);

}  // namespace foothill
