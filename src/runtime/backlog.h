#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <set>
#include <span>

#include "base/status.h"
#include "plan/backend.h"
#include "runtime/command.h"

namespace foothill {

// Stands in front of a stream's queue, which may never wait for the host. A command that awaits a
// closed gate stalls the stream: it and all later commands are held here, and issued when the gate
// opens.
//
// Opening one gate can release commands that open others, so all backlogs share one lock. A stream
// that is not stalled never takes it.
class Backlog {
 public:
  Backlog(Queue& queue, std::shared_ptr<FailureLog> failures);
  ~Backlog() { Drop(std::array{this}); }

  bool stalled() const { return stalled_; }

  // Waits while so much is held behind a collective that more would only take up memory. Any other
  // stall may be the caller's to end, and so has no limit.
  void Throttle() const {
    if (weight_.load(std::memory_order_relaxed) >= kFullWeight) AwaitRoom();
  }

  // Issues the command or holds it. One thread at a time calls this.
  Status Enter(Command&& command);

  // Waits until the commands held now have been issued; `*issued` is false if the deadline came
  // first. Without a deadline, a wait that cannot end is refused.
  Status WaitUntilIssued(const Deadline& deadline, bool* issued);

  // Discards the held commands, ends their collectives, and lets those who wait for their records
  // go on. All go in one step, so that none of them releases another.
  static void Drop(std::span<Backlog* const> backlogs);

  // Opens a gate that has no marker, and issues what waited for it.
  static void Open(Gate& gate);

  // Issues what waited for a gate that Enter has just opened.
  static void Advance();

  // Refuses a wait that cannot end.
  static Status WaitUntilOpen(const Gate& gate);

  // Keeps the memory until every command that is held now and may use it has finished. If it is one
  // block, `range` has its addresses with their slack, and `bytes` is its size.
  static void Keep(const Memory& memory, const AddressRange& range = {}, size_t bytes = 0);

  // The gates that held commands wait for.
  static std::set<const Gate*> AwaitedGates();
  // Whether a held command uses one of the addresses.
  static bool Uses(const AddressRange& range);

 private:
  struct Held {
    Command command;
    Ticket ticket;
    int64_t weight;
  };

  // A command weighs 1, and 1 more for each kBytesPerWeight that it keeps alive.
  static constexpr int64_t kFullWeight = 16384;
  static constexpr size_t kBytesPerWeight = size_t{16} << 10;

  template <class Visit>
  static void ForEachHeld(const Visit& visit);
  static void AdvanceLocked();
  static Status CheckCanOpen(const char* name, const Gate& awaited);

  void AwaitRoom() const;
  const Gate& FrontGate() const;
  // The gate that ends the chain of stalls which starts here.
  const Gate& FirstCause() const;
  Status StartInOrder(const std::shared_ptr<CollectiveRun>& run);
  void Hold(Command&& command, Ticket ticket, size_t bytes);
  Status Issue(Command& command, const Ticket& ticket);
  void IssueHeld(Held& held) noexcept;
  bool IssueWhatCan();

  Queue& queue_;
  const std::shared_ptr<FailureLog> failures_;
  std::atomic<bool> stalled_{false};
  std::atomic<int64_t> weight_{0};  // of `held_`

  // The shared lock guards the rest. Whenever it is free, the first of `held_` awaits a gate.
  std::list<Held> held_;
  uint64_t released_ = 0;  // how many commands have left `held_`
};

}  // namespace foothill
