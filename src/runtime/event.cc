#include "runtime/event.h"

#include <set>
#include <utility>

#include "runtime/backlog.h"
#include "runtime/device_failures.h"
#include "runtime/graph.h"

namespace foothill {
namespace {

// The graph that the gate was recorded into, if its capture goes on.
std::shared_ptr<Graph> CaptureOf(const std::shared_ptr<const Gate>& gate) {
  std::shared_ptr<Graph> graph = gate ? gate->graph.lock() : nullptr;
  return graph && graph->capturing() ? graph : nullptr;
}

// For an answer that goes to the program.
Status QueryGate(const std::shared_ptr<const Gate>& gate, bool* complete) {
  *complete = !gate || gate->Passed();
  if (!gate || !*complete) return {};
  Observe(&Observer::Passed, *gate);
  return gate->PeekUnreported();
}

}  // namespace

Event::~Event() {
  for (const auto& gate : promised_) Backlog::Open(*gate);
}

Status Event::RecordOn(Stream& stream) {
  const std::shared_ptr<Graph> graph = stream.Capture();
  if (!graph) return RecordNow(stream, false);
  const auto gate = std::make_shared<Gate>();
  FOOTHILL_TRY(stream.Submit(Record{gate}));
  FOOTHILL_TRY(AddTo(*graph, &Event::RecordInReplay));
  const std::lock_guard lock(mutex_);
  (external_ ? captured_ : latest_) = gate;
  recorded_by_graph_ = true;
  return {};
}

Status Event::RecordNow(Stream& stream, bool by_graph) {
  const std::lock_guard lock(mutex_);
  const bool promised = !promised_.empty();
  const std::shared_ptr<Gate> gate = promised ? promised_.front() : std::make_shared<Gate>();
  FOOTHILL_TRY(stream.Submit(Record{.gate = gate, .timed = true}));
  recorded_by_graph_ = by_graph;
  // If a reset followed the wait for this record, it also follows the record.
  if (!promised || gate == next_) latest_ = gate;
  if (promised) {
    promised_.pop_front();
    Backlog::Advance();
  }
  return {};
}

Status Event::WaitOn(Stream& stream) {
  if (const auto graph = DeferringGraph(stream)) {
    std::unique_lock lock(mutex_);
    const std::shared_ptr<const Gate> gate = captured_;
    lock.unlock();
    if (gate) FOOTHILL_TRY(stream.Submit(Wait{gate}));
    return AddTo(*graph, &Event::WaitOn);
  }
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Gate> gate = latest_ ? latest_ : next_;
  std::list<std::shared_ptr<Gate>> promise;
  if (!gate && external_) gate = promise.emplace_back(std::make_shared<Gate>());
  if (const auto graph = CaptureOf(gate)) FOOTHILL_TRY(stream.JoinCapture(graph));
  if (gate) FOOTHILL_TRY(stream.Submit(Wait{gate}));
  if (!promise.empty()) next_ = gate;
  promised_.splice(promised_.end(), promise);
  awaited_ = std::move(gate);
  return {};
}

Status Event::ResetOn(Stream& stream) {
  if (const auto graph = DeferringGraph(stream)) return AddTo(*graph, &Event::ResetOn);
  const std::lock_guard lock(mutex_);
  latest_ = next_ = nullptr;
  return {};
}

Status Event::CheckNotCaptured() const {
  const std::shared_ptr<Graph> graph = CaptureOf(Latest());
  if (!graph) return {};
  return Error(ACL_ERROR_RT_PARAM_INVALID, "event was recorded in the capture of stream ",
               graph->origin(), ", whose work does not run; expected a record outside a capture");
}

Status Event::Synchronize() const {
  FOOTHILL_TRY(CheckNotCaptured());
  const std::shared_ptr<const Gate> gate = Latest();
  if (!gate) return {};
  FOOTHILL_TRY(Backlog::WaitUntilOpen(*gate));
  if (gate->marker) gate->marker->Wait();
  Observe(&Observer::Passed, *gate);
  return ReportDeviceFailure(gate->device, gate->ReportFailure());
}

Status Event::Query(bool* complete) const { return QueryGate(Latest(), complete); }

Status Event::QueryWait(bool* complete) const {
  const std::lock_guard lock(mutex_);
  return QueryGate(awaited_, complete);
}

void Event::ForgetDroppedWaits(std::span<const std::shared_ptr<Event>> events) {
  // The promises are listed first, so that a wait which is submitted meanwhile keeps its own.
  std::set<std::shared_ptr<Gate>> promised;
  for (const std::shared_ptr<Event>& event : events) {
    const std::lock_guard lock(event->mutex_);
    promised.insert(event->promised_.begin(), event->promised_.end());
  }
  if (promised.empty()) return;
  const std::set<const Gate*> awaited = Backlog::AwaitedGates();
  for (const std::shared_ptr<Event>& event : events) {
    const std::lock_guard lock(event->mutex_);
    event->promised_.remove_if([&](const std::shared_ptr<Gate>& gate) {
      if (!promised.contains(gate) || awaited.contains(gate.get())) return false;
      // The last stays, since it is the one that a new wait takes.
      if (event->next_ == gate) return false;
      gate->open = true;
      return true;
    });
  }
}

Status Event::ElapsedMilliseconds(const Event& start, const Event& end, float* milliseconds) {
  std::shared_ptr<const Marker> from;
  std::shared_ptr<const Marker> to;
  FOOTHILL_TRY(start.GetTimestamp("startEvent", &from));
  FOOTHILL_TRY(end.GetTimestamp("endEvent", &to));
  return to->MillisecondsSince(*from, milliseconds);
}

std::shared_ptr<Graph> Event::DeferringGraph(Stream& stream) const {
  std::shared_ptr<Graph> graph = stream.Capture();
  if (!graph || external_) return graph;
  const std::lock_guard lock(mutex_);
  return recorded_by_graph_ && !CaptureOf(latest_) ? graph : nullptr;
}

Status Event::AddTo(Graph& graph, Status (Event::*action)(Stream&)) {
  const auto check = [weak = weak_from_this(), needed = external_]() -> Status {
    if (!needed || !weak.expired()) return {};
    return {ACL_ERROR_RT_PARAM_INVALID,
            "an event in the graph was destroyed; expected it to live as long as the graph is "
            "replayed"};
  };
  const auto run = [weak = weak_from_this(), action, check](Stream& stream) {
    const std::shared_ptr<Event> event = weak.lock();
    return event ? ((*event).*action)(stream) : check();
  };
  return graph.Add({check, run});
}

std::shared_ptr<const Gate> Event::Latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

Status Event::GetTimestamp(const char* name, std::shared_ptr<const Marker>* marker) const {
  const std::shared_ptr<const Gate> gate = Latest();
  bool complete = false;
  FOOTHILL_TRY(QueryGate(gate, &complete));
  if (!complete) {
    return Error(ACL_ERROR_RT_EVENT_NOT_COMPLETE, name,
                 " is pending; expected a complete event, as after aclrtSynchronizeEvent");
  }
  if (!gate || !gate->marker) {
    return Error(ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID, name,
                 " is unrecorded; expected aclrtRecordEvent first");
  }
  *marker = gate->marker;
  return {};
}

}  // namespace foothill
