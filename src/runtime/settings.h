#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "base/status.h"
#include "runtime/mistakes.h"

// The runtime's environment variables. An empty one counts as unset, unless it lists devices.
namespace foothill {

struct Settings {
  int cpu_devices = 1;
  bool blocking_launches = false;
  bool cuda = false;
  bool forces_lowering = false;      // so that tests reach the lowerings on any back end
  std::optional<size_t> memory_cap;  // of each device
  Mistakes check;                    // what the checker looks for; none if it is off
  bool asks_for_leaks = false;       // by name, so that they are reported under torch-npu too
  std::string trace;                 // the trace's path; empty if the tracer is off

  // `foothill run` sets these for all the processes of one run.
  std::string run_id;
  std::string report_folder;
};

// Checks every variable, also those that the functions below read.
Status ReadSettings(Settings* settings);

// The machine's devices that ASCEND_RT_VISIBLE_DEVICES leaves, in its order.
std::vector<int> VisibleDevices(int device_count);

// The process's RANK in a distributed job.
std::optional<int> JobRank();

// The path of the CUDA back end, or nothing for the toolkit's own.
std::string CudaLibrary();

// The version that the toolkit claims to be.
Status ReadCannVersion(aclCANNPackageVersion* version);

// Null if there is no memory for it.
const char* SocName() noexcept;

bool IsLogged(aclLogLevel level) noexcept;

}  // namespace foothill
