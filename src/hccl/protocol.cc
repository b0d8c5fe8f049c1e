#include "hccl/protocol.h"

#include <sys/random.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "hccl/errors.h"
#include "runtime/settings.h"

namespace foothill::hccl {
namespace {

constexpr auto kHeartbeatInterval = 5 * kTick;
// A longer pause between two services means that this process did not run.
constexpr auto kLongestPause = 10 * kTick;

constexpr size_t kMostBytesPerService = size_t{1} << 20;

struct Header {
  Message::Kind kind;
  int32_t rank;
  int32_t number;
  uint32_t text_bytes;
};

}  // namespace

Secret NewSecret() {
  Secret secret;
  if (getentropy(secret.data(), secret.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "getentropy");
  }
  return secret;
}

Status RootInfo::Read(const HcclRootInfo& bytes, RootInfo* info) {
  *info = FromBytes<RootInfo>({bytes.internal, sizeof bytes.internal});
  info->format.back() = info->address.back() = info->host.back() = '\0';
  if (info->format.data() == kFormat) return {};
  return {ACL_ERROR_INVALID_PARAM,
          "rootInfo holds other bytes; expected a result of HcclGetRootInfo, from this release of "
          "Foothill"};
}

Member Member::OfThisProcess(int device, bool staged) {
  static const Secret nonce = NewSecret();
  Member member = {getpid(), JobRank().value_or(kNoRank), device, staged, nonce, {}};
  gethostname(member.host.data(), member.host.size() - 1);
  return member;
}

std::string Member::Name(int rank) const {
  if (job_rank == kNoRank || job_rank == rank) return Concat("rank ", rank);
  return Concat("rank ", rank, " (RANK=", job_rank, ')');
}

std::string Member::FullName(int rank) const {
  return Concat(Name(rank), ", which is process ", pid, " on ", host.data(), ',');
}

pollfd Connection::Interest() const {
  return {socket_.descriptor(), static_cast<short>(unsent_.empty() ? POLLIN : POLLIN | POLLOUT), 0};
}

void Connection::Send(const Message& message) {
  const std::string& text = message.text;
  unsent_ += BytesOf(
      Header{message.kind, message.rank, message.number, static_cast<uint32_t>(text.size())});
  unsent_ += text;
  socket_.Write(unsent_);
  last_sent_ = Clock::now();
}

void Connection::Service() {
  const Clock::time_point now = Clock::now();
  if (!unsent_.empty()) {
    socket_.Write(unsent_);
  } else if (now - last_sent_ >= kHeartbeatInterval) {
    Send({});
  }
  unread_.erase(0, std::exchange(read_, 0));
  const size_t before = unread_.size();
  ended_ |= !socket_.Read(unread_, kMostBytesPerService);
  silence_ += std::min<Clock::duration>(now - std::exchange(last_service_, now), kLongestPause);
  if (unread_.size() > before) silence_ = {};
}

bool Connection::HasMessage() const {
  const std::string_view rest = std::string_view(unread_).substr(read_);
  return rest.size() >= sizeof(Header) + FromBytes<Header>(rest).text_bytes;
}

Message Connection::Receive() {
  const std::string_view rest = std::string_view(unread_).substr(read_);
  const auto header = FromBytes<Header>(rest);
  read_ += sizeof header + header.text_bytes;
  return {header.kind, header.rank, header.number,
          std::string(rest.substr(sizeof header, header.text_bytes))};
}

Status CheckAlive(const Connection& connection, const Timeout& silence, const std::string& name) {
  if (connection.ended()) {
    return Error(kPeerLost, name,
                 " has died or lost its connection; expected HcclCommDestroy or an orderly exit");
  }
  if (connection.silence() <= silence.length()) return {};
  return Error(kPeerLost, name, " has been silent for ", silence.Describe(),
               "; expected its process to run, and the network between the ranks to work");
}

}  // namespace foothill::hccl
