#pragma once

#include <cstdint>
#include <memory>

#include "aclnn/acl_meta.h"
#include "api/entry.h"
#include "hccl/communicator.h"
#include "hccl/errors.h"
#include "hccl/hccl.h"

// What the C entry points of the collectives are made of.
namespace foothill {

inline HcclResult ToHcclResult(aclError code) {
  switch (code) {
    case ACL_SUCCESS:
      return HCCL_SUCCESS;
    case ACL_ERROR_INVALID_PARAM:
    case ACL_ERROR_RT_PARAM_INVALID:
    case ACL_ERROR_RT_INVALID_DEVICEID:
    case ACL_ERROR_RT_CONTEXT_NULL:
      return HCCL_E_PARA;
    case ACLNN_ERR_PARAM_NULLPTR:
      return HCCL_E_PTR;
    case ACL_ERROR_RT_MEMORY_ALLOCATION:
      return HCCL_E_MEMORY;
    case ACL_ERROR_API_NOT_SUPPORT:
      return HCCL_E_NOT_SUPPORT;
    case hccl::kTimedOut:
      return HCCL_E_TIMEOUT;
    case hccl::kPeerLost:
      return HCCL_E_REMOTE;
    default:
      return HCCL_E_INTERNAL;
  }
}

// Enter, with the result that HCCL has for the code.
template <class Body>
HcclResult EnterHccl(Call call, const Body& body) {
  return ToHcclResult(Enter(call, body));
}

inline Status CheckPointer(const char* name, const void* pointer) {
  return CheckNotNull(name, pointer, ACLNN_ERR_PARAM_NULLPTR);
}

inline Status FindCommunicator(HcclComm comm, std::shared_ptr<hccl::Communicator>* communicator) {
  FOOTHILL_TRY(CheckPointer("comm", comm));
  return Handles<hccl::Communicator>::Find("comm", comm, communicator);
}

inline Status CheckRank(const char* name, uint32_t rank, uint32_t size) {
  if (rank < size) return {};
  return Error(ACL_ERROR_INVALID_PARAM, name, " is ", rank, "; expected a rank from 0 to ",
               size - 1);
}

}  // namespace foothill
