#pragma once

#include <cstdint>
#include <span>

#include "base/status.h"
#include "hccl/control.h"
#include "hccl/fingerprint.h"
#include "hccl/transport.h"

namespace foothill::hccl {

// The fingerprints of this rank and of one other.
struct Handshake {
  int peer;
  Fingerprint own;
  Fingerprint theirs = {};
};

// Sends each peer its fingerprint, and waits for theirs. A failure names both sides of a mismatch,
// or the ranks that are late. Those are also named on stderr after a long wait. `finished` counts
// the communicator's collectives so far.
Status ShakeHands(Control& control, Transport& transport, uint64_t finished,
                  std::span<Handshake> handshakes);

}  // namespace foothill::hccl
