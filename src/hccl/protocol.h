#pragma once

#include <poll.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "hccl/hccl_types.h"
#include "hccl/settings.h"
#include "hccl/socket.h"

// What ranks and their root say to each other. No collective's data goes this way. A connection
// starts with the root's token, and then carries messages. Every supported machine is
// little-endian, so structs travel as their bytes.
namespace foothill::hccl {

inline constexpr int kMostRanks = 1024;
inline constexpr int kNoRank = -1;

// How often the threads of the root and the ranks look at their clocks.
inline constexpr std::chrono::milliseconds kTick{50};

using Secret = std::array<char, 16>;
Secret NewSecret();

template <class T>
std::string BytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// What `bytes` lacks stays zero.
template <class T>
T FromBytes(std::string_view bytes) {
  T value{};
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

// The contents of an HcclRootInfo.
struct RootInfo {
  // The number rises with every change to this file, to the set-up or to a fingerprint.
  static constexpr std::string_view kFormat = "Foothill's root info 1";

  static Status Read(const HcclRootInfo& bytes, RootInfo* info);
  Endpoint endpoint() const { return {address.data(), port}; }

  std::array<char, 32> format;
  Secret token;
  std::array<char, 64> address;
  std::array<char, 64> host;  // its name
  uint16_t port;
  uint32_t id;  // for the communicator's name
};

// What a rank says of itself.
struct Member {
  static Member OfThisProcess(int device, bool staged);

  bool SharesProcessWith(const Member& other) const {
    return pid == other.pid && nonce == other.nonce;
  }
  // Such as "rank 1 (RANK=3)". The part in brackets is there if the numbers differ.
  std::string Name(int rank) const;
  // The same, with the process and its machine.
  std::string FullName(int rank) const;

  int32_t pid;
  int32_t job_rank;  // or kNoRank
  int32_t device;
  int32_t staged;  // whether its buffers pass through host memory
  Secret nonce;    // tells apart processes of different machines and containers
  std::array<char, 64> host;
};

struct Message {
  enum class Kind : int32_t {
    kHeartbeat,
    kJoin,     // to the root: `rank` of `number` ranks, and a Member
    kJoined,   // from the root: the same, and `number` is 1 if its process holds the root
    kPost,     // for `rank`; the root passes it on with the sender as `rank`
    kGoodbye,  // `rank` has no more work. With kNoRank, the root's process is exiting.
    kFailure,  // `number` is the code; the root passes the first on to all
  };

  Kind kind = Kind::kHeartbeat;
  int32_t rank = kNoRank;
  int32_t number = 0;
  std::string text = {};
};

// Messages over a socket. One thread at a time may use it.
class Connection {
 public:
  Connection(Socket socket, std::string first_bytes)
      : socket_(std::move(socket)), unsent_(std::move(first_bytes)) {}

  const Socket& socket() const { return socket_; }
  pollfd Interest() const;

  void Send(const Message& message);
  // Writes and reads what it can, and sends a heartbeat if one is due.
  void Service();
  bool HasMessage() const;
  Message Receive();

  // Messages that came before the end can still be received.
  bool ended() const { return ended_; }
  // Time for which this process was itself suspended does not count.
  Clock::duration silence() const { return silence_; }

 private:
  Socket socket_;
  std::string unsent_;
  std::string unread_;
  size_t read_ = 0;  // bytes of `unread_` that have been received
  bool ended_ = false;
  Clock::time_point last_sent_ = Clock::now();
  Clock::time_point last_service_ = Clock::now();
  Clock::duration silence_{};
};

// The failure for a connection that has ended without a goodbye, or has been silent too long.
Status CheckAlive(const Connection& connection, const Timeout& silence, const std::string& name);

}  // namespace foothill::hccl
