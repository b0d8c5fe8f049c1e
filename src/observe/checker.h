#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "observe/access.h"
#include "observe/allocation_table.h"
#include "observe/order.h"
#include "observe/reports.h"
#include "plan/backend.h"
#include "runtime/observer.h"
#include "runtime/settings.h"

namespace foothill::observe {

// Judges the program's calls by their order and arguments alone. Only the search for NaN looks at
// what has run.
class Checker final : public Observer {
 public:
  Checker(Backend& backend, const Settings& settings);

  uint64_t TakeReports(Mistake mistake);
  // Prints a summary if the process is to fail, and says whether it is.
  bool Summarize();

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
  void Passed(const Gate& gate) override;
  void Synchronized(const Stream& stream) override;
  void Drained(int device) override;
  void Ended(const Stream& stream) override;
  void CallbackStarts(const Gate& place, const Gate* returned) override;
  void CallbackEnds() override;

 private:
  struct Life {
    const void* handle = nullptr;
    HandleKind kind{};
    uint64_t serial = 0;
    const Site* created = nullptr;
    const Site* destroyed = nullptr;
  };

  void SearchForNan(const Launch& launch, const Actor& actor, Instrumentation& instrumentation);

  // The rest need the lock.
  Status Judge(const Use& use, const Placement& placement, bool is_operand);
  // The accesses that stay in live blocks.
  std::vector<Use> UsesOf(const std::vector<Access>& accesses, const Actor& actor) const;
  void TrackWrites(const std::vector<Use>& uses);
  Order::Conflict ConflictReporter();

  Backend& backend_;
  const bool asked_for_leaks_;

  // No other lock is taken while this is held, but those of the sites, and no Memory is freed.
  std::mutex mutex_;
  Reports reports_;
  AllocationTable allocations_;
  Order order_;
  std::map<const void*, Order> captures_;  // by the graph's handle
  std::set<std::pair<int, int>> peers_;

  uint64_t handle_count_ = 0;
  std::unordered_map<const void*, Life> live_;
  std::deque<Life> destroyed_;  // the latest
};

}  // namespace foothill::observe
