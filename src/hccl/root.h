#pragma once

#include <string>

#include "base/status.h"
#include "hccl/protocol.h"
#include "hccl/settings.h"

namespace foothill::hccl {

// Starts the thread at which the ranks of one communicator meet. It listens until all have joined,
// or until none has been connected for the connect timeout. It passes on their posts, goodbyes and
// first failure, and fails the communicator if one dies. It ends when the last has gone.
Status StartRoot(const std::string& address, const Timeouts& timeouts, RootInfo* info);

}  // namespace foothill::hccl
