#pragma once

#include <memory>

#include "base/status.h"
#include "hccl/control.h"
#include "hccl/transport.h"

namespace foothill::hccl {

// Opens libfoothill_gloo.so, for good.
Status LoadTransport(TransportEntry* entry);

// Connects each pair of the ranks, which have all joined. Gloo takes the first connection to a port
// for its peer's, so each pair then proves itself with one-time secrets. If any fails, all ranks
// start again on new ports.
Status ConnectRanks(TransportEntry entry, Control& control, Clock::time_point deadline,
                    std::unique_ptr<Transport>* transport);

}  // namespace foothill::hccl
