#include "hccl/handshake.h"

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "hccl/errors.h"

namespace foothill::hccl {
namespace {

std::string After(uint64_t finished) {
  return Concat("after ", finished, finished == 1 ? " collective" : " collectives");
}

// Both ranks find the same words.
Status NameMismatch(const Control& control, uint64_t finished, const Handshake& handshake) {
  std::string low = Concat(control.NameOf(control.rank()), " calls ", handshake.own.Describe());
  std::string high = Concat(control.NameOf(handshake.peer), " calls ", handshake.theirs.Describe());
  if (handshake.peer < control.rank()) std::swap(low, high);
  const bool is_pair = handshake.own.kind == Operation::Kind::kSendRecv &&
                       handshake.theirs.kind == Operation::Kind::kSendRecv;
  if (is_pair) {
    return Error(kMismatch, low, ", but ", high,
                 "; expected a send to meet a receive of the same count and data type");
  }
  return Error(kMismatch, low, ", but ", high, ", ", After(finished),
               "; expected every rank to make the same calls in the same order");
}

Status NameLate(const Control& control, uint64_t finished, std::span<const Handshake> handshakes) {
  std::vector<std::string> late;
  const Handshake* first = nullptr;
  for (const Handshake& handshake : handshakes) {
    if (handshake.theirs.kind != Operation::Kind::kNone) continue;
    late.push_back(control.NameOf(handshake.peer));
    if (first == nullptr) first = &handshake;
  }
  if (first == nullptr) return {};
  return Error(kTimedOut, control.NameOf(control.rank()), " has waited for ", ListRanks(late),
               " for ", control.timeouts().execution.Describe(), " in ", first->own.Describe(),
               ", ", After(finished), "; expected every rank to make the same calls");
}

Status SwapFingerprints(Control& control, Transport& transport, uint64_t finished,
                        std::span<Handshake> handshakes) {
  std::vector<std::unique_ptr<Transport::Request>> receives(handshakes.size());
  std::vector<std::unique_ptr<Transport::Request>> sends(handshakes.size());
  for (size_t i = 0; i < handshakes.size(); ++i) {
    auto& [peer, own, theirs] = handshakes[i];
    FOOTHILL_TRY(
        transport.Receive(peer, Transport::kFingerprint, &theirs, sizeof theirs, &receives[i]));
    FOOTHILL_TRY(transport.Send(peer, Transport::kFingerprint, &own, sizeof own, &sends[i]));
  }
  for (size_t i = 0; i < handshakes.size(); ++i) {
    const Handshake& handshake = handshakes[i];
    control.set_awaited(handshake.peer, true);
    FOOTHILL_TRY(receives[i]->Wait());
    FOOTHILL_TRY(sends[i]->Wait());
    control.set_awaited(handshake.peer, false);
    if (!handshake.own.Matches(handshake.theirs)) {
      return control.Fail(NameMismatch(control, finished, handshake));
    }
  }
  return {};
}

}  // namespace

Status ShakeHands(Control& control, Transport& transport, uint64_t finished,
                  std::span<Handshake> handshakes) {
  Status status = SwapFingerprints(control, transport, finished, handshakes);
  if (status.code() != kTimedOut) return status;
  Status late = NameLate(control, finished, handshakes);
  return late.ok() ? status : control.Fail(std::move(late));
}

}  // namespace foothill::hccl
