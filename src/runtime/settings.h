#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "acl/acl_base.h"
#include "base/status.h"

// The runtime's environment variables. An empty one counts as unset, unless it lists devices.
namespace foothill {

struct Settings {
  int cpu_devices = 1;
  bool blocking_launches = false;
  bool cuda = false;
  std::optional<size_t> memory_cap;  // of each device
  const char* check = nullptr;       // FOOTHILL_CHECK and FOOTHILL_TRACE, which the observers read
  const char* trace = nullptr;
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
