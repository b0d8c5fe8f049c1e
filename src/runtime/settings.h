#pragma once

#include <vector>

#include "acl/acl_base.h"
#include "base/status.h"

// The runtime's environment variables. An empty one counts as unset, unless it lists devices.
namespace foothill {

struct Settings {
  int cpu_devices = 1;
  bool blocking_launches = false;
  bool cuda = false;
};

// Checks every variable, also those that the functions below read.
Status ReadSettings(Settings* settings);

// The machine's devices that ASCEND_RT_VISIBLE_DEVICES leaves, in its order.
std::vector<int> VisibleDevices(int device_count);

// The path of the CUDA back end, or null for the toolkit's own.
const char* CudaLibrary() noexcept;

const char* SocName() noexcept;

bool IsLogged(aclLogLevel level) noexcept;

}  // namespace foothill
