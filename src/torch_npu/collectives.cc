// libhccl. torch-npu sets its options at start-up, and every collective begins with one of the
// calls that are refused here.

#include "api/private.h"

namespace {

constexpr int kHcclNotSupported = 5;  // HCCL_E_NOT_SUPPORT

int RefuseCollectives(const char* call) {
  FoothillRefuse(call, "Foothill does not provide HCCL's collectives");
  return kHcclNotSupported;
}

}  // namespace

// All of these ignore their arguments, and so need not declare them.
#pragma GCC visibility push(default)
extern "C" {
int HcclSetConfig() { return 0; }
int HcclGetRootInfo() { return RefuseCollectives(__func__); }
int HcclCommInitAll() { return RefuseCollectives(__func__); }
int HcclCommInitClusterInfoConfig() { return RefuseCollectives(__func__); }
int HcclCommInitRootInfo() { return RefuseCollectives(__func__); }
int HcclCommInitRootInfoConfig() { return RefuseCollectives(__func__); }
}
#pragma GCC visibility pop
