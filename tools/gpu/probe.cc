// Starts the back end, and prints its number of devices and then the operators that it runs.
// It launches none of Foothill's kernels, so a tool that fails on it cannot work on this machine.

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "foothill/catalog.h"
#include "foothill/foothill.h"

namespace {

constexpr int kNoDevice = 77;

void Check(aclError status) {
  if (status == ACL_SUCCESS) return;
  std::puts(aclGetRecentErrMsg());
  std::exit(status == ACL_ERROR_RT_NO_DEVICE ? kNoDevice : EXIT_FAILURE);
}

}  // namespace

int main() {
  uint32_t devices = 0;
  void* memory = nullptr;
  Check(aclrtGetDeviceCount(&devices));
  Check(aclrtSetDevice(0));
  Check(aclrtMalloc(&memory, 64, ACL_MEM_MALLOC_HUGE_FIRST));
  Check(aclrtMemset(memory, 64, 0, 64));
  Check(aclrtFree(memory));
  std::printf("devices %u\n", devices);

  for (size_t index = 0; index < foothillGetOperatorCount(); ++index) {
    const char* name = nullptr;
    const char* dtypes = nullptr;
    const char* back_ends = nullptr;
    Check(foothillGetOperator(index, &name, &dtypes, &back_ends));
    if (std::strstr(back_ends, foothillGetBackendName())) std::printf("operator %s\n", name);
  }
}
