#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "base/status.h"

// What the collectives need of Gloo. It lives in libfoothill_gloo.so, which is opened on request,
// because PyTorch exports the same symbols from another revision of Gloo.
namespace foothill::hccl {

// A connection from one rank to each other, for bytes in host memory. A failure has the code
// kTimedOut or kPeerLost, and is final. Several threads may send and receive, with different peers.
class Transport {
 public:
  // Messages with different tags do not meet.
  enum Tag : uint64_t { kSecret = 1, kFingerprint, kData };

  // A send or a receive. Once it is destroyed, its memory is no longer used.
  class Request {
   public:
    virtual ~Request() = default;
    virtual Status Wait() = 0;
    // For a receive. The wait may also end at a Nudge, and can then be repeated.
    virtual Status WaitUnlessNudged(bool* finished) = 0;
  };

  struct Reduction {
    size_t element_bytes;
    // out = a op b, for a number of elements. `out` may be `a` or `b`.
    std::function<void(void* out, const void* a, const void* b, size_t count)> combine;
  };

  virtual ~Transport() = default;

  // Opens a port for the peer, and gives the address by which that connects.
  virtual Status Listen(int peer, std::string* address) = 0;
  // Takes the peer's address for this rank. The port is closed afterwards.
  virtual Status Connect(int peer, const std::string& address) = 0;

  // For all later waits.
  virtual void SetDeadline(std::chrono::steady_clock::time_point deadline) = 0;
  // Any thread may call these two. The first fails every wait, now and later.
  virtual void Abort() = 0;
  virtual void Nudge() = 0;
  // The rank whose connection failed first.
  virtual int FailedPeer() const = 0;

  // Neither waits. Data moves once both sides have made their calls, which must agree on the size.
  virtual Status Send(int peer, Tag tag, const void* data, size_t bytes,
                      std::unique_ptr<Request>* request) = 0;
  virtual Status Receive(int peer, Tag tag, void* data, size_t bytes,
                         std::unique_ptr<Request>* request) = 0;

  // No size below is 0. An input may be the output of a reduction.
  virtual Status AllReduce(std::byte* in, std::byte* out, size_t bytes, const Reduction& how) = 0;
  // The other ranks' `out` is overwritten too.
  virtual Status Reduce(std::byte* in, std::byte* out, size_t bytes, const Reduction& how,
                        int root) = 0;
  virtual Status Broadcast(std::byte* data, size_t bytes, int root) = 0;
  // `parts` has `bytes` for each rank. This rank's are already there.
  virtual Status AllGather(std::byte* parts, size_t bytes) = 0;
  virtual Status Scatter(std::byte* parts, std::byte* out, size_t bytes, int root) = 0;
  virtual Status AllToAll(std::byte* in_parts, std::byte* out_parts, size_t bytes) = 0;
};

struct TransportOptions {
  std::string address;  // numeric; the only one on which it listens
  int rank;
  int size;
  std::chrono::milliseconds connect_timeout;  // for each peer
};

}  // namespace foothill::hccl

// All that libfoothill_gloo.so exports. The number rises with every change to this file. The
// transport's own thread inherits the caller's signal mask and scheduling policy.
extern "C" [[gnu::visibility("default")]] void FoothillOpenGloo1(
    const foothill::hccl::TransportOptions* options,
    std::unique_ptr<foothill::hccl::Transport>* transport, foothill::Status* status);

namespace foothill::hccl {

using TransportEntry = decltype(&FoothillOpenGloo1);
inline constexpr char kTransportEntryName[] = "FoothillOpenGloo1";

}  // namespace foothill::hccl
