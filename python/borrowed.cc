#include "borrowed.h"

#include <algorithm>
#include <array>
#include <new>
#include <string>
#include <utility>

#include "foothill/foothill.h"

namespace foothill::python {
namespace {

using Code = nb::dlpack::dtype_code;

struct DTypeName {
  Code code;
  int bits;
  aclDataType dtype;
};

constexpr std::array<DTypeName, 15> kDTypes = {{
    {Code::Float, 16, ACL_FLOAT16},
    {Code::Float, 32, ACL_FLOAT},
    {Code::Float, 64, ACL_DOUBLE},
    {Code::Bfloat, 16, ACL_BF16},
    {Code::Int, 8, ACL_INT8},
    {Code::Int, 16, ACL_INT16},
    {Code::Int, 32, ACL_INT32},
    {Code::Int, 64, ACL_INT64},
    {Code::UInt, 8, ACL_UINT8},
    {Code::UInt, 16, ACL_UINT16},
    {Code::UInt, 32, ACL_UINT32},
    {Code::UInt, 64, ACL_UINT64},
    {Code::Bool, 8, ACL_BOOL},
    {Code::Complex, 64, ACL_COMPLEX64},
    {Code::Complex, 128, ACL_COMPLEX128},
}};

// Operators refuse the undefined dtype by name.
aclDataType DTypeOf(nb::dlpack::dtype dtype) {
  const auto* found = std::find_if(kDTypes.begin(), kDTypes.end(), [&](const DTypeName& name) {
    return dtype ==
           nb::dlpack::dtype{static_cast<uint8_t>(name.code), static_cast<uint8_t>(name.bits), 1};
  });
  return found != kDTypes.end() ? found->dtype : ACL_DT_UNDEFINED;
}

class OutOfMemory : public std::bad_alloc {
 public:
  explicit OutOfMemory(std::string message) : message_(std::move(message)) {}
  const char* what() const noexcept override { return message_.c_str(); }

 private:
  std::string message_;
};

}  // namespace

void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  const char* text = aclGetRecentErrMsg();
  const std::string message = text != nullptr ? text : "error " + std::to_string(status);
  if (status == ACL_ERROR_RT_MEMORY_ALLOCATION) throw OutOfMemory(message);
  throw Error(message);
}

Borrowed::Borrowed(const char* name, nb::handle array, bool writable, bool bfloat16) {
  if (!nb::try_cast(array, array_, false)) {
    throw nb::type_error((std::string(name) +
                          " cannot be shared through DLPack; expected strides that are multiples "
                          "of the element's size, as a copy has")
                             .c_str());
  }
  if (nb::ndarray<nb::device::cpu> again; writable && !nb::try_cast(array, again, false)) {
    throw nb::value_error((std::string(name) + " is read-only; expected a writable array").c_str());
  }
  dtype_ = bfloat16 ? ACL_BF16 : DTypeOf(array_.dtype());
}

Descriptor::Descriptor(const Borrowed& borrowed) {
  const auto& array = borrowed.array_;
  // The storage runs from the lowest element to the highest.
  int64_t offset = 0;
  int64_t span = array.size() > 0 ? 1 : 0;
  for (size_t axis = 0; axis < array.ndim() && span > 0; ++axis) {
    const int64_t reach = (array.shape_ptr()[axis] - 1) * array.stride(axis);
    offset += std::max<int64_t>(-reach, 0);
    span += std::abs(reach);
  }
  auto* const first = static_cast<std::byte*>(const_cast<void*>(array.data()));
  storage_ = first - offset * array.itemsize();
  bytes_ = span * array.itemsize();
  Check(foothillRegisterBuffer(storage_, bytes_));
  tensor_ = aclCreateTensor(array.shape_ptr(), array.ndim(), borrowed.dtype_, array.stride_ptr(),
                            offset, ACL_FORMAT_ND, &span, 1, storage_);
  if (tensor_ != nullptr) return;
  foothillUnregisterBuffer(storage_, bytes_);
  Check(ACL_ERROR_INVALID_PARAM);
}

Descriptor::~Descriptor() {
  aclDestroyTensor(tensor_);
  foothillUnregisterBuffer(storage_, bytes_);
}

}  // namespace foothill::python
