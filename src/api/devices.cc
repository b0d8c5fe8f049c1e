// Devices and contexts.
#include <array>
#include <memory>

#include "acl/acl_rt.h"
#include "api/entry.h"
#include "runtime/device.h"

using namespace foothill;

namespace {

aclError SynchronizeDevice(Call call, int32_t timeout) {
  return Enter(call, [&](Runtime& runtime) {
    Deadline deadline;
    FOOTHILL_TRY(MakeDeadline(timeout, &deadline));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    return device->Synchronize(deadline);
  });
}

}  // namespace

aclError aclrtGetDeviceCount(uint32_t* count) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("count", count));
    *count = runtime.device_count();
    return Status();
  });
}

aclError aclGetDeviceCapability(uint32_t deviceId, aclDeviceInfo deviceInfo, int64_t* value) {
  constexpr std::array<int64_t, ACL_DEVICE_INFO_L2_SIZE + 1> kAscend910B3 = {20, 40, 192 << 20};
  return Enter(__func__, [&](Runtime& runtime) {
    int ordinal = 0;
    FOOTHILL_TRY(runtime.GetOrdinal("deviceId", static_cast<int32_t>(deviceId), &ordinal));
    FOOTHILL_TRY(CheckEnum("deviceInfo", deviceInfo, ACL_DEVICE_INFO_L2_SIZE, "an aclDeviceInfo"));
    FOOTHILL_TRY(CheckNotNull("value", value));
    *value = kAscend910B3[deviceInfo];
    return Status();
  });
}

aclError aclrtSetDevice(int32_t deviceId) {
  return Enter(__func__, [&](Runtime& runtime) {
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetDevice(deviceId, &device));
    Runtime::SetCurrentContext(device->default_context());
    device->AddUse();
    return Status();
  });
}

aclError aclrtGetDevice(int32_t* deviceId) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("deviceId", deviceId));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    *deviceId = device->id();
    return Status();
  });
}

aclError aclrtResetDevice(int32_t deviceId) {
  return Enter(__func__, [&](Runtime& runtime) {
    int ordinal = 0;
    FOOTHILL_TRY(runtime.GetOrdinal("deviceId", deviceId, &ordinal));
    Device* device = runtime.FindDevice(deviceId);
    return device != nullptr ? runtime.ResetDevice(*device) : Status();
  });
}

aclError aclrtGetPrimaryCtxState(int32_t deviceId, uint32_t* flags, int32_t* active) {
  return Enter(__func__, [&](Runtime& runtime) {
    int ordinal = 0;
    FOOTHILL_TRY(runtime.GetOrdinal("deviceId", deviceId, &ordinal));
    FOOTHILL_TRY(CheckNotNull("active", active));
    const Device* device = runtime.FindDevice(deviceId);
    *active = device != nullptr && device->InUse() ? 1 : 0;
    if (flags != nullptr) *flags = 0;
    return Status();
  });
}

aclError aclrtSynchronizeDevice() { return SynchronizeDevice(__func__, -1); }

aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout) {
  return SynchronizeDevice(__func__, timeout);
}

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("canAccessPeer", canAccessPeer));
    int device = 0;
    int peer = 0;
    FOOTHILL_TRY(runtime.GetOrdinal("deviceId", deviceId, &device));
    FOOTHILL_TRY(runtime.GetOrdinal("peerDeviceId", peerDeviceId, &peer));
    bool can = false;
    FOOTHILL_TRY(runtime.backend().CanAccessPeer(device, peer, &can));
    *canAccessPeer = can ? 1 : 0;
    return Status();
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckFlags("flags", flags, 0, "0"));
    int peer = 0;
    FOOTHILL_TRY(runtime.GetOrdinal("peerDeviceId", peerDeviceId, &peer));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetCurrentDevice(&device));
    FOOTHILL_TRY(runtime.backend().EnablePeerAccess(device->ordinal(), peer));
    Observe(&Observer::EnabledPeer, device->id(), peerDeviceId);
    return Status();
  });
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("context", context));
    Device* device = nullptr;
    FOOTHILL_TRY(runtime.GetDevice(deviceId, &device));
    *context = Handles<Context>::Add(std::make_shared<Context>(Context{device}));
    Runtime::SetCurrentContext(*context);
    device->AddUse();
    return Status();
  });
}

aclError aclrtDestroyContext(aclrtContext context) {
  return Enter(__func__, [&] { return Runtime::DestroyContext(context); });
}

aclError aclrtSetCurrentContext(aclrtContext context) {
  return Enter(__func__, [&] {
    std::shared_ptr<Context> found;
    FOOTHILL_TRY(Handles<Context>::Find("context", context, &found));
    Runtime::SetCurrentContext(context);
    return Status();
  });
}

aclError aclrtGetCurrentContext(aclrtContext* context) {
  return Enter(__func__, [&](Runtime& runtime) {
    FOOTHILL_TRY(CheckNotNull("context", context));
    Device* device = nullptr;
    return runtime.GetCurrentContext(context, &device);
  });
}
