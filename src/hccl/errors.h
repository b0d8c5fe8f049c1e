#pragma once

#include "acl/acl_base.h"

// The codes that a Status has for the failures of collectives. The C functions turn them into an
// HcclResult.
namespace foothill::hccl {

inline constexpr aclError kMismatch = ACL_ERROR_INVALID_PARAM;
inline constexpr aclError kTimedOut = ACL_ERROR_RT_REPORT_TIMEOUT;
inline constexpr aclError kPeerLost = ACL_ERROR_RT_SOCKET_CLOSE;

}  // namespace foothill::hccl
