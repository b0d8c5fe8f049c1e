#pragma once

#include <chrono>
#include <string>

#include "base/status.h"

// The environment variables of the collectives. Each communicator reads them anew.
namespace foothill::hccl {

using Clock = std::chrono::steady_clock;

class Timeout {
 public:
  // 0 seconds stand for never. `setting` is what a user changes to get another.
  Timeout(double seconds, const char* setting) : seconds_(seconds), setting_(setting) {}

  Clock::duration length() const;
  // Such as "30 s (FOOTHILL_HCCL_PEER_TIMEOUT)".
  std::string Describe() const { return Concat(seconds_, " s (", setting_, ')'); }

  Status Read();

 private:
  double seconds_;
  const char* setting_;
};

struct Timeouts {
  Timeout connect{120, "HCCL_CONNECT_TIMEOUT"};
  Timeout execution{1836, "HCCL_EXEC_TIMEOUT"};
  Timeout silence{30, "FOOTHILL_HCCL_PEER_TIMEOUT"};
};

Status ReadTimeouts(Timeouts* timeouts);

inline constexpr char kLoopback[] = "127.0.0.1";

// The numeric address on which a root listens.
Status ChooseRootAddress(std::string* address);

}  // namespace foothill::hccl
