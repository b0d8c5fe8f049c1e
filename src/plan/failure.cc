#include "plan/failure.h"

#include <unistd.h>

#include <algorithm>
#include <exception>

namespace foothill {
namespace {

constexpr size_t kMostEntries = 64;
// Beyond this many different outputs, every address counts as one.
constexpr size_t kMostOutputs = 4096;

std::atomic<uint64_t> report_count{0};
std::atomic<uint64_t> forgotten_reports{0};

}  // namespace

bool Failure::ReportedToThisThread() const {
  const std::lock_guard lock(mutex_);
  return std::find(threads_.begin(), threads_.end(), gettid()) != threads_.end();
}

void Failure::MarkReported() {
  if (ReportedToThisThread()) return;
  const std::lock_guard lock(mutex_);
  if (report_ == kUnreported) report_ = ++report_count;
  try {
    threads_.push_back(gettid());
  } catch (const std::bad_alloc&) {
    // The thread may then be told twice.
  }
}

void Failure::MarkUnreported() {
  const std::lock_guard lock(mutex_);
  threads_.clear();
  report_ = kUnreported;
}

FailureLog::FailureLog(std::atomic<bool>* any_failed)
    : any_failed_(any_failed),
      out_of_memory_(std::make_shared<Failure>(Status(
          ACL_ERROR_RT_MEMORY_ALLOCATION, "queued work failed: out of memory on the host"))) {
  entries_.reserve(kMostEntries);
}

Ticket FailureLog::CommandTicket() {
  const uint64_t position = positions_.load(std::memory_order_relaxed) + 1;
  positions_.store(position, std::memory_order_release);
  return {position, report_count, stops_};
}

Ticket FailureLog::WaitTicket() const { return {positions_, report_count}; }

void FailureLog::ForgetReported() { forgotten_reports = report_count.load(); }

void FailureLog::Add(uint64_t position, const char* what, aclError code,
                     const char* message) noexcept {
  std::shared_ptr<Failure> failure = out_of_memory_;
  try {
    failure = std::make_shared<Failure>(Error(code, what, " failed on the stream: ", message));
  } catch (const std::exception&) {
    failure->MarkUnreported();
  }
  const std::lock_guard lock(mutex_);
  AddLocked(failure, position);
}

void FailureLog::Inherit(const Ticket& waiting, const FailureLog& other,
                         const Ticket& awaited) noexcept {
  if (&other == this || !other.Spoils(awaited)) return;
  const std::scoped_lock lock(mutex_, other.mutex_);
  for (const Entry& theirs : other.entries_) {
    const auto is_it = [&](const Entry& ours) { return ours.failure == theirs.failure; };
    if (theirs.position <= awaited.position && !theirs.failure->ReportedBefore(awaited) &&
        !theirs.failure->ReportedBefore(waiting) &&
        std::none_of(entries_.begin(), entries_.end(), is_it)) {
      AddLocked(theirs.failure, waiting.position);
    }
  }
}

void FailureLog::AddOutput(const AddressRange& range) noexcept {
  const std::lock_guard lock(mutex_);
  if (outputs_unknown_) return;
  try {
    outputs_.insert(range);
    outputs_unknown_ = outputs_.size() > kMostOutputs;
  } catch (const std::bad_alloc&) {
    outputs_unknown_ = true;
  }
}

Status FailureLog::Report(const Ticket& ticket) {
  if (!pending_ && !Spoils(ticket)) return {};
  const std::lock_guard lock(mutex_);
  const auto news = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& entry) {
    const Failure& failure = *entry.failure;
    return entry.position <= ticket.position && failure.report() > forgotten_reports &&
           (entry.pending || !(failure.ReportedBefore(ticket) || failure.ReportedToThisThread()));
  });
  // Copying it may throw, so it comes before any change.
  Status status = news != entries_.end() ? news->failure->status() : Status();
  bool any_left = false;
  for (Entry& entry : entries_) {
    if (entry.position <= ticket.position) {
      entry.failure->MarkReported();
      entry.pending = false;
    }
    any_left |= entry.pending;
  }
  pending_ = any_left;
  return status;
}

Status FailureLog::PeekUnreported(uint64_t position) const {
  if (!pending_) return {};
  const std::lock_guard lock(mutex_);
  const Failure* failure = FindUnreported(position);
  return failure != nullptr ? failure->status() : Status();
}

Status FailureLog::PeekUnreported(const AddressRange& range) const {
  if (!pending_) return {};
  const std::lock_guard lock(mutex_);
  const Failure* failure = FindUnreported(UINT64_MAX);
  const auto overlaps = [&](const AddressRange& output) { return output.Overlaps(range); };
  const bool spoiled = outputs_unknown_ || std::any_of(outputs_.begin(), outputs_.end(), overlaps);
  return failure != nullptr && spoiled ? failure->status() : Status();
}

bool FailureLog::FindSpoiler(const Ticket& ticket) const {
  const std::lock_guard lock(mutex_);
  bool found = false;
  uint64_t last_report = 0;
  for (const Entry& entry : entries_) {
    found |= entry.position <= ticket.position && !entry.failure->ReportedBefore(ticket);
    last_report = std::max(last_report, entry.failure->report());
  }
  sound_from_ = last_report;
  return found;
}

void FailureLog::AddLocked(const std::shared_ptr<Failure>& failure, uint64_t position) noexcept {
  if (FindUnreported(UINT64_MAX) == nullptr) {
    outputs_.clear();
    outputs_unknown_ = false;
  }
  if (entries_.size() == kMostEntries) {
    const auto reported = std::find_if(entries_.begin(), entries_.end(), [](const Entry& entry) {
      return entry.failure->report() != Failure::kUnreported;
    });
    // With none reported, the latest gives way. A wait that covers it covers an earlier one too.
    entries_.erase(reported != entries_.end() ? reported : entries_.end() - 1);
  }
  // A device may tell of an inherited failure before it has come to an earlier one of its own.
  const auto later = std::ranges::upper_bound(entries_, position, {}, &Entry::position);
  entries_.insert(later, {failure, position, true});
  sound_from_ = Failure::kUnreported;
  pending_ = true;
  *any_failed_ = true;
}

const Failure* FailureLog::FindUnreported(uint64_t position) const {
  for (const Entry& entry : entries_) {
    if (entry.position <= position && entry.failure->report() == Failure::kUnreported) {
      return entry.failure.get();
    }
  }
  return nullptr;
}

}  // namespace foothill
