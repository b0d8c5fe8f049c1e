#pragma once

#include "acl/acl_base.h"

// What libascendcl exports for the libraries of src/torch_npu alone.
extern "C" {

// Fails as `call` would, with ACL_ERROR_API_NOT_SUPPORT and this message.
ACL_FUNC_VISIBILITY aclError FoothillRefuse(const char* call, const char* message);

// Says that torch-npu is being loaded into the process.
ACL_FUNC_VISIBILITY void FoothillNoteTorchNpu();
}
