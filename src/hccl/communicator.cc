#include "hccl/communicator.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/exceptions.h"
#include "cpu/threads.h"
#include "hccl/connect.h"
#include "hccl/errors.h"
#include "hccl/runner.h"
#include "hccl/staging.h"
#include "runtime/collective.h"
#include "runtime/device_failures.h"

namespace foothill::hccl {
namespace {

// How often the thread looks for a job that has timed out behind one that is not due.
constexpr std::chrono::milliseconds kTimeoutResolution{250};

}  // namespace

Communicator::Communicator(Runtime& runtime, const Device& device, Options options)
    : runtime_(runtime), device_(device), options_(std::move(options)) {}

std::future<Status> Communicator::Start() {
  const auto hook = [weak = weak_from_this()](void (Communicator::*method)()) {
    return [weak, method] {
      if (const std::shared_ptr<Communicator> self = weak.lock()) ((*self).*method)();
    };
  };
  const Control::Hooks hooks = {hook(&Communicator::Interrupt), hook(&Communicator::Nudge)};
  control_ = std::make_shared<Control>(rank(), size(), options_.timeouts, hooks);
  const auto started = std::make_shared<std::promise<Status>>();
  std::future<Status> result = started->get_future();
  cpu::StartThread("foothill-hccl", [self = shared_from_this(), started] { self->Work(*started); });
  return result;
}

void Communicator::Destroy() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  control_->Leave("destroyed the communicator");
  control_->AwaitRelay();
  std::unique_lock lock(mutex_);
  changed_.notify_all();
  changed_.wait(lock, [this] { return ended_; });
  if (device_failure_ != 0) EndDeviceFailure(device_failure_);
}

Status Communicator::CheckUsable() const {
  if (const Status failure = control_->failure(); !failure.ok()) {
    return Error(failure.code(), "the communicator has failed: ", failure.message());
  }
  const std::lock_guard lock(mutex_);
  if (!closed_) return {};
  return {ACL_ERROR_RT_PARAM_INVALID, "the communicator was destroyed; expected a live one"};
}

Status Communicator::Add(Operation operation, std::shared_ptr<Completion> completion) {
  std::unique_lock lock(mutex_);
  if (closed_) {
    lock.unlock();
    return CheckUsable();
  }
  jobs_.push_back({std::move(operation), std::move(completion)});
  control_->set_busy(true);
  return {};
}

void Communicator::MakeDue(const Completion& completion, const std::optional<Status>& spoiler) {
  const std::lock_guard lock(mutex_);
  const auto job = std::ranges::find_if(
      jobs_, [&](const Job& its) { return its.completion.get() == &completion; });
  if (job == jobs_.end()) return;
  job->due = Clock::now();
  job->spoiler = spoiler;
  changed_.notify_all();
}

void Communicator::Work(std::promise<Status>& started) {
  // Gloo's thread spins on a lock whose holder it may have preempted. With this policy, which it
  // inherits, it preempts nobody.
  const sched_param priority = {};
  pthread_setschedparam(pthread_self(), SCHED_BATCH, &priority);

  std::unique_ptr<Transport> transport;
  Status status = WithoutExceptions([&] { return Connect(&transport); });
  if (status.ok()) {
    started.set_value({});
    status = WithoutExceptions([&] { return Serve(transport.get()); });
    if (!status.ok()) Fail(status);
  } else {
    status = control_->Fail(std::move(status));
    control_->Leave("given up");
    started.set_value(status);
  }

  std::unique_lock lock(mutex_);
  closed_ = true;
  transport_ = nullptr;
  while (!jobs_.empty()) {
    lock.unlock();
    FinishFirstJob(status);
    lock.lock();
  }
  lock.unlock();
  transport.reset();
  lock.lock();
  ended_ = true;
  changed_.notify_all();
}

