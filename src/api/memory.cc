#include "runtime/memory.h"

#include <cstdint>
#include <stdexcept>

#include "acl/acl.h"
#include "api/entry.h"
#include "base/page.h"
#include "observe/torch_npu.h"
#include "runtime/virtual_memory.h"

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
    return Allocate(runtime, device, size, AlignUp(size, kSizeUnit) + padding, address);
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
  FOOTHILL_TRY(CheckEnum("kind", kind, ACL_MEMCPY_DEFAULT, "an aclrtMemcpyKind"));
  FOOTHILL_TRY(CheckRange("dst", copy.to, copy.count));
  FOOTHILL_TRY(CheckRange("src", copy.from, copy.count));
  return CheckRoom(copy.count, "destMax", room);
}

Status CheckFill(const FillBytes& fill, size_t room) {
  FOOTHILL_TRY(CheckRange("devPtr", fill.to, fill.count));
  return CheckRoom(fill.count, "maxCount", room);
}

Status CheckPitch(const char* name, size_t pitch, size_t width, size_t height) {
  if (pitch < width) {
    return Error(ACL_ERROR_INVALID_PARAM, "width is ", width, "; expected at most ", name,
                 ", which is ", pitch);
  }
  if (height <= PTRDIFF_MAX / pitch) return {};
  return Error(ACL_ERROR_INVALID_PARAM, "height is ", height, " and ", name, " is ", pitch,
               "; expected less than 2^63 bytes in all");
}

// Rows with no gaps between them become one, and an empty copy has a count of 0.
Status ResolveRows(CopyBytes& copy, aclrtMemcpyKind kind) {
  if (copy.count > 0 && copy.rows > 0) {
    FOOTHILL_TRY(CheckPitch("dpitch", copy.to_pitch, copy.count, copy.rows));
    FOOTHILL_TRY(CheckPitch("spitch", copy.from_pitch, copy.count, copy.rows));
  }
  if (copy.rows == 0 || (copy.to_pitch == copy.count && copy.from_pitch == copy.count)) {
    copy = {copy.to, copy.from, copy.Bytes(), nullptr};
  }
  return CheckCopy(copy, copy.count, kind);
}

// A checked copy, which blocks if `stream` is null.
Status StartCopy(Runtime& runtime, const CopyBytes& copy, aclrtMemcpyKind kind, Stream* stream,
                 OrdinarySource source = OrdinarySource::kSnapshot) {
  if (copy.count == 0) return {};
  if (Observed()) FOOTHILL_TRY(CheckSubmission({copy, {stream}}, kind));
  return stream != nullptr ? CopyInOrder(runtime, *stream, copy, source) : CopyNow(runtime, copy);
}

Status StartFill(Runtime& runtime, const FillBytes& fill, size_t room, Stream* stream) {
  FOOTHILL_TRY(CheckFill(fill, room));
  if (fill.count == 0) return {};
  if (Observed()) FOOTHILL_TRY(CheckSubmission({fill, {stream}}));
  return stream != nullptr ? FillInOrder(runtime, *stream, fill) : FillNow(runtime, fill);
}

aclError CopyAsync(Call call, const CopyBytes& copy, size_t room, aclrtMemcpyKind kind,
                   aclrtStream handle, OrdinarySource source) {
  return EnterStream(call, handle, [&](Runtime& runtime, Stream& stream) {
    FOOTHILL_TRY(CheckCopy(copy, room, kind));
    return StartCopy(runtime, copy, kind, &stream, source);
  });
}

Status CheckProperties(const aclrtPhysicalMemProp* prop) {
  FOOTHILL_TRY(CheckNotNull("prop", prop));
  FOOTHILL_TRY(CheckFlags("prop->handleType", prop->handleType, 0, "ACL_MEM_HANDLE_TYPE_NONE (0)"));
  FOOTHILL_TRY(CheckFlags("prop->allocationType", prop->allocationType, 0,
                          "ACL_MEM_ALLOCATION_TYPE_PINNED (0)"));
  FOOTHILL_TRY(
      CheckEnum("prop->memAttr", prop->memAttr, ACL_HBM_MEM_P2P_HUGE1G, "an aclrtMemAttr"));
  if (prop->location.type == ACL_MEM_LOCATION_TYPE_DEVICE) return {};
  return Error(ACL_ERROR_INVALID_PARAM, "prop->location.type is ", prop->location.type,
               "; expected ACL_MEM_LOCATION_TYPE_DEVICE (1)");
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
  const aclError code = Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckRequest("hostPtr", hostPtr, size));
    return Allocate(runtime, nullptr, size, size, hostPtr);
  });
  // torch-npu ignores this code, and would hand out a tensor at null. An exception reaches Python.
  if (code == ACL_ERROR_RT_MEMORY_ALLOCATION && observe::IsInTorchNpu(__builtin_return_address(0)))
    throw std::runtime_error(aclGetRecentErrMsg());
  return code;
}

aclError aclrtFree(void* devPtr) { return FreeUnlessNull(__func__, devPtr, false); }

aclError aclrtFreeHost(void* hostPtr) { return FreeUnlessNull(__func__, hostPtr, true); }

