#include "hccl/control.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/exceptions.h"
#include "cpu/threads.h"
#include "hccl/errors.h"
#include "hccl/farewell.h"

namespace foothill::hccl {
namespace {

// How long news from another rank may take to come.
constexpr std::chrono::seconds kMostTimeForNews{2};
constexpr int kMostKnocks = 8;
constexpr size_t kMostListedRanks = 8;

}  // namespace

std::string ListRanks(std::span<const std::string> names) {
  const size_t listed = std::min(names.size(), kMostListedRanks);
  std::string text;
  for (size_t i = 0; i < listed; ++i) {
    if (i > 0) text += i + 1 < names.size() ? ", " : " and ";
    text += names[i];
  }
  return listed < names.size() ? Concat(text, " and ", names.size() - listed, " more") : text;
}

Control::Control(int rank, int size, const Timeouts& timeouts, Hooks hooks)
    : rank_(rank), timeouts_(timeouts), hooks_(std::move(hooks)), peers_(size) {}

Status Control::Join(const RootInfo& root, const Member& self, Clock::time_point deadline) {
  if (const Status status = Knock(root, self, deadline); !status.ok()) {
    const bool is_astray = root.host != self.host && root.endpoint().address.starts_with("127.");
    return Error(status.code(), "cannot join the root at ", root.address.data(), " port ",
                 root.port, " of ", root.host.data(), " (", status.message(), "); expected ",
                 is_astray
                     ? "FOOTHILL_HCCL_ADDRESS to give it an address that other machines reach"
                     : "a new result of HcclGetRootInfo for each communicator, used within "
                       "HCCL_CONNECT_TIMEOUT, from a process that is running and can be reached");
  }
  cpu::StartThread("foothill-rank", [control = shared_from_this(),
                                     farewell = std::make_shared<Farewell>(Farewell::kRanks)] {
    control->Serve(*farewell);
  });

  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, deadline, [this] { return joined_ == size() || !failure_.ok(); });
  if (joined_ == size() || !failure_.ok()) return failure_;
  Status absent = NameAbsent();
  lock.unlock();
  return Fail(std::move(absent));
}

// The root answers at once. It may turn a rank away unheard if strangers crowd it.
Status Control::Knock(const RootInfo& root, const Member& self, Clock::time_point deadline) {
  for (int knocks = 0; knocks < kMostKnocks; ++knocks) {
    Socket socket;
    FOOTHILL_TRY(Socket::Connect(root.endpoint(), deadline, &socket));
    Connection connection(std::move(socket), BytesOf(root.token));
    connection.Send({Message::Kind::kJoin, rank_, size(), BytesOf(self)});
    while (!connection.ended() && !connection.HasMessage()) {
      if (Clock::now() > deadline) {
        return Error(kTimedOut, "no answer within ", timeouts_.connect.Describe());
      }
      pollfd interest = connection.Interest();
      poll(&interest, 1, kTick.count());
      connection.Service();
    }
    if (!connection.HasMessage()) continue;
    address_ = connection.socket().LocalEndpoint().address;
    const std::lock_guard lock(mutex_);
    root_name_ = Concat("the process on ", root.host.data(), " that called HcclGetRootInfo");
    connection_ = std::move(connection);
    return {};
  }
  return {kPeerLost, "it does not accept the token"};
}

Status Control::Exchange(std::vector<std::string>& texts, Clock::time_point deadline) {
  std::unique_lock lock(mutex_);
  for (int peer = 0; peer < size() && connection_; ++peer) {
    if (peer != rank_) connection_->Send({Message::Kind::kPost, peer, 0, std::move(texts[peer])});
  }
  for (int peer = 0; peer < size(); ++peer) {
    if (peer == rank_) continue;
    std::deque<std::string>& posts = peers_[peer].posts;
    changed_.wait_until(lock, deadline,
                        [&] { return !posts.empty() || !failure_.ok() || !connection_; });
    FOOTHILL_TRY(failure_);
    if (posts.empty()) {
      const Status failure =
          connection_
              ? Error(kTimedOut, NameOf(peer), " has not connected within ",
                      timeouts_.connect.Describe(), "; expected it to keep running")
              : Error(kPeerLost, root_name_, " has exited; expected it to wait for the set-up");
      lock.unlock();
      return Fail(failure);
    }
    texts[peer] = std::move(posts.front());
    posts.pop_front();
  }
  return {};
}

Status Control::failure() const {
  const std::lock_guard lock(mutex_);
  return failure_;
}

Status Control::Fail(Status failure) {
  {
    const std::lock_guard lock(mutex_);
    if (!failure_.ok()) return failure_;
    failure_ = failure;
    changed_.notify_all();
    try {
      if (connection_) {
        connection_->Send({Message::Kind::kFailure, kNoRank, failure.code(), failure.message()});
      }
    } catch (const std::bad_alloc&) {
      // The others still find their connections closed.
    }
  }
  hooks_.on_failure();
  return failure;
}

