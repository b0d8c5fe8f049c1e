#pragma once

#include <poll.h>

#include <list>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "hccl/protocol.h"
#include "hccl/socket.h"

namespace foothill::hccl {

// A listener that lets in only connections which start with the token. It reads nothing else from a
// stranger, waits for none, and keeps only a few for a short time.
class Doorway {
 public:
  Doorway(Socket listener, const Secret& token) : listener_(std::move(listener)), token_(token) {}

  void AddInterests(std::vector<pollfd>& interests) const;
  // Appends the connections that have now shown the token. It fails if no descriptor is left.
  Status Admit(std::vector<Socket>& admitted);

 private:
  struct Visitor {
    Socket socket;
    Clock::time_point deadline;
    std::string shown = {};
  };

  // Whether the visitor has been admitted or turned away.
  bool Decide(Visitor& visitor, std::vector<Socket>& admitted) const;

  const Socket listener_;
  const Secret token_;
  std::list<Visitor> visitors_;  // oldest first
};

}  // namespace foothill::hccl
