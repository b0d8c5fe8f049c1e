#include "api/descriptors.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "api/entry.h"
#include "plan/checks.h"

using namespace foothill;

namespace {

// Far more than any operator takes. A larger number is a mistake, and reading that far would crash.
constexpr uint64_t kMostDimensions = 1024;
constexpr uint64_t kMostElements = uint64_t{1} << 28;

template <class Element>
Status CopyArray(const char* name, const Element* values, const char* count_name, uint64_t count,
                 uint64_t most, std::vector<Element>* copy) {
  if (count == 0) return {};
  if (count > most) return Invalid(count_name, " is ", count, "; expected at most ", most);
  FOOTHILL_TRY(CheckNotNull(name, values, ACLNN_ERR_PARAM_NULLPTR));
  copy->assign(values, values + count);
  return {};
}

template <class Handle, class Array, class Element>
Handle* CreateArray(Call call, const Element* values, uint64_t size) {
  return Create<Handle, Array>(call, [&](Array& array) {
    return CopyArray("value", values, "size", size, kMostElements, &array.values);
  });
}

template <class Handle, class List, class Member, class Element>
Handle* CreateList(Call call, const Element* values, uint64_t size) {
  return Create<Handle, List>(call, [&](List& list) {
    FOOTHILL_TRY(CopyArray("value", values, "size", size, kMostElements, &list.values));
    for (uint64_t i = 0; i < size; ++i) {
      if (values[i] == nullptr || Handles<Member>::Get(values[i])) continue;
      return Handles<Member>::Explain(Concat("value[", i, "]").c_str(), values[i]);
    }
    return Status();
  });
}

// Members that the program has destroyed itself, or listed twice, are passed over. A device would
// free them again, so observers are told.
template <class List, class Member>
aclnnStatus DestroyList(Call call, const void* handle) {
  return Enter(call, [&] {
    if (handle == nullptr) return Status();
    const std::shared_ptr<List> list = Handles<List>::Take(handle);
    if (!list) return Handles<List>::Explain("array", handle);
    for (const void* member : list->values) {
      if (member == nullptr || Handles<Member>::Take(member)) continue;
      Observe(&Observer::UsedStale, Member::kKind, "a member of the list", member);
    }
    return Status();
  });
}

}  // namespace

aclTensor* aclCreateTensor(const int64_t* viewDims, uint64_t viewDimsNum, aclDataType dataType,
                           const int64_t* stride, int64_t offset, aclFormat format,
                           const int64_t* /*storageDims*/, uint64_t storageDimsNum,
                           void* tensorData) {
  return Create<aclTensor, TensorDescriptor>(__func__, [&](TensorDescriptor& tensor) {
    TensorLayout& layout = tensor.layout;
    layout.dtype = static_cast<DType>(dataType);
    layout.format = format;
    layout.offset = offset;
    layout.storage_rank = storageDimsNum;
    layout.rank = static_cast<int>(viewDimsNum);
    tensor.data = static_cast<std::byte*>(tensorData);
    if (viewDimsNum == 0) return Status();
    if (viewDimsNum > kMaxRank || viewDims == nullptr) {
      return CopyArray("viewDims", viewDims, "viewDimsNum", viewDimsNum, kMostDimensions,
                       &tensor.too_many_sizes);
    }
    layout.has_strides = stride != nullptr;
    // A loop up to the rank would become a string instruction, which is slow to start.
    for (int axis = 0; axis < kMaxRank; ++axis) {
      const bool exists = axis < layout.rank;
      layout.sizes[axis] = exists ? viewDims[axis] : 0;
      layout.strides[axis] = exists && stride != nullptr ? stride[axis] : 0;
    }
    return Status();
  });
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
  return Destroy<TensorDescriptor>(__func__, "tensor", tensor);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* addr) {
  return Enter(__func__, [&] {
    std::shared_ptr<TensorDescriptor> found;
    FOOTHILL_TRY(FindArgument("tensor", tensor, &found));
    found->data = static_cast<std::byte*>(addr);
    return Status();
  });
}

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** viewDims, uint64_t* viewDimsNum) {
  return Enter(__func__, [&] {
    FOOTHILL_TRY(CheckNotNull("viewDims", viewDims, ACLNN_ERR_PARAM_NULLPTR));
    FOOTHILL_TRY(CheckNotNull("viewDimsNum", viewDimsNum, ACLNN_ERR_PARAM_NULLPTR));
    std::shared_ptr<TensorDescriptor> found;
    FOOTHILL_TRY(FindArgument("tensor", tensor, &found));
    const int rank = found->layout.rank;
    *viewDims = new int64_t[rank];
    std::copy_n(rank > kMaxRank ? found->too_many_sizes.data() : found->layout.sizes.data(), rank,
                *viewDims);
    *viewDimsNum = rank;
    return Status();
  });
}

aclScalar* aclCreateScalar(void* value, aclDataType dataType) {
  return Create<aclScalar, ScalarDescriptor>(__func__, [&](ScalarDescriptor& scalar) {
    FOOTHILL_TRY(CheckNotNull("value", value, ACLNN_ERR_PARAM_NULLPTR));
    scalar.dtype = static_cast<DType>(dataType);
    if (SizeOf(scalar.dtype) == 0) {
      return Invalid("dataType is ", scalar.dtype, "; expected a type of whole bytes");
    }
    std::memcpy(scalar.bytes.data(), value, SizeOf(scalar.dtype));
    return Status();
  });
}

aclnnStatus aclDestroyScalar(const aclScalar* scalar) {
  return Destroy<ScalarDescriptor>(__func__, "scalar", scalar);
}

aclIntArray* aclCreateIntArray(const int64_t* value, uint64_t size) {
  return CreateArray<aclIntArray, IntArrayDescriptor>(__func__, value, size);
}

aclFloatArray* aclCreateFloatArray(const float* value, uint64_t size) {
  return CreateArray<aclFloatArray, FloatArrayDescriptor>(__func__, value, size);
}

aclBoolArray* aclCreateBoolArray(const bool* value, uint64_t size) {
  return CreateArray<aclBoolArray, BoolArrayDescriptor>(
      __func__, reinterpret_cast<const uint8_t*>(value), size);
}

aclnnStatus aclDestroyIntArray(const aclIntArray* array) {
  return Destroy<IntArrayDescriptor>(__func__, "array", array);
}

aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) {
  return Destroy<FloatArrayDescriptor>(__func__, "array", array);
}

aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) {
  return Destroy<BoolArrayDescriptor>(__func__, "array", array);
}

aclTensorList* aclCreateTensorList(const aclTensor* const* value, uint64_t size) {
  return CreateList<aclTensorList, TensorListDescriptor, TensorDescriptor>(__func__, value, size);
}

aclScalarList* aclCreateScalarList(const aclScalar* const* value, uint64_t size) {
  return CreateList<aclScalarList, ScalarListDescriptor, ScalarDescriptor>(__func__, value, size);
}

aclnnStatus aclDestroyTensorList(const aclTensorList* array) {
  return DestroyList<TensorListDescriptor, TensorDescriptor>(__func__, array);
}

aclnnStatus aclDestroyScalarList(const aclScalarList* array) {
  return DestroyList<ScalarListDescriptor, ScalarDescriptor>(__func__, array);
}
