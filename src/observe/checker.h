#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "observe/access.h"
#include "observe/allocation_table.h"
#include "observe/handle_records.h"
#include "observe/order.h"
#include "observe/reports.h"
#include "plan/backend.h"
#include "runtime/observer.h"
#include "runtime/settings.h"
#include "strict/faults.h"

namespace foothill::observe {

// Judges the program's calls by their order and arguments alone. Only the search for NaN looks at
// what has run.
class Checker final : public Observer {
 public:
  enum class Verdict { kNotOurs, kRetry, kFatal };

  // In strict mode it installs `fault_handler`, which is to call Faulted.
  Checker(Backend& backend, const Settings& settings, strict::FaultHandler fault_handler);

  uint64_t TakeReports(Mistake mistake);
  // Prints a summary if the process is to fail, and says whether it is.
  bool Summarize();
  // For the handler of an access to a protected page. It reports the host's mistake, if it is one.
  Verdict Faulted(uintptr_t address);

  void Entered(CallScope& call) override;
  void Finalized() override;
  void Created(HandleKind kind, const void* handle) override;
  void Destroyed(HandleKind kind, const void* handle) override;
  void UsedStale(HandleKind kind, const char* name, const void* handle) override;
  void Allocated(const Allocation& block) override;
  void Freed(const Allocation& block) override;
  void FreedUnknown(const void* address) override;
  void GiveBack() override;
  void EnabledPeer(int device, int peer) override;
  void CheckSubmission(const Submission& work, aclrtMemcpyKind kind, Status* refusal) override;
  void Submitting(const Submission& submission, Instrumentation* instrumentation) override;
  void Capturing(const Submission& submission, const Graph& graph, const Site** site) override;
  void CaptureBegan(const Graph& graph, bool global) override;
  void CaptureEnded(const Graph& graph, bool abandoned) override;
  void LacksWorkspace(uint64_t asked, const void* workspace, uint64_t given) override;
  void CheckRegistration(const void* address, Status* refusal) override;
  void DestroysOtherDevicesStream(const void* handle, const Stream& stream, int current_device,
                                  Status* refusal) override;
  void WasReset(int device) override;
  void WasSet(int device) override;
  void FreesDeviceMemory(const void* address) override;
  void Passed(const Gate& gate) override;
  void Synchronized(const Stream& stream) override;
  void Drained(int device) override;
  void Ended(const Stream& stream) override;
  void CallbackStarts(const Gate& place, const Gate* returned) override;
  void CallbackEnds() override;

 private:
  struct Capture {
    explicit Capture(Order::Conflict conflict) : order(std::move(conflict), true) {}

    Order order;
    const Site* began = nullptr;
    bool global = false;
    std::map<int32_t, std::pair<Actor, std::shared_ptr<Moment>>> last_work;  // by stream
  };

  struct Reset {
    const Site* site = nullptr;
    uint64_t last_block = 0;
    bool was_set_since = false;
  };

  void SearchForNan(const Launch& launch, const Actor& actor, Instrumentation& instrumentation);
  // Around a callback, while pinned memory may be guarded.
  static void PrepareCallback();
  void ConcludeCallback();

  // The rest need the lock.
  Status Judge(const Use& use, const Placement& placement, bool is_operand);
  // The accesses that stay in live blocks. They last until the next call.
  std::span<const Use> UsesOf(const Command& command, const Actor& actor);
  void AddUse(const Access& access, const Actor& actor, std::shared_ptr<Block> block);
  void TrackWrites(std::span<const Use> uses);
  void CheckWritten(const Use& use);
  void CheckAnyWritten(const Use& use);
  Order::Conflict ConflictReporter();

  Status CheckBlockingCopy(const Site& site);
  // False if it has reported the kind.
  bool CheckCopyKind(const Access& from, const Access& to, const Actor& actor,
                     aclrtMemcpyKind kind);
  static void GuardPages(History::Entry& entry);
  // Ends the guards that the access has met. False if there is none.
  bool AllowPinnedAccess(const Site& site, uintptr_t address);

  Backend& backend_;
  const bool asked_for_leaks_;
  const strict::FaultHandler fault_handler_;  // null unless memory is protected

  // No other lock is taken while this is held, but those of the sites and of strict mode's memory,
  // and no Memory is freed.
  std::mutex mutex_;
  Reports reports_;
  AllocationTable allocations_;
  HandleRecords handles_;
  Order order_;
  std::map<const Graph*, Capture> captures_;  // those that are going on
  std::set<std::pair<int, int>> peers_;
  std::map<int, Reset> resets_;  // the latest of each device that ended its use
  std::multimap<std::thread::id, std::shared_ptr<void>> lifts_;  // of guards, for callbacks

  // These only spare each call its allocations.
  std::vector<Access> accesses_;
  std::vector<Use> uses_;
  // The launch whose check has left its uses there, unless a block has ended since.
  const Command* listed_ = nullptr;
};

}  // namespace foothill::observe
