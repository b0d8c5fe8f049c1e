#pragma once

#include <sys/resource.h>

#include <cstddef>
#include <cstdint>

// The process's limits, as `ulimit` sets them. Each is SIZE_MAX if there is none.
namespace foothill {

inline size_t ResourceLimit(decltype(RLIMIT_AS) resource) {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(resource, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? SIZE_MAX : limit.rlim_cur;
}

inline size_t AddressSpaceLimit() { return ResourceLimit(RLIMIT_AS); }

// To make a file longer, even one in memory, raises SIGXFSZ, which ends the process.
inline size_t FileSizeLimit() { return ResourceLimit(RLIMIT_FSIZE); }

}  // namespace foothill
