#include "api/private.h"

#include "api/entry.h"
#include "observe/torch_npu.h"

aclError FoothillRefuse(const char* call, const char* message) {
  return foothill::Fail(call, ACL_ERROR_API_NOT_SUPPORT, message);
}

void FoothillNoteTorchNpu() { foothill::observe::torch_npu_is_loaded = true; }