Status Communicator::Connect(std::unique_ptr<Transport>* transport) {
  const Clock::time_point deadline = Clock::now() + options_.timeouts.connect.length();
  FOOTHILL_TRY(cpu::ChooseKernels(&kernels_));
  TransportEntry entry = nullptr;
  if (size() > 1) FOOTHILL_TRY(LoadTransport(&entry));
  const Member self = Member::OfThisProcess(device(), !runtime_.backend().SharesMemoryWithHost());
  FOOTHILL_TRY(control_->Join(options_.root, self, deadline));
  for (int other = 0; other < size(); ++other) {
    const Member& member = control_->MemberOf(other);
    has_other_ranks_here_ |= other != rank() && member.SharesProcessWith(self);
    staged_ |= member.staged != 0;
  }
  if (size() > 1) FOOTHILL_TRY(ConnectRanks(entry, *control_, deadline, transport));
  const std::lock_guard lock(mutex_);
  transport_ = transport->get();
  return {};
}

Status Communicator::Serve(Transport* transport) {
  Staging staging(runtime_.backend(), device_.ordinal(), staged_);
  Runner runner(*control_, transport, staging, *kernels_);
  while (true) {
    Job* job = nullptr;
    FOOTHILL_TRY(AwaitJob(&job));
    if (job == nullptr) return control_->failure();
    FOOTHILL_TRY(
        runner.Run(std::move(job->operation), *job->due + options_.timeouts.execution.length()));
    FinishFirstJob({});
  }
}

Status Communicator::AwaitJob(Job** job) {
  const Timeout& timeout = options_.timeouts.execution;
  const auto is_overdue = [&](const Job& its) {
    return its.due && Clock::now() - *its.due > timeout.length();
  };
  std::unique_lock lock(mutex_);
  // Destroy fails the communicator if any job is left.
  const auto can_go_on = [this] {
    return interrupted_ || (jobs_.empty() ? closed_ : jobs_.front().due.has_value());
  };
  while (!changed_.wait_for(lock, kTimeoutResolution, can_go_on)) {
    const auto overdue = std::ranges::find_if(jobs_, is_overdue);
    if (overdue == jobs_.end()) continue;
    return Error(kTimedOut, NameOfRank(), "'s ", overdue->operation.traits().name,
                 " has waited for ", timeout.Describe(), " behind an earlier ",
                 jobs_.front().operation.traits().name,
                 ", whose stream has not come to it; expected streams that reach a communicator's "
                 "calls in their order");
  }
  if (interrupted_ || jobs_.empty()) return {};
  *job = &jobs_.front();
  const std::optional<Status>& spoiler = (*job)->spoiler;
  if (!spoiler) return {};
  return Error(kPeerLost, NameOfRank(), " cannot take part in ", (*job)->operation.traits().name,
               ", since earlier work on its stream has failed",
               spoiler->ok() ? "" : Concat(" (", spoiler->message(), ')'),
               "; expected sound data to send");
}

// The program may destroy the communicator as soon as the completion is told, so that comes last.
void Communicator::FinishFirstJob(const Status& status) {
  std::unique_lock lock(mutex_);
  const std::shared_ptr<Completion> completion = std::move(jobs_.front().completion);
  jobs_.pop_front();
  control_->set_busy(!jobs_.empty());
  lock.unlock();
  const Status failure = status.ok() ? status : control_->failure();
  if (!failure.ok() && device_failure_ == 0) {
    device_failure_ = AddDeviceFailure(
        device(), Error(kCollectiveFailed, "a collective has failed: ", failure.message()));
  }
  completion->Finish(failure);
}

void Communicator::Interrupt() {
  const std::lock_guard lock(mutex_);
  closed_ = interrupted_ = true;
  if (transport_ != nullptr) transport_->Abort();
  changed_.notify_all();
}

void Communicator::Nudge() {
  const std::lock_guard lock(mutex_);
  if (transport_ != nullptr) transport_->Nudge();
}

}  // namespace foothill::hccl
