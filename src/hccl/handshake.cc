#include "hccl/handshake.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "hccl/errors.h"
#include "runtime/settings.h"

namespace foothill::hccl {
namespace {

// Ranks that wait in different communicators cannot compare their calls, and the timeout is long.
constexpr std::chrono::seconds kMostSilentWait{60};

struct Pending {
  Handshake& handshake;
  std::unique_ptr<Transport::Request> receive = nullptr;
  std::unique_ptr<Transport::Request> send = nullptr;
};

std::string After(uint64_t finished) {
  return Concat("after ", finished, finished == 1 ? " collective" : " collectives");
}

// Both ranks find the same words.
Status NameMismatch(const Control& control, uint64_t finished, const Handshake& handshake) {
  const auto& [peer, own, theirs] = handshake;
  std::string low = Concat(control.NameOf(control.rank()), " calls ", own.Describe());
  std::string high = Concat(control.NameOf(peer), " calls ", theirs.Describe());
  if (peer < control.rank()) std::swap(low, high);
  if (own.kind != Operation::Kind::kSendRecv || theirs.kind != own.kind) {
    return Error(kMismatch, low, ", but ", high, ", ", After(finished),
                 "; expected every rank to make the same calls in the same order");
  }
  if ((own.send.present && theirs.receive.present) ||
      (own.receive.present && theirs.send.present)) {
    return Error(kMismatch, low, ", but ", high,
                 "; expected a send to meet a receive of the same count and data type");
  }
  return Error(kMismatch, low, ", and ", high,
               ", so each would wait for the other for ever; expected "
               "one to send while the other receives, or both calls in a batch, such as PyTorch's "
               "batch_isend_irecv");
}

// `time` says how long the wait has lasted.
std::string NameLate(const Control& control, uint64_t finished, const std::list<Pending>& pending,
                     const std::string& time) {
  std::vector<std::string> late;
  for (const Pending& each : pending) late.push_back(control.NameOf(each.handshake.peer));
  return Concat(control.NameOf(control.rank()), " has waited for ", ListRanks(late), " for ", time,
                " in ", pending.front().handshake.own.Describe(), ", ", After(finished));
}

// Waits for each pending peer for up to a tick, so that a late one hides nothing of the others.
Status TakeArrivals(Control& control, uint64_t finished, std::list<Pending>& pending) {
  for (auto each = pending.begin(); each != pending.end();) {
    const Handshake& handshake = each->handshake;
    bool arrived = false;
    FOOTHILL_TRY(each->receive->WaitUnlessNudged(&arrived));
    if (!arrived) {
      if (Status absent = control.CheckPresent(handshake.peer); !absent.ok()) {
        return control.Fail(std::move(absent));
      }
      ++each;
      continue;
    }
    FOOTHILL_TRY(each->send->Wait());
    if (!handshake.own.Matches(handshake.theirs)) {
      return control.Fail(NameMismatch(control, finished, handshake));
    }
    each = pending.erase(each);
  }
  return {};
}

}  // namespace

Status ShakeHands(Control& control, Transport& transport, uint64_t finished,
                  std::span<Handshake> handshakes) {
  std::list<Pending> pending;
  for (Handshake& handshake : handshakes) {
    auto& [peer, own, theirs] = handshake;
    Pending& added = pending.emplace_back(Pending{handshake});
    FOOTHILL_TRY(
        transport.Receive(peer, Transport::kFingerprint, &theirs, sizeof theirs, &added.receive));
    FOOTHILL_TRY(transport.Send(peer, Transport::kFingerprint, &own, sizeof own, &added.send));
  }

  const Timeout& timeout = control.timeouts().execution;
  const std::chrono::duration<double> patience =
      std::min<Clock::duration>(kMostSilentWait, timeout.length() / 2);
  const Clock::time_point start = Clock::now();
  for (bool may_warn = IsLogged(ACL_ERROR);;) {
    Status status = TakeArrivals(control, finished, pending);
    if (status.code() == kTimedOut) {
      return control.Fail(Error(kTimedOut, NameLate(control, finished, pending, timeout.Describe()),
                                "; expected every rank to make the same calls"));
    }
    if (!status.ok() || pending.empty()) return status;
    if (Clock::now() - start > patience && std::exchange(may_warn, false)) {
      const std::string wait = NameLate(control, finished, pending, Concat(patience.count(), " s"));
      std::fprintf(stderr, "Foothill: %s, and goes on waiting.\n", wait.c_str());
    }
  }
}

}  // namespace foothill::hccl
