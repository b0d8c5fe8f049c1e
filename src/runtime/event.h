#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <span>

#include "base/status.h"
#include "runtime/command.h"
#include "runtime/handles.h"
#include "runtime/stream.h"

namespace foothill {

// Names the gate of its latest record. A wait takes that gate, so later records, resets and the
// event's destruction do not affect it.
class Event : public std::enable_shared_from_this<Event> {
 public:
  static constexpr HandleKind kKind = HandleKind::kEvent;

  // A stream that waits for an unrecorded external event stalls until a record comes.
  explicit Event(bool external) : external_(external) {}
  // Releases the streams that wait for records which now cannot come.
  ~Event();

  // A graph makes its records anew in each replay. So it does its waits and resets, if the event is
  // external or was last recorded by another graph.
  Status RecordOn(Stream& stream);
  Status WaitOn(Stream& stream);
  Status ResetOn(Stream& stream);

  // Refuses an event whose latest record is in a graph that is still being captured.
  Status CheckNotCaptured() const;
  Status Synchronize() const;
  // Both fail if the record is complete and follows an unreported failure.
  Status Query(bool* complete) const;
  // For the record that the latest wait took.
  Status QueryWait(bool* complete) const;

  // After held work was dropped: no later record is used up by a wait that is gone.
  static void ForgetDroppedWaits(std::span<const std::shared_ptr<Event>> events);

  static Status ElapsedMilliseconds(const Event& start, const Event& end, float* milliseconds);

 private:
  std::shared_ptr<Graph> DeferringGraph(Stream& stream) const;
  Status RecordNow(Stream& stream, bool by_graph);
  Status RecordInReplay(Stream& stream) { return RecordNow(stream, true); }
  // Unless the event is external, a replay passes over the action when it has been destroyed.
  Status AddTo(Graph& graph, Status (Event::*action)(Stream&));
  std::shared_ptr<const Gate> Latest() const;
  Status GetTimestamp(const char* name, std::shared_ptr<const Marker>* marker) const;

  const bool external_;
  mutable std::mutex mutex_;
  std::shared_ptr<const Gate> latest_;   // null while unrecorded
  std::shared_ptr<const Gate> awaited_;  // by the latest wait
  bool recorded_by_graph_ = false;
  // The latest record of an external event into a graph. It shows the checker the order of that
  // graph's streams.
  std::shared_ptr<const Gate> captured_;

  // Gates that streams took ahead of their records, oldest first; a reset separates each from the
  // next. `next_` is the last of them, unless a reset has followed it.
  std::list<std::shared_ptr<Gate>> promised_;
  std::shared_ptr<const Gate> next_;
};

}  // namespace foothill