aclError aclrtHostRegister(void* ptr, uint64_t size, aclrtHostRegisterType type, void** devPtr) {
  if (devPtr != nullptr) *devPtr = nullptr;
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("ptr", ptr));
    FOOTHILL_TRY(CheckRequest("devPtr", devPtr, size));
    FOOTHILL_TRY(CheckFlags("type", type, 0, "ACL_HOST_REGISTER_MAPPED (0)"));
    Status refusal;
    Observe(&Observer::CheckRegistration, ptr, &refusal);
    FOOTHILL_TRY(refusal);
    FOOTHILL_TRY(Register(runtime, ptr, size));
    *devPtr = ptr;
    return Status();
  });
}

aclError aclrtHostUnregister(void* ptr) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("ptr", ptr));
    return Unregister(runtime, ptr);
  });
}

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckEnum("attr", attr, ACL_HBM_MEM_P2P_HUGE1G, "an aclrtMemAttr"));
    FOOTHILL_TRY(CheckNotNull("free", free));
    FOOTHILL_TRY(CheckNotNull("total", total));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    return device->GetMemoryInfo(free, total);
  });
}

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count,
                     aclrtMemcpyKind kind) {
  return Enter(__func__, [&](Runtime& runtime) {
    const CopyBytes copy{dst, src, count, nullptr};
    FOOTHILL_TRY(CheckCopy(copy, destMax, kind));
    return StartCopy(runtime, copy, kind, nullptr);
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

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                       size_t height, aclrtMemcpyKind kind) {
  return Enter(__func__, [&](Runtime& runtime) {
    CopyBytes copy{dst, src, width, nullptr, height, dpitch, spitch};
    FOOTHILL_TRY(ResolveRows(copy, kind));
    return StartCopy(runtime, copy, kind, nullptr);
  });
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width,
                            size_t height, aclrtMemcpyKind kind, aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    CopyBytes copy{dst, src, width, nullptr, height, dpitch, spitch};
    FOOTHILL_TRY(ResolveRows(copy, kind));
    return StartCopy(runtime, copy, kind, &found);
  });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count) {
  return Enter(__func__, [&](Runtime& runtime) {
    return StartFill(runtime, {devPtr, static_cast<uint8_t>(value), count}, maxCount, nullptr);
  });
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count,
                          aclrtStream stream) {
  return EnterStream(__func__, stream, [&](Runtime& runtime, Stream& found) {
    return StartFill(runtime, {devPtr, static_cast<uint8_t>(value), count}, maxCount, &found);
  });
}

aclError aclrtMemGetAllocationGranularity(aclrtPhysicalMemProp* prop,
                                          aclrtMemGranularityOptions /*option*/,
                                          size_t* granularity) {
  return Enter(__func__, [&](Runtime& /*runtime*/) {
    FOOTHILL_TRY(CheckNotNull("prop", prop));
    FOOTHILL_TRY(CheckNotNull("granularity", granularity));
    *granularity = kGranuleBytes;
    return Status();
  });
}

aclError aclrtReserveMemAddress(void** virPtr, size_t size, size_t alignment, void* /*expectPtr*/,
                                uint64_t flags) {
  if (virPtr != nullptr) *virPtr = nullptr;
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckRequest("virPtr", virPtr, size));
    FOOTHILL_TRY(CheckFlags("flags", flags, 1, "0 or 1"));
    if (alignment != 0 && kGranuleBytes % alignment != 0) {
      return Error(ACL_ERROR_INVALID_PARAM, "alignment is ", alignment,
                   "; expected 0, or a power of two up to ", kGranuleBytes);
    }
    return ReserveAddresses(runtime, size, virPtr);
  });
}

aclError aclrtReleaseMemAddress(void* virPtr) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("virPtr", virPtr));
    return ReleaseAddresses(runtime, virPtr);
  });
}

aclError aclrtMallocPhysical(aclrtDrvMemHandle* handle, size_t size,
                             const aclrtPhysicalMemProp* prop, uint64_t flags) {
  if (handle != nullptr) *handle = nullptr;
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckRequest("handle", handle, size));
    FOOTHILL_TRY(CheckProperties(prop));
    FOOTHILL_TRY(CheckFlags("flags", flags, 0, "0"));
    const auto id = static_cast<int32_t>(prop->location.id);
    int ordinal = 0;
    FOOTHILL_TRY(runtime.GetOrdinal("prop->location.id", id, &ordinal));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetDevice(id, &device));
    return AllocatePhysical(runtime, *device, size, handle);
  });
}

aclError aclrtFreePhysical(aclrtDrvMemHandle handle) {
  return Enter(__func__, [&] { return Handles<PhysicalMemory>::Remove("handle", handle); });
}

aclError aclrtMapMem(void* virPtr, size_t size, size_t offset, aclrtDrvMemHandle handle,
                     uint64_t flags) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("virPtr", virPtr));
    FOOTHILL_TRY(CheckFlags("flags", flags, 0, "0"));
    if (offset != 0) {
      return Error(ACL_ERROR_RT_PARAM_INVALID, "offset is ", offset,
                   "; expected 0, since a handle is mapped whole");
    }
    return MapMemory(runtime, virPtr, size, handle);
  });
}

aclError aclrtUnmapMem(void* virPtr) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("virPtr", virPtr));
    return UnmapMemory(runtime, virPtr);
  });
}
