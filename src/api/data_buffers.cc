#include <atomic>

#include "acl/acl_base.h"
#include "api/entry.h"

using namespace foothill;

namespace {

struct DataBuffer {
  static constexpr HandleKind kKind = HandleKind::kDataBuffer;

  Status Set(void* new_data, size_t new_size) {
    data = new_data;
    size = new_size;
    return {};
  }

  std::atomic<void*> data;
  std::atomic<size_t> size;
};

template <class Value>
Value Read(Call call, const aclDataBuffer* handle, std::atomic<Value> DataBuffer::*member) {
  Value value{};
  EnterObject<DataBuffer>(call, "dataBuffer", handle, [&](DataBuffer& buffer) {
    value = buffer.*member;
    return Status();
  });
  return value;
}

}  // namespace

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) {
  return Create<aclDataBuffer, DataBuffer>(
      __func__, [&](DataBuffer& buffer) { return buffer.Set(data, size); });
}

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer) {
  return Destroy<DataBuffer>(__func__, "dataBuffer", dataBuffer);
}

aclError aclUpdateDataBuffer(aclDataBuffer* dataBuffer, void* data, size_t size) {
  return EnterObject<DataBuffer>(__func__, "dataBuffer", dataBuffer,
                                 [&](DataBuffer& buffer) { return buffer.Set(data, size); });
}

void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) {
  return Read(__func__, dataBuffer, &DataBuffer::data);
}

size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) {
  return Read(__func__, dataBuffer, &DataBuffer::size);
}

uint32_t aclGetDataBufferSize(const aclDataBuffer* dataBuffer) {
  const size_t size = Read(__func__, dataBuffer, &DataBuffer::size);
  if (size <= UINT32_MAX) return size;
  Fail(__func__, ACL_ERROR_INVALID_PARAM,
       "the size does not fit in 32 bits; expected aclGetDataBufferSizeV2 for so large a buffer");
  return 0;
}
