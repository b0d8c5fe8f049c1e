#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "hccl/protocol.h"
#include "hccl/settings.h"

namespace foothill::hccl {

class Farewell;

// A rank's connection to the root, with a thread of its own. It knows who the other ranks are,
// which of them have left, and the communicator's first failure. Any thread may use it.
class Control : public std::enable_shared_from_this<Control> {
 public:
  // Both are called with no lock held.
  struct Hooks {
    std::function<void()> on_failure;  // once, on any thread
    std::function<void()> on_tick;     // at least every kTick
  };

  Control(int rank, int size, const Timeouts& timeouts, Hooks hooks);

  int rank() const { return rank_; }
  int size() const { return static_cast<int>(peers_.size()); }
  const Timeouts& timeouts() const { return timeouts_; }

  // Waits until all ranks have joined. The next four may be called once it has succeeded.
  Status Join(const RootInfo& root, const Member& self, Clock::time_point deadline);
  // The address by which this rank reached the root.
  const std::string& address() const { return address_; }
  const Member& MemberOf(int rank) const { return *peers_[rank].member; }
  std::string NameOf(int rank) const { return MemberOf(rank).Name(rank); }
  // Sends each other rank its text, and replaces that with the one which the rank has sent.
  Status Exchange(std::vector<std::string>& texts, Clock::time_point deadline);

  Status failure() const;
  // Tells all ranks, unless the communicator has already failed. Returns the first failure.
  Status Fail(Status failure);

  // Whether the rank has collectives that have not finished.
  void set_busy(bool busy) { busy_ = busy; }
  // Says goodbye, or fails the communicator if the rank is busy. `how` completes "rank 1 has".
  void Leave(const char* how);
  // After Leave. If the root is in this process, which may end at once, it waits until the root has
  // passed this rank's last words on.
  void AwaitRelay();

  // For a rank that waits for the peer's next call. It fails if the peer has left, which Gloo does
  // not notice while a forked child holds the peer's sockets.
  Status CheckPresent(int peer) const;
  // Fails the communicator for a broken connection. That may be an effect of another failure, so it
  // first gives the root a moment to tell of the cause.
  Status FailForConnection(int peer, const char* reason);

 private:
  struct Peer {
    std::optional<Member> member;
    std::deque<std::string> posts;
    bool holds_root = false;                // its process does
    std::optional<Clock::time_point> left;  // when its goodbye came
  };

  Status Knock(const RootInfo& root, const Member& self, Clock::time_point deadline);
  void Serve(const Farewell& farewell);

  // These need the lock.
  Status Service();
  Status Handle(Message message);
  bool AwaitsRelay() const;
  bool IsRootExcused() const;
  Status HasLeft(int peer) const;
  Status NameAbsent() const;

  const int rank_;
  const Timeouts timeouts_;
  const Hooks hooks_;
  std::string address_;
  std::atomic<bool> busy_{false};

  mutable std::mutex mutex_;  // guards the members below
  std::condition_variable changed_;
  std::optional<Connection> connection_;  // empty once the root has gone
  std::string root_name_;
  std::vector<Peer> peers_;
  int joined_ = 0;
  bool leaving_ = false;
  Status failure_;
};

// Such as "rank 1, rank 2 and rank 5". A long list is cut short.
std::string ListRanks(std::span<const std::string> names);

}  // namespace foothill::hccl
