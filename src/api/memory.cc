#include "runtime/memory.h"

#include <cstdint>

#include "acl/acl_rt.h"
#include "api/entry.h"

using namespace foothill;

namespace {

constexpr size_t kSizeUnit = 32;

Status CheckRequest(const char* name, void** address, size_t size) {
  FOOTHILL_TRY(CheckNotNull(name, address));
  if (size == 0) return {ACL_ERROR_INVALID_PARAM, "size is 0; expected at least 1 byte"};
  if (size > PTRDIFF_MAX) {
    return Error(ACL_ERROR_RT_MEMORY_ALLOCATION, "out of memory: size is ", size,
                 "; expected less than 2^63 bytes");
  }
  return {};
}

Status CheckPolicy(aclrtMemMallocPolicy policy) {
  const int pages = policy & ~(ACL_MEM_TYPE_LOW_BAND_WIDTH | ACL_MEM_TYPE_HIGH_BAND_WIDTH);
  if (pages >= 0 && pages <= ACL_MEM_MALLOC_HUGE1G_ONLY_P2P) return {};
  return Error(ACL_ERROR_INVALID_PARAM, "policy is ", policy,
               "; expected an aclrtMemMallocPolicy, such as ACL_MEM_MALLOC_HUGE_FIRST (0)");
}

aclError AllocateOnDevice(Call call, void** address, size_t size, aclrtMemMallocPolicy policy,
                          size_t padding) {
  if (address != nullptr) *address = nullptr;
  return Enter(call, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckRequest("devPtr", address, size));
    FOOTHILL_TRY(CheckPolicy(policy));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    const size_t rounded = (size + kSizeUnit - 1) / kSizeUnit * kSizeUnit;
    return Allocate(runtime, device, rounded + padding, address);
  });
}

aclError FreeUnlessNull(Call call, void* address, bool host) {
  return Enter(call, [&](Runtime& runtime) {
    return address != nullptr ? Free(runtime, address, host) : Status();
  });
}

// An empty range may be anywhere, even at null.
Status CheckRange(const char* name, const void* address, size_t count) {
  if (count == 0) return {};
  FOOTHILL_TRY(CheckNotNull(name, address));
  if (count <= PTRDIFF_MAX) return {};
  return Error(ACL_ERROR_INVALID_PARAM, "count is ", count, "; expected less than 2^63 bytes");
}

Status CheckRoom(size_t count, const char* name, size_t room) {
  if (count <= room) return {};
  return Error(ACL_ERROR_INVALID_PARAM, "count is ", count, "; expected at most ", name,
               ", which is ", room);
}

Status CheckCopy(const CopyBytes& copy, size_t room, aclrtMemcpyKind kind) {
  FOOTHILL_TRY(CheckEnum("kind", kind, ACL_MEMCPY_DEVICE_TO_DEVICE, "an aclrtMemcpyKind"));
  FOOTHILL_TRY(CheckRange("dst", copy.to, copy.count));
  FOOTHILL_TRY(CheckRange("src", copy.from, copy.count));
  return CheckRoom(copy.count, "destMax", room);
}

Status CheckFill(const FillBytes& fill, size_t room) {
  FOOTHILL_TRY(CheckRange("devPtr", fill.to, fill.count));
  return CheckRoom(fill.count, "maxCount", room);
}

aclError CopyAsync(Call call, const CopyBytes& copy, size_t room, aclrtMemcpyKind kind,
                   aclrtStream handle, OrdinarySource source) {
  return EnterStream(call, handle, [&](Runtime& runtime, Stream& stream) {
    FOOTHILL_TRY(CheckCopy(copy, room, kind));
    return copy.count > 0 ? CopyInOrder(runtime, stream, copy, source) : Status();
  });
}

}  // namespace

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return AllocateOnDevice(__func__, devPtr, size, policy, kSizeUnit);
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy) {
  return AllocateOnDevice(__func__, devPtr, size, policy, 0);
}

aclError aclrtMallocHost(void** hostPtr, size_t size) {
  if (hostPtr != nullptr) *hostPtr = nullptr;
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckRequest("hostPtr", hostPtr, size));
    return Allocate(runtime, nullptr, size, hostPtr);
  });
}

aclError aclrtFree(void* devPtr) { return FreeUnlessNull(__func__, devPtr, false); }

aclError aclrtFreeHost(void* hostPtr) { return FreeUnlessNull(__func__, hostPtr, true); }

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckEnum("attr", attr, ACL_HBM_MEM_P2P_HUGE1G, "an aclrtMemAttr"));
    FOOTHILL_TRY(CheckNotNull("free", free));
    FOOTHILL_TRY(CheckNotNull("total", total));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    return runtime.backend().GetMemoryInfo(device->ordinal(), free, total);
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return Enter(__func__, [&](Runtime& runtime) {
    const CopyBytes copy{dst, src, count, nullptr};
    FOOTHILL_TRY(CheckCopy(copy, destMax, kind));
    return count > 0 ? CopyNow(runtime, copy) : Status();
  });
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count,
                          aclrtMemcpyKind kind, aclrtStream stream) {
  return CopyAsync(__func__, {dst, src, count, nullptr}, destMax, kind, stream,
                   OrdinarySource::kSnapshot);
}

aclError aclrtMemcpyAsyncWithCondition(void* dst, size_t destMax, const void* src, size_t count,
                                       aclrtMemcpyKind kind, aclrtStream stream) {
  return CopyAsync(__func__, {dst, src, count, nullptr}, destMax, kind, stream,
                   OrdinarySource::kWait);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Enter(__func__, [&](Runtime& runtime) {
    const FillBytes fill{devPtr, static_cast<uint8_t>(value), count};
    FOOTHILL_TRY(CheckFill(fill, maxCount));
    return count > 0 ? FillNow(runtime, fill) : Status();
  });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    const FillBytes fill{devPtr, static_cast<uint8_t>(value), count};
    FOOTHILL_TRY(CheckFill(fill, maxCount));
    return count > 0 ? FillInOrder(runtime, found, fill) : Status();
  });
}
