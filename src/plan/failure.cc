#include "plan/failure.h"

#include <unistd.h>

#include <algorithm>

namespace foothill {
namespace {

// Beyond this many different outputs, every address counts as one.
constexpr size_t kMostOutputs = 4096;

const Failure* FindUnreported(const Failures& failures) {
  for (const auto& [failure, position] : failures.entries) {
    if (failure && !failure->reported()) return failure.get();
  }
  return nullptr;
}

}  // namespace

bool Failure::ReportedToThisThread() const {
  const std::lock_guard lock(mutex_);
  return std::find(threads_.begin(), threads_.end(), gettid()) != threads_.end();
}

void Failure::MarkReported() {
  if (ReportedToThisThread()) return;
  const std::lock_guard lock(mutex_);
  threads_.push_back(gettid());
  reported_ = true;
}

void Failure::MarkUnreported() {
  const std::lock_guard lock(mutex_);
  threads_.clear();
  reported_ = false;
}

Status Failures::PeekUnreported() const {
  const Failure* failure = FindUnreported(*this);
  return failure != nullptr ? failure->status() : Status();
}

Status Failures::Report() const {
  if (empty()) return {};
  const std::lock_guard lock(log->mutex_);
  return log->ReportLocked(*this, position);
}

void FailureLog::Add(uint64_t position, const char* what, aclError code,
                     const char* message) noexcept {
  std::shared_ptr<Failure> failure = out_of_memory_;
  try {
    failure = std::make_shared<Failure>(Error(code, what, " failed on the stream: ", message));
  } catch (const std::exception&) {
    failure->MarkUnreported();
  }
  const std::lock_guard lock(mutex_);
  AddLocked(std::move(failure), position);
}

void FailureLog::Inherit(uint64_t position, const Failures& failures) noexcept {
  if (failures.empty()) return;
  const std::lock_guard lock(mutex_);
  for (const Failures::Entry& entry : failures.entries) {
    if (entry.failure) AddLocked(entry.failure, position);
  }
}

Failures FailureLog::At(uint64_t position) noexcept {
  if (!Spoils(position)) return {};
  const std::lock_guard lock(mutex_);
  return {spoiling_.entries, shared_from_this(), position};
}

void FailureLog::AddOutput(const AddressRange& range) noexcept {
  const std::lock_guard lock(mutex_);
  if (!has_pending_ || outputs_unknown_) return;
  try {
    outputs_.insert(range);
    outputs_unknown_ = outputs_.size() > kMostOutputs;
  } catch (const std::bad_alloc&) {
    outputs_unknown_ = true;
  }
}

Status FailureLog::PeekUnreported(const AddressRange& range) const {
  if (!has_pending_) return {};
  const std::lock_guard lock(mutex_);
  const auto overlaps = [&](const AddressRange& output) { return output.Overlaps(range); };
  if (!outputs_unknown_ && std::none_of(outputs_.begin(), outputs_.end(), overlaps)) return {};
  return pending_.PeekUnreported();
}

Status FailureLog::PeekUnreported() const {
  if (!has_pending_) return {};
  const std::lock_guard lock(mutex_);
  return pending_.PeekUnreported();
}

Status FailureLog::Report(const Span& span) {
  if (!has_pending_ && reported_through_ == span.after) return {};
  const std::lock_guard lock(mutex_);
  Failures covered;
  // Another thread has reported this one during the wait.
  if (last_reported_.position > span.after && last_reported_.position <= span.through) {
    covered.Add(last_reported_);
  }
  for (const Failures::Entry& entry : pending_.entries) {
    if (entry.failure && entry.position <= span.through) covered.Add(entry);
  }
  return ReportLocked(covered, span.through);
}

void FailureLog::Clear() noexcept {
  const std::lock_guard lock(mutex_);
  spoiling_ = pending_ = {};
  last_reported_ = {};
  spoiled_through_ = 0;
  has_pending_ = false;
}

bool FailureLog::Settle() noexcept {
  const std::lock_guard lock(mutex_);
  if (FindUnreported(spoiling_) != nullptr) return false;
  if (spoiled_through_ == kOpenEnd) spoiled_through_ = positions_.load();
  return true;
}

void FailureLog::AddLocked(std::shared_ptr<Failure> failure, uint64_t position) noexcept {
  // A wait on another thread may have passed the position before the work was queued.
  const Failures::Entry entry{std::move(failure), std::max(position, reported_through_ + 1)};
  if (!Spoils(entry.position)) spoiling_ = {};
  if (FindUnreported(pending_) == nullptr) {
    outputs_.clear();
    outputs_unknown_ = false;
  }
  for (Failures* failures : {&spoiling_, &pending_}) {
    // One that has been reported must not displace one that has not.
    const std::shared_ptr<Failure>& latest = failures->entries[1].failure;
    if (latest && !latest->reported() && failures->entries[0].failure->reported()) {
      failures->entries[0] = failures->entries[1];
    }
    failures->Add(entry);
  }
  spoiled_through_ = kOpenEnd;
  has_pending_ = true;
  if (any_failed_ != nullptr) *any_failed_ = true;
}

// What can throw comes before the first change to the log.
Status FailureLog::ReportLocked(const Failures& failures, uint64_t through) {
  const auto is_news = [&](const Failures::Entry& entry) {
    return entry.failure &&
           (entry.position > reported_through_ || !entry.failure->ReportedToThisThread());
  };
  const auto* const news = std::find_if(failures.entries.begin(), failures.entries.end(), is_news);
  if (news == failures.entries.end()) return {};
  Status status = news->failure->status();
  for (const Failures::Entry& entry : failures.entries) {
    if (entry.failure) entry.failure->MarkReported();
  }
  if (through <= reported_through_) return status;

  last_reported_ = *news;
  reported_through_ = through;
  const Failures earlier = std::exchange(pending_, {});
  for (const Failures::Entry& entry : earlier.entries) {
    if (entry.position > through) pending_.Add(entry);
  }
  has_pending_ = !pending_.empty();
  return status;
}

}  // namespace foothill
