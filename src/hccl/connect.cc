#include "hccl/connect.h"

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <thread>
#include <vector>

#include "hccl/errors.h"
#include "runtime/own_folder.h"

namespace foothill::hccl {
namespace {

// An attempt that a stranger has spoiled should end soon, but a busy machine needs its time.
constexpr std::chrono::milliseconds kFirstPatience{500};
constexpr std::chrono::milliseconds kMostPatience{8000};

// Whether the program's global scope has a Gloo, as when it links libtorch. Its symbols would take
// the place of ours. AddressSanitizer refuses the remedy, so that is used only then.
bool HasOtherGloo() {
  constexpr char kContextConstructor[] = "_ZN4gloo7ContextC1Eiii";
  const std::unique_ptr<void, int (*)(void*)> program(dlopen(nullptr, RTLD_LAZY), dlclose);
  return dlsym(program.get(), kContextConstructor) != nullptr;
}

// One try at connecting this rank to all others.
class Attempt {
 public:
  Attempt(Control& control, std::chrono::milliseconds patience)
      : control_(control), patience_(patience), secrets_(control.size()) {
    for (int peer = 0; peer < control.size(); ++peer) {
      if (peer != control.rank()) peers_.push_back(peer);
    }
  }

  // Each offer is the secret that its receiver is to show, and then the address of its port.
  Status Listen(TransportEntry entry, std::vector<std::string>& offers) {
    const TransportOptions options = {control_.address(), control_.rank(), control_.size(),
                                      patience_};
    Status status;
    entry(&options, &transport_, &status);
    FOOTHILL_TRY(status);
    for (const int peer : peers_) {
      FOOTHILL_TRY(transport_->Listen(peer, &offers[peer]));
      secrets_[peer] = NewSecret();
      offers[peer].insert(0, BytesOf(secrets_[peer]));
    }
    return {};
  }

  Status Connect(const std::vector<std::string>& offers) {
    for (const int peer : peers_) {
      FOOTHILL_TRY(transport_->Connect(peer, offers[peer].substr(sizeof(Secret))));
    }
    transport_->SetDeadline(Clock::now() + patience_);
    std::vector<Secret> shown(secrets_.size());
    std::vector<std::unique_ptr<Transport::Request>> requests;
    for (const int peer : peers_) {
      FOOTHILL_TRY(transport_->Receive(peer, Transport::kSecret, shown[peer].data(), sizeof(Secret),
                                       &requests.emplace_back()));
      FOOTHILL_TRY(transport_->Send(peer, Transport::kSecret, offers[peer].data(), sizeof(Secret),
                                    &requests.emplace_back()));
    }
    for (const auto& request : requests) FOOTHILL_TRY(request->Wait());
    return shown == secrets_ ? Status() : Status(kPeerLost, "a stranger has answered");
  }

  std::unique_ptr<Transport>& transport() { return transport_; }

 private:
  Control& control_;
  const std::chrono::milliseconds patience_;
  std::vector<int> peers_;
  std::vector<Secret> secrets_;
  std::unique_ptr<Transport> transport_;
};

}  // namespace

Status LoadTransport(TransportEntry* entry) {
  const std::string path = OwnFolder() + "libfoothill_gloo.so";
  void* library =
      dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | (HasOtherGloo() ? RTLD_DEEPBIND : 0));
  void* found = library != nullptr ? dlsym(library, kTransportEntryName) : nullptr;
  *entry = reinterpret_cast<TransportEntry>(found);
  if (found != nullptr) return {};
  return Error(ACL_ERROR_API_NOT_SUPPORT, "several ranks need Gloo, which does not load (",
               dlerror(),
               "); expected Foothill to be built where Gloo is installed, as by apt install "
               "libgloo-dev, or can be downloaded");
}

Status ConnectRanks(TransportEntry entry, Control& control, Clock::time_point deadline,
                    std::unique_ptr<Transport>* transport) {
  const std::string self = control.NameOf(control.rank());
  for (auto patience = kFirstPatience;; patience = std::min(2 * patience, kMostPatience)) {
    Attempt attempt(control, patience);
    std::vector<std::string> offers(control.size());
    if (const Status status = attempt.Listen(entry, offers); !status.ok()) {
      return control.Fail(Error(status.code(), self, " cannot listen on ", control.address(), " (",
                                status.message(), "); expected a free descriptor for each rank"));
    }
    FOOTHILL_TRY(control.Exchange(offers, deadline));

    std::string complaint;
    if (const Status status = attempt.Connect(offers); !status.ok()) {
      const int peer = attempt.transport()->FailedPeer();
      complaint =
          Concat(self, " cannot connect to ", peer >= 0 ? control.NameOf(peer) : "the others", " (",
                 status.message(), ')');
      attempt.transport().reset();
    }
    // Past the deadline, the others' reasons are still worth a moment.
    std::vector<std::string> complaints(control.size(), complaint);
    FOOTHILL_TRY(control.Exchange(complaints, std::max(deadline, Clock::now() + kMostPatience)));
    std::erase(complaints, "");
    if (complaints.empty()) {
      *transport = std::move(attempt.transport());
      return {};
    }
    if (Clock::now() + patience >= deadline) {
      return control.Fail(Error(kTimedOut, complaints.front(), " within ",
                                control.timeouts().connect.Describe(),
                                "; expected every rank to reach any TCP port of every other"));
    }
    std::this_thread::sleep_for(kTick);
  }
}

}  // namespace foothill::hccl
