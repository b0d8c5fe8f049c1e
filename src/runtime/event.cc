#include "runtime/event.h"

#include <utility>

#include "runtime/backlog.h"

namespace foothill {

Event::~Event() {
  for (const auto& gate : promised_) Backlog::Open(*gate);
}

Status Event::RecordOn(Stream& stream) {
  const std::lock_guard lock(mutex_);
  const bool promised = !promised_.empty();
  const std::shared_ptr<Gate> gate = promised ? promised_.front() : std::make_shared<Gate>();
  FOOTHILL_TRY(stream.Submit(Record{gate}));
  // If a reset followed the wait for this record, it also follows the record.
  if (!promised || gate == next_) latest_ = gate;
  if (promised) {
    promised_.pop_front();
    Backlog::Advance();
  }
  return {};
}

Status Event::WaitOn(Stream& stream) {
  const std::lock_guard lock(mutex_);
  std::shared_ptr<const Gate> gate = latest_ ? latest_ : next_;
  std::list<std::shared_ptr<Gate>> promise;
  if (!gate && external_) gate = promise.emplace_back(std::make_shared<Gate>());
  if (gate) FOOTHILL_TRY(stream.Submit(Wait{gate}));
  if (!promise.empty()) next_ = gate;
  promised_.splice(promised_.end(), promise);
  awaited_ = std::move(gate);
  return {};
}

void Event::Reset() {
  const std::lock_guard lock(mutex_);
  latest_ = next_ = nullptr;
}

Status Event::Synchronize() const {
  const std::shared_ptr<const Gate> gate = Latest();
  if (!gate) return {};
  FOOTHILL_TRY(Backlog::WaitUntilOpen(*gate));
  if (gate->marker) gate->marker->Wait();
  return {};
}

bool Event::Complete() const {
  const std::shared_ptr<const Gate> gate = Latest();
  return !gate || gate->Passed();
}

bool Event::WaitIsOver() const {
  const std::lock_guard lock(mutex_);
  return !awaited_ || awaited_->Passed();
}

Status Event::ElapsedMilliseconds(const Event& start, const Event& end, float* milliseconds) {
  std::shared_ptr<const Marker> from;
  std::shared_ptr<const Marker> to;
  FOOTHILL_TRY(start.GetTimestamp("startEvent", &from));
  FOOTHILL_TRY(end.GetTimestamp("endEvent", &to));
  return to->MillisecondsSince(*from, milliseconds);
}

std::shared_ptr<const Gate> Event::Latest() const {
  const std::lock_guard lock(mutex_);
  return latest_;
}

Status Event::GetTimestamp(const char* name, std::shared_ptr<const Marker>* marker) const {
  const std::shared_ptr<const Gate> gate = Latest();
  if (gate && !gate->Passed()) {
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
