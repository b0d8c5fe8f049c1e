#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "hccl/settings.h"

namespace foothill::hccl {

struct Endpoint {
  std::string address;  // numeric, of IPv4 or IPv6
  uint16_t port = 0;
};

// A TCP socket that never blocks and raises no SIGPIPE. A forked child closes it at once, so that
// the other end learns when this process dies.
class Socket {
 public:
  Socket() = default;
  Socket(Socket&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Socket& operator=(Socket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~Socket();

  // On a port that the system chooses.
  static Status Listen(const std::string& address, Socket* socket);
  static Status Connect(const Endpoint& endpoint, Clock::time_point deadline, Socket* socket);
  // `*socket` stays closed if no connection is waiting.
  Status Accept(Socket* socket) const;

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }
  Endpoint LocalEndpoint() const;

  // Appends what has come, up to `most` bytes. False once the connection has ended.
  bool Read(std::string& bytes, size_t most) const;
  // Removes from `bytes` what could be sent.
  void Write(std::string& bytes) const;

 private:
  // `open` returns a descriptor, or -1 and sets errno.
  template <class Open>
  static Socket Make(const Open& open);

  int descriptor_ = -1;
};

// The numeric form of a name or an address of this machine. One that stands for all is refused.
Status FindOwnAddress(const std::string& host, std::string* address);
// The address of this machine from which it reaches the host. Nothing is sent.
Status FindRouteTo(const std::string& host, std::string* address);

}  // namespace foothill::hccl
