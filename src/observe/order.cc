#include "observe/order.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <variant>

#include "runtime/stream.h"

namespace foothill::observe {
namespace {

bool Precedes(const Moment& a, const Moment& b) { return b.clock[a.timeline] >= a.tick; }

// An entry that was issued at once needs no clock, since nothing submitted later precedes it.
std::shared_ptr<Moment> MomentOfEntry(const History::Entry& entry, size_t timeline) {
  if (entry.moment) return entry.moment;
  auto moment = std::make_shared<Moment>();
  moment->timeline = timeline;
  moment->tick = entry.tick;
  moment->issued = true;
  return moment;
}

}  // namespace

void Clock::Raise(size_t timeline, uint64_t tick) {
  if (timeline >= ticks_.size()) ticks_.resize(timeline + 1);
  ticks_[timeline] = std::max(ticks_[timeline], tick);
}

void Clock::Join(const Clock& other) {
  for (size_t timeline = other.ticks_.size(); timeline-- > 0;) {
    Raise(timeline, other.ticks_[timeline]);
  }
}

std::shared_ptr<Moment> Order::Submit(const Submission& submission, std::span<const Use> uses,
                                      void (*note)(History::Entry&)) {
  auto moment = std::make_shared<Moment>();
  const Stream* stream = submission.origin.stream;
  if (stream != nullptr) {
    PlaceInStream(moment, *stream, submission.command);
    if (!submission.may_be_held) Issue(moment, nullptr);
  } else {
    PlaceOnHost(*moment);
  }
  for (size_t index = kHost + 1; index < timelines_.size(); ++index) {
    if (moment->clock[index] >= timelines_[index].ticks) continue;
    for (const Use& use : uses) {
      Compare(moment, use, {use.access.footprint, index});
      for (const Footprint& mirror : use.mirrors) Compare(moment, use, {mirror, index});
    }
  }
  // A blocking call is over before anything else is submitted.
  if (stream == nullptr) return moment;
  Timeline& timeline = timelines_[moment->timeline];
  for (const Use& use : uses) {
    History::Entry& entry = timeline.history.Add(use, moment->tick, timeline.segment);
    entry.moment = moment->issued ? nullptr : moment;
    if (note != nullptr) note(entry);
  }
  return moment;
}

void Order::Issue(const std::shared_ptr<Moment>& moment, const Gate* awaited) {
  if (std::exchange(moment->issued, true)) return;
  Clock& latest = timelines_[moment->timeline].clock;
  moment->clock.Join(latest);
  if (const auto work = std::exchange(moment->leader_work, {})) moment->clock.Join(work->clock);
  if (const Moment* record = awaited != nullptr ? MomentOf(*awaited) : nullptr) {
    moment->clock.Join(record->clock);
  }
  latest = moment->clock;
  for (auto& race : std::exchange(moment->pending_races, {})) Judge(moment, std::move(race));
  for (const auto& [use, search] : std::exchange(moment->pending_searches, {})) {
    Compare(moment, use, search);
  }
}

void Order::Passed(const Gate& gate) {
  if (const Moment* record = MomentOf(gate)) Learn(record->clock);
}

void Order::Synchronized(const Stream& stream) {
  const auto found = timeline_of_stream_.find(stream.id());
  if (found != timeline_of_stream_.end()) Learn(timelines_[found->second].clock);
}

void Order::Drained(int device) {
  for (const Timeline& timeline : timelines_) {
    if (timeline.in_use && timeline.device == device) Learn(timeline.clock);
  }
}

void Order::Ended(const Stream& stream) {
  const auto entry = timeline_of_stream_.extract(stream.id());
  if (entry.empty()) return;
  Timeline& timeline = timelines_[entry.mapped()];
  timeline.clock.Raise(entry.mapped(), timeline.ticks);  // what was dropped is over too
  Learn(timeline.clock);
  timeline.in_use = false;
  timeline.last_work = nullptr;
  timeline.submitted = {};
  std::erase_if(early_waits_,
                [&](const auto& wait) { return wait.second.timeline == entry.mapped(); });
}

void Order::CallbackStarts(const Gate& place, const Gate* returned) {
  Passed(place);
  if (returned == nullptr || !place.moment) return;
  returned->moment = std::make_shared<Moment>();
  callbacks_[std::this_thread::get_id()] = {place.moment, returned->moment};
}

std::vector<std::thread::id> Order::CallbacksBefore(const History::Entry& entry) const {
  std::vector<std::thread::id> threads;
  for (const auto& [thread, callback] : callbacks_) {
    if (IsHeld(entry) && Precedes(*callback.place, *entry.moment)) threads.push_back(thread);
  }
  return threads;
}

std::vector<History::Position> Order::Near(const Footprint& range) {
  std::vector<History::Position> all;
  for (Timeline& timeline : timelines_) {
    std::ranges::copy(timeline.history.Near(range, 0, false), std::back_inserter(all));
  }
  return all;
}

bool Order::HasAwaited(int32_t stream, const Moment& moment) const {
  const auto found = timeline_of_stream_.find(stream);
  return found != timeline_of_stream_.end() &&
         timelines_[found->second].clock[moment.timeline] >= moment.tick;
}

std::optional<Use> Order::Evict(const Footprint& range,
                                const std::function<bool(const Use&)>& stays) {
  std::optional<Use> found;
  for (Timeline& timeline : timelines_) {
    for (const History::Position entry : timeline.history.Near(range, 0, false)) {
      if (!entry->use.access.footprint.Overlaps(range) || stays(entry->use)) continue;
      if (!found) found = entry->use;
      timeline.history.Erase(entry);
    }
  }
  return found;
}

size_t Order::TimelineOf(const Stream& stream) {
  const auto found = timeline_of_stream_.find(stream.id());
  if (found != timeline_of_stream_.end()) return found->second;
  size_t index = kHost + 1;
  while (index < timelines_.size() && timelines_[index].in_use) ++index;
  if (index == timelines_.size()) timelines_.emplace_back();
  timelines_[index].in_use = true;
  timelines_[index].device = stream.device();
  return timeline_of_stream_[stream.id()] = index;
}

const Moment* Order::MomentOf(const Gate& gate) const {
  return gate.captured == in_graph_ ? gate.moment.get() : nullptr;
}

void Order::PlaceOnHost(Moment& moment) {
  if (const auto callback = callbacks_.find(std::this_thread::get_id());
      callback != callbacks_.end()) {
    moment.timeline = callback->second.place->timeline;
    moment.tick = callback->second.place->tick;
  } else {
    moment.tick = host_[kHost] + 1;
    host_.Raise(kHost, moment.tick);
  }
  moment.clock = host_;
  moment.issued = true;
}

void Order::PlaceInStream(const std::shared_ptr<Moment>& moment, const Stream& stream,
                          const Command& command) {
  moment->timeline = TimelineOf(stream);
  Timeline& timeline = timelines_[moment->timeline];
  moment->tick = ++timeline.ticks;
  Clock& clock = timeline.submitted;
  clock.Join(timeline.clock);
  clock.Join(host_);
  clock.Raise(moment->timeline, moment->tick);

  bool waits = false;
  if (stream.leader() != nullptr && !in_graph_) {
    moment->leader_work = timelines_[TimelineOf(*stream.leader())].last_work;
    if (moment->leader_work) clock.Join(moment->leader_work->clock);
    waits = std::exchange(timeline.followed, moment->leader_work).lock() != moment->leader_work;
  }
  const auto* wait = std::get_if<Wait>(&command);
  if (wait != nullptr) {
    const Gate& gate = *wait->gate;
    if (const Moment* record = MomentOf(gate)) clock.Join(record->clock);
    if (!gate.moment && !gate.thread) {
      early_waits_.emplace(&gate, EarlyWait{wait->gate, moment->timeline});
    }
    waits = true;
  }
  moment->clock = clock;
  if (const auto* record = std::get_if<Record>(&command)) {
    NoteRecord(*record->gate, moment);
  } else if (wait == nullptr && stream.leader() == nullptr) {
    timeline.last_work = moment;
  }
  // What follows this may come after work that is yet to be submitted, while what precedes does
  // not.
  if (waits && AwaitsLaterRecords()) ++timeline.segment;
}

void Order::NoteRecord(const Gate& gate, const std::shared_ptr<Moment>& moment) {
  gate.moment = moment;
  for (auto wait = early_waits_.find(&gate); wait != early_waits_.end();
       wait = early_waits_.find(&gate)) {
    timelines_[wait->second.timeline].submitted.Join(moment->clock);
    early_waits_.erase(wait);
  }
}

bool Order::AwaitsLaterRecords() {
  for (; !early_waits_.empty(); early_waits_.erase(early_waits_.begin())) {
    const std::shared_ptr<const Gate> gate = early_waits_.begin()->second.gate.lock();
    if (gate && !gate->open) return true;
  }
  return false;
}

// Within a segment, whatever races with an access also races with all later ones to those bytes. So
// it is among all that have been issued. Work that has been issued follows nothing that is held,
// and precedes all of that if it precedes the earliest. Held work might race with any held segment.
// To keep a pair for each would take quadratic memory, so the older ones are searched at its issue.
void Order::Compare(const std::shared_ptr<Moment>& moment, const Use& use,
                    const Moment::Search& search) {
  const auto& [footprint, index, end_segment] = search;
  const History::Entry* held = nullptr;
  const History::Entry* issued = nullptr;
  for (const History::Position entry :
       timelines_[index].history.Near(footprint, moment->clock[index], !use.access.writes)) {
    const Access& access = entry->use.access;
    if (entry->segment >= end_segment || (held != nullptr && entry->segment == held->segment) ||
        !access.ConflictsWith(use.access) || !access.footprint.Overlaps(footprint)) {
      continue;
    }
    if (!IsHeld(*entry)) {
      issued = &*entry;
      break;
    }
    if (held != nullptr && !moment->issued) {
      moment->pending_searches.push_back({use, {footprint, index, held->segment}});
      break;
    }
    held = &*entry;
  }
  if (held != nullptr) Judge(moment, {held->use, use, held->moment});
  if (issued != nullptr) Judge(moment, {issued->use, use, MomentOfEntry(*issued, index)});
}

void Order::Judge(const std::shared_ptr<Moment>& moment, Moment::PendingRace race) {
  const std::shared_ptr<Moment> other = race.other;
  if (Precedes(*moment, *other) || Precedes(*other, *moment)) return;
  if (!moment->issued) {
    moment->pending_races.push_back(std::move(race));
  } else if (!other->issued) {
    race.other = moment;
    other->pending_races.push_back(std::move(race));
  } else {
    conflict_(race.earlier, race.later);
  }
}

void Order::Learn(const Clock& clock) {
  host_.Join(clock);
  const auto callback = callbacks_.find(std::this_thread::get_id());
  if (callback != callbacks_.end()) callback->second.returned->clock.Join(clock);
  for (size_t index = kHost + 1; index < timelines_.size(); ++index) {
    timelines_[index].history.DropThrough(host_[index]);
  }
}

}  // namespace foothill::observe
