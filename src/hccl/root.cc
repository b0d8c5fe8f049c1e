#include "hccl/root.h"

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "cpu/threads.h"
#include "hccl/doorway.h"
#include "hccl/errors.h"
#include "hccl/farewell.h"

namespace foothill::hccl {
namespace {

class Root {
 public:
  Root(Socket listener, const Secret& token, const Timeouts& timeouts)
      : timeouts_(timeouts), doorway_(std::in_place, std::move(listener), token) {}

  void Serve();

 private:
  struct Link {
    Connection connection;
    int rank = kNoRank;
    std::string name = {};
    bool said_goodbye = false;
  };
  struct Joined {
    Member member;
    Link* link;  // null once it has gone
  };

  void Wait() const;
  void Admit();
  // False if the link has ended.
  bool Service(Link& link);
  void Handle(Link& link, Message message);
  Status CheckJoin(int rank, int size, const Member& member) const;
  void Join(Link& link, int rank, int size, const Member& member);
  Message Introduce(int rank) const;
  void TellAll(const Message& message, const Link* but = nullptr);
  void Fail(const Status& failure);

  const Farewell farewell_{Farewell::kRoots};
  const Member self_ = Member::OfThisProcess(0, false);
  const Timeouts timeouts_;
  std::optional<Doorway> doorway_;
  Clock::time_point last_in_use_ = Clock::now();
  std::list<Link> links_;
  int size_ = 0;  // as the first rank gave it
  std::map<int, Joined> ranks_;
  std::optional<Message> failure_;
};

void Root::Serve() {
  try {
    while (doorway_ || !links_.empty()) {
      Wait();
      const bool exits = farewell_.IsDue();
      Admit();
      for (auto link = links_.begin(); link != links_.end();) {
        link = Service(*link) ? std::next(link) : links_.erase(link);
      }
      if (exits) return TellAll({Message::Kind::kGoodbye});
    }
  } catch (...) {
    // The connections close, and the ranks report that.
  }
}

void Root::Wait() const {
  std::vector<pollfd> interests;
  if (doorway_) doorway_->AddInterests(interests);
  for (const Link& link : links_) interests.push_back(link.connection.Interest());
  poll(interests.data(), interests.size(), kTick.count());
}

void Root::Admit() {
  if (!doorway_) return;
  std::vector<Socket> admitted;
  const Status status = doorway_->Admit(admitted);
  for (Socket& socket : admitted) links_.push_back({{std::move(socket), ""}});
  if (!status.ok()) {
    Fail(Error(kPeerLost, "the root cannot accept another rank (", status.message(),
               "); expected a higher ulimit -n"));
  }
  if (!links_.empty()) last_in_use_ = Clock::now();
  if (!status.ok() || Clock::now() - last_in_use_ > timeouts_.connect.length()) doorway_.reset();
}

bool Root::Service(Link& link) {
  link.connection.Service();
  while (link.connection.HasMessage()) Handle(link, link.connection.Receive());
  const Status alive = CheckAlive(link.connection, timeouts_.silence, link.name);
  if (alive.ok()) return true;
  if (link.rank == kNoRank) return false;
  if (!link.said_goodbye) Fail(alive);
  ranks_.at(link.rank).link = nullptr;
  return false;
}

void Root::Handle(Link& link, Message message) {
  using Kind = Message::Kind;
  if (link.rank == kNoRank) {
    if (message.kind != Kind::kJoin) return;
    Join(link, message.rank, message.number, FromBytes<Member>(message.text));
  } else if (message.kind == Kind::kPost) {
    const auto target = ranks_.find(std::exchange(message.rank, link.rank));
    if (target != ranks_.end() && target->second.link != nullptr) {
      target->second.link->connection.Send(message);
    }
  } else if (message.kind == Kind::kGoodbye) {
    link.said_goodbye = true;
    TellAll({Kind::kGoodbye, link.rank}, &link);
    link.connection.Send({Kind::kGoodbye, link.rank});
  } else if (message.kind == Kind::kFailure) {
    Fail({message.number, message.text});
  }
}

Status Root::CheckJoin(int rank, int size, const Member& member) const {
  for (const auto& [its_rank, joined] : ranks_) {
    const Member& other = joined.member;
    if (size != size_) {
      return Error(kMismatch, other.Name(its_rank), " gives nRanks as ", size_, ", but ",
                   member.Name(rank), " gives it as ", size, "; expected the same on every rank");
    }
    if (its_rank == rank) {
      return Error(kMismatch, "process ", other.pid, " on ", other.host.data(), " and process ",
                   member.pid, " on ", member.host.data(), " have both joined as rank ", rank,
                   "; expected each rank once");
    }
    if (other.SharesProcessWith(member) && other.device == member.device) {
      return Error(kMismatch, "ranks ", std::min(rank, its_rank), " and ", std::max(rank, its_rank),
                   " are both on device ", member.device, " of process ", member.pid,
                   "; expected a device for each, of which FOOTHILL_DEVICES sets the number");
    }
  }
  return {};
}

void Root::Join(Link& link, int rank, int size, const Member& member) {
  if (ranks_.empty()) size_ = size;
  const Status status = CheckJoin(rank, size, member);
  if (!status.ok()) Fail(status);
  if (failure_) link.connection.Send(*failure_);
  if (!status.ok()) return;

  for (const auto& [earlier, joined] : ranks_) link.connection.Send(Introduce(earlier));
  link.rank = rank;
  link.name = member.FullName(rank);
  ranks_.emplace(rank, Joined{member, &link});
  if (std::ssize(ranks_) == size_) doorway_.reset();
  TellAll(Introduce(rank));
}

Message Root::Introduce(int rank) const {
  const Member& member = ranks_.at(rank).member;
  return {Message::Kind::kJoined, rank, member.SharesProcessWith(self_), BytesOf(member)};
}

void Root::TellAll(const Message& message, const Link* but) {
  for (Link& link : links_) {
    if (link.rank != kNoRank && &link != but) link.connection.Send(message);
  }
}

void Root::Fail(const Status& failure) {
  if (failure_) return;
  failure_ = {Message::Kind::kFailure, kNoRank, failure.code(), failure.message()};
  TellAll(*failure_);
}

}  // namespace

Status StartRoot(const std::string& address, const Timeouts& timeouts, RootInfo* info) {
  Socket listener;
  if (const Status status = Socket::Listen(address, &listener); !status.ok()) {
    return Error(status.code(), "cannot listen on ", address, " (", status.message(),
                 "); expected a working network interface and a free descriptor");
  }
  *info = {};
  RootInfo::kFormat.copy(info->format.data(), info->format.size() - 1);
  address.copy(info->address.data(), info->address.size() - 1);
  info->host = Member::OfThisProcess(0, false).host;
  info->port = listener.LocalEndpoint().port;
  info->token = NewSecret();
  info->id = FromBytes<uint32_t>(BytesOf(NewSecret()));
  const auto root = std::make_shared<Root>(std::move(listener), info->token, timeouts);
  cpu::StartThread("foothill-root", [root] { root->Serve(); });
  return {};
}

}  // namespace foothill::hccl
