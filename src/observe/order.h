#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <thread>
#include <utility>
#include <vector>

#include "observe/access.h"
#include "observe/history.h"
#include "runtime/command.h"

// What precedes what, by vector clocks. There is a timeline for each stream and one for the host.
// All threads share that one, because the locks that order them cannot be seen from here.
//
// Accesses are compared when they are submitted. A command's clock then has what the commands so
// far imply. It is complete only when the command is issued, which a stall puts off, since an
// external event may be recorded after its wait. So an unordered pair with a held command is judged
// then.
namespace foothill::observe {

// For each timeline, how many of its moments are known to be over.
class Clock {
 public:
  uint64_t operator[](size_t timeline) const {
    return timeline < ticks_.size() ? ticks_[timeline] : 0;
  }
  void Raise(size_t timeline, uint64_t tick);
  void Join(const Clock& other);

 private:
  std::vector<uint64_t> ticks_;
};

// A command, or a blocking call.
struct Moment {
  struct PendingRace {
    Use earlier;
    Use later;
    std::shared_ptr<Moment> other;
  };

  // Part of a comparison: with the entries of one timeline that lie in segments before this one.
  struct Search {
    Footprint footprint;
    size_t timeline = 0;
    uint64_t end_segment = UINT64_MAX;
  };

  size_t timeline = 0;
  uint64_t tick = 0;
  Clock clock;
  bool issued = false;

  // These are used up by the issue.
  std::shared_ptr<const Moment> leader_work;
  std::vector<PendingRace> pending_races;
  std::vector<std::pair<Use, Search>> pending_searches;
};

inline bool IsHeld(const History::Entry& entry) { return entry.moment && !entry.moment->issued; }

class Order {
 public:
  // Told of two accesses to the same bytes, one writing, that nothing orders.
  using Conflict = std::function<void(const Use& earlier, const Use& later)>;

  // In the order within a graph, the null stream is like any other.
  Order(Conflict conflict, bool in_graph) : conflict_(std::move(conflict)), in_graph_(in_graph) {}

  // It also issues a command that cannot be held. `note`, if given, gets each use's entry.
  std::shared_ptr<Moment> Submit(const Submission& submission, std::span<const Use> uses,
                                 void (*note)(History::Entry&) = nullptr);
  // `awaited` is the gate of a Wait.
  void Issue(const std::shared_ptr<Moment>& moment, const Gate* awaited);

  // As the hooks of Observer.
  void Passed(const Gate& gate);
  void Synchronized(const Stream& stream);
  void Drained(int device);
  void Ended(const Stream& stream);
  void CallbackStarts(const Gate& place, const Gate* returned);
  void CallbackEnds() { callbacks_.erase(std::this_thread::get_id()); }

  bool InBlockingCallback() const { return callbacks_.contains(std::this_thread::get_id()); }
  // The threads whose blocking callbacks are running now, and hold the entry's work back.
  std::vector<std::thread::id> CallbacksBefore(const History::Entry& entry) const;
  // Whether the stream's commands so far follow the moment.
  bool HasAwaited(int32_t stream, const Moment& moment) const;

  // The accesses that the program has not waited for, and that may have a byte of the range.
  std::vector<History::Position> Near(const Footprint& range);

  // Forgets the accesses to a range that the program has not waited for, and returns one of them.
  // Those for which `stays` is true are left alone.
  std::optional<Use> Evict(const Footprint& range, const std::function<bool(const Use&)>& stays);

 private:
  static constexpr size_t kHost = 0;

  struct Timeline {
    bool in_use = false;
    int device = 0;
    uint64_t ticks = 0;  // they go on rising when a later stream takes the timeline over
    Clock clock;         // of the latest command issued
    Clock submitted;     // what is known to precede the next command
    std::shared_ptr<const Moment> last_work;
    std::weak_ptr<const Moment> followed;  // the null stream's, by the latest command
    uint64_t segment = 0;
    History history;
  };

  // A blocking callback that is running. Its own blocking calls take its place in the stream.
  struct Callback {
    std::shared_ptr<const Moment> place;
    std::shared_ptr<Moment> returned;  // has what the callback has waited for
  };

  // A wait for a gate that had no record yet.
  struct EarlyWait {
    std::weak_ptr<const Gate> gate;
    size_t timeline;
  };

  size_t TimelineOf(const Stream& stream);
  const Moment* MomentOf(const Gate& gate) const;
  void PlaceOnHost(Moment& moment);
  void PlaceInStream(const std::shared_ptr<Moment>& moment, const Stream& stream,
                     const Command& command);
  void NoteRecord(const Gate& gate, const std::shared_ptr<Moment>& moment);
  bool AwaitsLaterRecords();
  void Compare(const std::shared_ptr<Moment>& moment, const Use& use, const Moment::Search& search);
  void Judge(const std::shared_ptr<Moment>& moment, Moment::PendingRace race);
  void Learn(const Clock& clock);

  const Conflict conflict_;
  const bool in_graph_;
  Clock host_;
  std::deque<Timeline> timelines_{1};
  std::map<int32_t, size_t> timeline_of_stream_;
  std::map<std::thread::id, Callback> callbacks_;
  std::multimap<const Gate*, EarlyWait> early_waits_;
};

}  // namespace foothill::observe
