#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "aclnn/acl_meta.h"
#include "api/entry.h"
#include "base/dtype.h"
#include "plan/parameter.h"
#include "runtime/handles.h"

// What the handles of operator arguments stand for. None changes after its creation, but for a
// tensor's address and the shape of a counted output.
namespace foothill {

struct TensorDescriptor {
  static constexpr HandleKind kKind = HandleKind::kTensor;

  TensorLayout layout;
  std::byte* data = nullptr;
  std::vector<int64_t> too_many_sizes;  // those that the layout has no room for
};

struct ScalarDescriptor {
  static constexpr HandleKind kKind = HandleKind::kScalar;

  DType dtype = DType::kFloat;
  std::array<std::byte, 16> bytes{};
};

template <class Element, HandleKind kItsKind>
struct ArrayDescriptor {
  static constexpr HandleKind kKind = kItsKind;

  std::vector<Element> values;
};

using IntArrayDescriptor = ArrayDescriptor<int64_t, HandleKind::kIntArray>;
using FloatArrayDescriptor = ArrayDescriptor<float, HandleKind::kFloatArray>;
// Bytes, because a C caller's true may be any that is not 0.
using BoolArrayDescriptor = ArrayDescriptor<uint8_t, HandleKind::kBoolArray>;
using TensorListDescriptor = ArrayDescriptor<const aclTensor*, HandleKind::kTensorList>;
using ScalarListDescriptor = ArrayDescriptor<const aclScalar*, HandleKind::kScalarList>;

// Handles<Object>::Find, with the code that aclnn calls have for null.
template <class Object>
Status FindArgument(const char* name, const void* handle, std::shared_ptr<Object>* object) {
  FOOTHILL_TRY(CheckNotNull(name, handle, ACLNN_ERR_PARAM_NULLPTR));
  return Handles<Object>::Find(name, handle, object);
}

}  // namespace foothill
