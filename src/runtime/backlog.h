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

// Stands in front of a stream's queue, which may never wait for the host. A Wait for a closed gate
// stalls the stream: it and all later commands are held here, and issued when the gate opens.
//
// Opening one gate can release commands that open others, so all backlogs share one lock. A stream
// that is not stalled never takes it.
class Backlog {
 public:
  Backlog(Queue& queue, std::shared_ptr<FailureLog> failures);
  ~Backlog() { Drop(std::array{this}); }

  bool stalled() const { return stalled_; }

  // Issues the command or holds it. One thread at a time calls this.
  Status Enter(Command&& command);

  // Waits until the commands held now have been issued; `*issued` is false if the deadline came
  // first. Without a deadline, a wait that cannot end is refused.
  Status WaitUntilIssued(const Deadline& deadline, bool* issued);

  // Discards the held commands, and lets those who wait for their records go on. All go in one
  // step, so that none of them releases another.
  static void Drop(std::span<Backlog* const> backlogs);

  // Opens a gate that has no marker, and issues what waited for it.
  static void Open(Gate& gate);

  // Issues what waited for a gate that Enter has just opened.
  static void Advance();

  // Refuses a wait that cannot end.
  static Status WaitUntilOpen(const Gate& gate);

  // Keeps the memory until every command that is held now has finished.
  static void Keep(const Memory& memory);

  // The gates that held commands wait for.
  static std::set<const Gate*> AwaitedGates();
  // Whether a held command uses one of the addresses.
  static bool Uses(const AddressRange& range);

 private:
  struct Held {
    Command command;
    Ticket ticket;
  };

  template <class Visit>
  static void ForEachHeld(const Visit& visit);
  static void AdvanceLocked();
  static Status CheckCanOpen(const char* name, const Gate& awaited);

  const Gate& FrontGate() const;
  Status Issue(Command& command, const Ticket& ticket);
  void IssueHeld(Held& held) noexcept;
  bool IssueWhatCan();

  Queue& queue_;
  const std::shared_ptr<FailureLog> failures_;
  std::atomic<bool> stalled_{false};

  // The shared lock guards the rest. Whenever it is free, `held_` is empty or starts with a Wait.
  std::list<Held> held_;
  uint64_t released_ = 0;  // how many commands have left `held_`
};

}  // namespace foothill