void Control::Leave(const char* how) {
  if (busy_) {
    static_cast<void>(Fail(Error(kPeerLost, NameOf(rank_), " has ", how,
                                 " before its collectives had finished; expected it to synchronise "
                                 "their streams first")));
  }
  const std::lock_guard lock(mutex_);
  if (!std::exchange(leaving_, true) && connection_) {
    connection_->Send({Message::Kind::kGoodbye, rank_});
  }
}

void Control::AwaitRelay() {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kMostTimeForNews, [this] { return !AwaitsRelay(); });
}

// What a rank has sent before its goodbye may still be on its way.
Status Control::CheckPresent(int peer) const {
  const std::lock_guard lock(mutex_);
  const std::optional<Clock::time_point>& left = peers_[peer].left;
  return left && Clock::now() - *left > kMostTimeForNews ? HasLeft(peer) : Status();
}

Status Control::FailForConnection(int peer, const char* reason) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, kMostTimeForNews,
                    [&] { return !failure_.ok() || peers_[peer].left || !connection_; });
  Status failure = peers_[peer].left ? HasLeft(peer)
                                     : Error(kPeerLost, "the connection from ", NameOf(rank_),
                                             " to ", MemberOf(peer).FullName(peer), " has broken (",
                                             reason, "); expected that rank to keep running");
  lock.unlock();
  return Fail(std::move(failure));
}

void Control::Serve(const Farewell& farewell) {
  while (true) {
    Status status;
    pollfd interest = {-1, 0, 0};
    try {
      if (farewell.IsDue()) Leave("exited");
      const std::lock_guard lock(mutex_);
      status = Service();
      if (leaving_ && !AwaitsRelay()) return connection_.reset();
      if (connection_) interest = connection_->Interest();
    } catch (...) {
      status = {kPeerLost, DescribeCurrentException().message};
    }
    if (!status.ok()) static_cast<void>(Fail(std::move(status)));
    poll(&interest, 1, kTick.count());
    hooks_.on_tick();
  }
}

Status Control::Service() {
  if (!connection_) return {};
  connection_->Service();
  Status first;
  while (connection_ && connection_->HasMessage()) {
    Status status = Handle(connection_->Receive());
    if (first.ok()) first = std::move(status);
  }
  Status alive = connection_ ? CheckAlive(*connection_, timeouts_.silence, root_name_) : Status();
  if (alive.ok()) return first;
  connection_.reset();
  changed_.notify_all();
  return first.ok() && !IsRootExcused() ? alive : first;
}

Status Control::Handle(Message message) {
  using Kind = Message::Kind;
  if (message.kind == Kind::kFailure) return {message.number, std::move(message.text)};
  if (message.kind == Kind::kHeartbeat) return {};
  changed_.notify_all();
  if (message.kind == Kind::kGoodbye && message.rank == kNoRank) {
    connection_.reset();
    if (joined_ == size()) return {};
    return Error(kPeerLost, root_name_,
                 " has exited; expected it to wait until all ranks had joined");
  }
  if (message.rank < 0 || message.rank >= size()) return {};
  Peer& peer = peers_[message.rank];
  if (message.kind == Kind::kJoined && !peer.member) {
    peer.member = FromBytes<Member>(message.text);
    ++joined_;
    peer.holds_root = message.number != 0;
    if (peer.holds_root) root_name_ = peer.member->FullName(message.rank);
  } else if (message.kind == Kind::kPost) {
    peer.posts.push_back(std::move(message.text));
  } else if (message.kind == Kind::kGoodbye) {
    peer.left = Clock::now();
  }
  return {};
}

// The root answers a goodbye last, when it has told all others.
bool Control::AwaitsRelay() const {
  return connection_ && peers_[rank_].holds_root && !peers_[rank_].left;
}

// A process whose ranks have all said goodbye may end as it likes, even by _exit.
bool Control::IsRootExcused() const {
  return joined_ == size() && std::ranges::any_of(peers_, &Peer::holds_root) &&
         std::ranges::none_of(peers_, [](const Peer& its) { return its.holds_root && !its.left; });
}

Status Control::HasLeft(int peer) const {
  return Error(kPeerLost, MemberOf(peer).FullName(peer),
               " has exited or destroyed the communicator, while ", NameOf(rank_),
               " waits for it; expected every rank to make the same calls");
}

Status Control::NameAbsent() const {
  std::vector<std::string> absent;
  std::vector<std::string> present;
  for (int rank = 0; rank < size(); ++rank) {
    if (peers_[rank].member) {
      present.push_back(NameOf(rank));
    } else {
      absent.push_back(Concat("rank ", rank));
    }
  }
  return Error(kTimedOut, ListRanks(absent), " did not join within ", timeouts_.connect.Describe(),
               ", while ", ListRanks(present), " did; expected all ", size(),
               " ranks of the communicator");
}

}  // namespace foothill::hccl
